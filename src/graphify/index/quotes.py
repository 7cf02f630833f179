# SHIM graphify.index.extraction_edges
from graphify.index.extraction_edges import Quotable as Quotable, digest_of as digest_of, mark_of as mark_of, words_of as words_of
