# SHIM graphify.memory.editing
from graphify.memory.editing import LINE_DIGESTS as LINE_DIGESTS
from graphify.memory.editing import Span as Span
from graphify.memory.editing import appended as appended
from graphify.memory.editing import contained as contained
from graphify.memory.editing import fence_for as fence_for
from graphify.memory.editing import fenced_lines as fenced_lines
from graphify.memory.editing import find_section as find_section
from graphify.memory.editing import heading_in as heading_in
from graphify.memory.editing import list_item as list_item
from graphify.memory.editing import section as section
from graphify.memory.editing import with_generated as with_generated
from graphify.memory.editing import with_item as with_item
from graphify.memory.editing import with_section as with_section
from graphify.memory.editing import without_generated as without_generated
