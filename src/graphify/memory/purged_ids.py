# SHIM graphify.memory.lifecycle
from graphify.memory.lifecycle import was_purged as was_purged
