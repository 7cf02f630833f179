# SHIM graphify.index.queries.graph
from graphify.index.queries.graph import Edge as Edge, End as End, OTHER_END as OTHER_END
