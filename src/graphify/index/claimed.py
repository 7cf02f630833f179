# SHIM graphify.index.extraction_edges
from graphify.index.extraction_edges import Ends as Ends
