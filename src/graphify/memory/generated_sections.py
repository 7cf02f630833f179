# SHIM graphify.memory.editing
from graphify.memory.editing import LINE_DIGESTS as LINE_DIGESTS
from graphify.memory.editing import with_generated as with_generated
from graphify.memory.editing import without_generated as without_generated
