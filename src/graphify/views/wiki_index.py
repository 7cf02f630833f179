# SHIM graphify.views.rule_files
from graphify.views.rule_files import index_in_instructions as index_in_instructions
