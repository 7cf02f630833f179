# SHIM graphify.index.queries.graph
from graphify.index.queries.graph import hidden_links_in as hidden_links_in
