# SHIM graphify.memory.reading
from graphify.memory.reading import node_named as node_named
from graphify.memory.reading import shown_text as shown_text
