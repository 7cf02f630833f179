"""The exports. A format is a module `as_<name>` with a `render`, and a row in `FILES` in `notes/exports.py`."""

from collections.abc import Mapping

from graphify.support.words import counted

COUNTS = ("notes", "sources", "symbols", "concepts", "nodes", "links", "communities")
_THINGS = {"notes": "note", "sources": "file", "symbols": "symbol", "concepts": "concept"}


def tally(counts: Mapping[str, int]) -> list[str]:
    """Return a graph's counts in words, such as `12 notes`."""
    things = [counted(counts[key], thing) for key, thing in _THINGS.items() if counts[key]]
    return [*things, counted(counts["links"], "link"), counted(counts["communities"], "community")]
