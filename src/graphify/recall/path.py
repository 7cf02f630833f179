"""How two notes connect."""

from dataclasses import dataclass
from itertools import pairwise
from math import sqrt
from pathlib import Path

import networkx

from graphify.graph.strength import strength
from graphify.index.database import Index
from graphify.index.reading import read_index
from graphify.recall.lookup import find_node
from graphify.recall.spread import Neighbours

_MAX_TOLL = 8.0  # in steps: the longest detour that is better than going through a hub


@dataclass(frozen=True)
class Step:
    """A link, as it was written: the path may follow it backwards."""

    source: str
    target: str
    relation: str
    confidence: str
    source_file: str
    line: int
    context: str


@dataclass(frozen=True)
class Connection:
    """The chain of links between two nodes."""

    from_: str  # `from` in JSON
    to: str
    path: list[str]  # node ids; empty if they do not connect
    steps: list[Step]


def connect(root: Path, start: str, end: str) -> Connection:
    return read_index(root, lambda index: _connect(index, find_node(index, start), find_node(index, end)), text=False)


def _connect(index: Index, start: str, end: str) -> Connection:
    graph: networkx.Graph[str] = networkx.Graph()
    graph.add_nodes_from((start, end))
    rows = index.adjacency()
    # Weakest first, so that of several links between two nodes the strongest stays.
    for value, source, target in sorted((strength(kind, score), one, other) for one, other, kind, score in rows):
        graph.add_edge(source, target, weight=1 / value)
    tolls = {node: min(_MAX_TOLL, max(0, sqrt(len(near)) - sqrt(2))) for node, near in graph.adjacency()}
    try:
        _, nodes = networkx.bidirectional_dijkstra(
            graph, start, end, lambda one, other, link: link["weight"] + (tolls[one] + tolls[other]) / 2
        )
    except networkx.NetworkXNoPath:
        nodes = []
    neighbours = Neighbours(index)
    return Connection(start, end, nodes, [_step(neighbours, one, other) for one, other in pairwise(nodes)])


def _step(neighbours: Neighbours, one: str, other: str) -> Step:
    options = [
        (source, edge)
        for source, target in ((one, other), (other, one))
        for edge in neighbours.edges(source, "source")
        if edge.other == target
    ]
    source, edge = max(options, key=lambda option: option[1].strength)
    relation = edge.property or edge.relation
    return Step(source, edge.other, relation, edge.confidence, edge.cited or source, edge.line, edge.context)
