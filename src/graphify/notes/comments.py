# SHIM graphify.notes.quotable
from graphify.notes.quotable import comment_spans as comment_spans
