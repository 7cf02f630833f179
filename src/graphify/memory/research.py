# SHIM graphify.memory.memories
from graphify.memory.memories import RESEARCH as RESEARCH
from graphify.memory.memories import research_notes as research_notes
from graphify.memory.memories import superseded_notes as superseded_notes
