"""The exports. A format is a module `as_<name>` whose `render` turns `Contents` into bytes, and a row here."""

FILES = {
    "json": "graph.json",
    "html": "graph.html",
    "svg": "graph.svg",
    "graphml": "graph.graphml",
    "cypher": "graph.cypher",
    "report": "GRAPH_REPORT.md",
}
