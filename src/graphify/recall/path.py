"""Find how two notes connect."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import sqrt
from pathlib import Path

import networkx

from graphify.graph.strength import strength
from graphify.index.database import Index
from graphify.index.refresh import read_index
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
    anchors: list[str]  # the headings and blocks of the target that it points to


@dataclass(frozen=True)
class Connection:
    """The chain of links between two nodes."""

    from_: str  # `from` in JSON
    to: str
    path: list[str]  # node ids; empty if they do not connect
    steps: list[Step]
    labels: dict[str, str]  # what to show for each node


def connect(root: Path, start: str, end: str) -> Connection:
    """Return the shortest path between the nodes with these names. It prefers strong links, and avoids hubs."""
    return read_index(root, lambda index: _connect(index, find_node(index, start), find_node(index, end)), text=False)


def _connect(index: Index, start: str, end: str) -> Connection:
    graph: networkx.Graph[str] = networkx.Graph()
    graph.add_nodes_from((start, end))
    neighbours = Neighbours(index)
    for value, source, target in sorted(_links(index, neighbours.tag_of)):  # so the strongest of a pair stays
        graph.add_edge(source, target, weight=1 / value)
    tolls = {node: min(_MAX_TOLL, max(0, sqrt(len(near)) - sqrt(2))) for node, near in graph.adjacency()}
    try:
        _, nodes = networkx.bidirectional_dijkstra(
            graph, start, end, lambda here, there, link: link["weight"] + (tolls[here] + tolls[there]) / 2
        )
    except networkx.NetworkXNoPath:
        nodes = []
    steps = [_step(neighbours, *pair) for pair in pairwise(nodes)]
    return Connection(start, end, nodes, steps, labels=index.labels([start, *nodes, end]))


def _links(index: Index, tag_of: dict[str, str]) -> Iterator[tuple[float, str, str]]:
    """Yield each link's strength and ends. A note that has both a tag and a plain link to it has only the tag."""
    rows = list(index.adjacency())
    tagged = {(source, target) for source, target, relation, _ in rows if relation == "tagged"}
    for source, written, relation, score in rows:
        target = tag_of.get(written, written)
        if relation != "links_to" or (source, target) not in tagged:
            yield strength(relation, score), source, target


def _step(neighbours: Neighbours, here: str, there: str) -> Step:
    options = [(here, edge) for edge in neighbours.edges(here, "source") if edge.other == there]
    options += [(there, edge) for edge in neighbours.edges(there, "source") if edge.other == here]
    source, edge = max(options, key=lambda option: (option[1].relation == "tagged", option[1].strength))
    relation = edge.property or edge.relation
    anchors = neighbours.index.link_anchors(source).get((source, edge.other, edge.relation, edge.property), [])
    return Step(
        source,
        edge.other,
        relation,
        edge.confidence,
        source_file=edge.cited or source,
        line=edge.line,
        context=edge.context,
        anchors=anchors,
    )
