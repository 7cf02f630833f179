# SHIM graphify.memory.neighbours
from graphify.memory.neighbours import private_memories as private_memories
