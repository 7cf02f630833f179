# SHIM graphify.memory.reader
from graphify.memory.reader import SEVERAL as SEVERAL
from graphify.memory.reader import note_owners as note_owners
from graphify.memory.reader import seen_from as seen_from
