# SHIM graphify.recall.hit
from graphify.recall.hit import SNIPPET_CHARACTERS as SNIPPET_CHARACTERS, cut as cut, from_first_match as from_first_match, matched as matched
