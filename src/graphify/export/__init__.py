"""The exports. A format is a module `as_<name>` whose `render` turns `ExportContents` into bytes, and a row here."""

from collections.abc import Mapping

from graphify.support.words import counted

FILES = {
    "json": "graph.json",
    "html": "graph.html",
    "svg": "graph.svg",
    "graphml": "graph.graphml",
    "cypher": "graph.cypher",
    "report": "GRAPH_REPORT.md",
}
COUNTS = ("notes", "sources", "symbols", "concepts", "nodes", "links", "communities")
_THINGS = {"notes": "note", "sources": "file", "symbols": "symbol", "concepts": "concept"}


def tally(counts: Mapping[str, int]) -> list[str]:
    """Return a graph's counts in words, such as `12 notes`."""
    things = [counted(counts[key], thing) for key, thing in _THINGS.items() if counts[key]]
    return [*things, counted(counts["links"], "link"), counted(counts["communities"], "community")]
