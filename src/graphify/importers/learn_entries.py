# SHIM graphify.importers.claude_learn
from graphify.importers.claude_learn import blocks_of as blocks_of, entry_in as entry_in
