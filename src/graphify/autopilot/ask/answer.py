# SHIM graphify.autopilot.ask
from graphify.autopilot.ask import Answer as Answer
