"""Keep a copy of the graph in Neo4j."""
