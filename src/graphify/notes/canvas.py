# SHIM graphify.notes.parse
from graphify.notes.parse import MAX_CARDS as MAX_CARDS, parse_canvas as parse_canvas
