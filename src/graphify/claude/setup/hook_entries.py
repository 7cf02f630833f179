# SHIM graphify.claude.setup.entries
from graphify.claude.setup.entries import TIMEOUTS as TIMEOUTS
