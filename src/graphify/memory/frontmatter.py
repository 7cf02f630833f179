# SHIM graphify.memory.editing
from graphify.memory.editing import items_of as items_of
from graphify.memory.editing import properties_of as properties_of
from graphify.memory.editing import with_items as with_items
from graphify.memory.editing import with_properties as with_properties
from graphify.memory.editing import yaml_text as yaml_text
