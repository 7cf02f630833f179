"""A node's links, read from the index as they are needed."""

from functools import cache
from math import log

from graphify.graph.strength import strength
from graphify.index.database import Index
from graphify.index.queries.links import Edge, End


class Neighbours:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.notes = index.note_count()
        self.edges = cache(self._edges)
        self.degree = cache(index.degree)

    def distinction(self, node: str, end: End) -> float:
        """How much it says to be linked with this node: 1 if it is the `end` of one link, and 0 if of all notes'."""
        everything = self.notes + 1
        return max(0.0, log(everything / max(1, self.degree(node, end))) / log(everything)) ** 2

    def _edges(self, node: str, end: End) -> list[Edge]:
        """Every link of which `node` is the `end`, strongest first."""
        edges = self.index.edges(node, end, strength)
        return sorted(edges, key=lambda edge: (-edge.strength, edge.other, edge.line, edge))
