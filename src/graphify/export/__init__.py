"""The exports. A format is a module `as_<name>` with a `render`, and a row in `FILES` in `notes/exports.py`."""

from collections.abc import Mapping

from graphify.support.words import counted

COUNTS = ("notes", "sources", "symbols", "concepts", "nodes", "links", "communities")
_THINGS = {"notes": "note", "sources": "file", "symbols": "symbol", "concepts": "concept"}
_TYPES_NAMED = 5


def tally(counts: Mapping[str, int]) -> list[str]:
    """Return a graph's counts in words, such as `12 notes`."""
    things = [counted(counts[key], thing) for key, thing in _THINGS.items() if counts[key]]
    return [*things, counted(counts["links"], "link"), counted(counts["communities"], "community")]


def not_read_line(types: Mapping[str, int]) -> str:
    """Return the counts of files by type in words, such as `not read: 14 .vue, 3 .rb`. The first few are named."""
    parts = [f"{count:,} {suffix}" for suffix, count in types.items()][:_TYPES_NAMED]
    if others := sum([*types.values()][_TYPES_NAMED:]):
        parts.append(counted(others, "other"))
    return f"not read: {', '.join(parts)}" if parts else ""
