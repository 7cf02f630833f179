# SHIM graphify.autopilot.telegram.bot
from graphify.autopilot.telegram.bot import Telegram as Telegram
