# SHIM graphify.memory.reading
from graphify.memory.reading import for_instructions as for_instructions
from graphify.memory.reading import outside_code as outside_code
from graphify.memory.reading import summary_of as summary_of
