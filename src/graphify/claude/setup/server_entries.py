# SHIM graphify.claude.setup.entries
from graphify.claude.setup.entries import ALLOWED_TOOLS as ALLOWED_TOOLS
