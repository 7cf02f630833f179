"""A node's links, read from the index as they are needed."""

from functools import cache
from math import log
from typing import Literal, NamedTuple

from graphify.graph.strength import strength
from graphify.index.database import Index

End = Literal["source", "target"]
OTHER_END: dict[End, End] = {"source": "target", "target": "source"}


class Edge(NamedTuple):
    other: str
    relation: str
    property: str
    confidence: str
    line: int
    context: str
    cited: str  # the file that `line` is in, if that is not the source
    strength: float


class Neighbours:
    def __init__(self, db: Index) -> None:
        self.db = db
        (self.notes,) = db.execute("SELECT count(*) FROM searchable").fetchone()
        self.edges, self.degree = cache(self._edges), cache(self._degree)

    def distinction(self, node: str, end: End) -> float:
        """How much it says to be linked with this node: 1 if it is the `end` of one link, and 0 if of all notes'."""
        everything = self.notes + 1
        return max(0.0, log(everything / max(1, self.degree(node, end))) / log(everything)) ** 2

    def _edges(self, node: str, end: End) -> list[Edge]:
        """Every link of which `node` is the `end`, strongest first."""
        rows = self.db.execute(
            f"SELECT {OTHER_END[end]}, relation, property, confidence, line, context, cited, score FROM edges"
            f" WHERE {end} = ? AND source != target",
            [node],
        )
        edges = [Edge._make((*row[:-1], strength(row[1], row[-1]))) for row in rows]
        return sorted(edges, key=lambda edge: (-edge.strength, edge.other, edge.line, edge))

    def _degree(self, node: str, end: End) -> int:
        count: int = self.db.execute(
            f"SELECT count(DISTINCT {OTHER_END[end]}) FROM edges WHERE {end} = ? AND source != target", [node]
        ).fetchone()[0]
        return count
