# SHIM graphify.sources.metadata
from graphify.sources.metadata import identifiers_in as identifiers_in, named_by_file as named_by_file
