# SHIM graphify.notes.exclusions
from graphify.notes.exclusions import is_withheld as is_withheld
