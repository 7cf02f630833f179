# SHIM graphify.claude.setup.json_file
from graphify.claude.setup.json_file import appended as appended, replaced as replaced, text_at as text_at, without as without
