# SHIM graphify.notes.frontmatter
from graphify.notes.frontmatter import is_private as is_private, salvaged_properties as salvaged_properties
