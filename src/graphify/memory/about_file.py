# SHIM graphify.memory.reminders
from graphify.memory.reminders import memories_about as memories_about
