# SHIM graphify.memory.sections
from graphify.memory.sections import LINE_DIGESTS as LINE_DIGESTS
from graphify.memory.sections import with_generated as with_generated
from graphify.memory.sections import without_generated as without_generated
