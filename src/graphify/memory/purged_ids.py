# SHIM graphify.memory.lifecycle
from graphify.memory.lifecycle import PURGED_VERSION as PURGED_VERSION
from graphify.memory.lifecycle import note_purged as note_purged
from graphify.memory.lifecycle import was_purged as was_purged
