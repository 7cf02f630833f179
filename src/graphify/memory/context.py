# SHIM graphify.memory.rules
from graphify.memory.rules import past_context as past_context
