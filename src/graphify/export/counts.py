"""What a graph holds, in words."""

from collections.abc import Mapping

from graphify.words import counted

COUNTS = ("notes", "sources", "symbols", "concepts", "nodes", "links", "communities")
_THINGS = {"notes": "note", "sources": "file", "symbols": "symbol", "concepts": "concept"}


def tally(counts: Mapping[str, int]) -> list[str]:
    things = [counted(counts[key], thing) for key, thing in _THINGS.items() if counts[key]]
    return [*things, counted(counts["links"], "link"), counted(counts["communities"], "community")]
