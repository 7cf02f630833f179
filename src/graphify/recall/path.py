"""Find how two notes connect.

`exporters/viewer/paths.js` follows the same rule, which `docs/reference/ranking.md` states. Change them together.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import floor, sqrt
from pathlib import Path

import networkx

from graphify.graph.strength import strength
from graphify.index.database import Index
from graphify.index.queries.graph import AdjacentEdge
from graphify.index.refresh import read_index
from graphify.recall.lookup import find_node
from graphify.recall.spread import Neighbours

_STEP = 1000  # costs are whole numbers, so that equal paths tie in whatever order they are added up
_MAX_TOLL = 8  # in steps: the longest detour that is better than going through a hub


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
        graph.add_edge(source, target, cost=floor(_STEP / value))
    nodes = _cheapest_path(graph, start, end)
    steps = [_step(neighbours, *pair) for pair in pairwise(nodes)]
    return Connection(start, end, nodes, steps, labels=index.labels([start, *nodes, end]))


def _cheapest_path(graph: "networkx.Graph[str]", start: str, end: str) -> list[str]:
    """Of equally cheap paths, return the one whose ids sort first, read from the end whose id sorts first."""
    first, last = sorted((start, end))
    tolls = {node: _toll(len(near)) for node, near in graph.adjacency()}
    next_nodes, _ = networkx.dijkstra_predecessor_and_distance(
        graph, last, weight=lambda here, _, link: tolls[here] + link["cost"]
    )
    if first not in next_nodes:
        return []
    nodes = [first]
    while nodes[-1] != last:
        nodes.append(min(next_nodes[nodes[-1]]))
    return nodes if start == first else nodes[::-1]


def _toll(neighbours: int) -> int:
    """Nearly everything is two links apart by way of a hub, which explains nothing."""
    return floor(_STEP * min(_MAX_TOLL, max(0, sqrt(neighbours) - sqrt(2))))


def _links(index: Index, tag_of: dict[str, str]) -> Iterator[tuple[float, str, str]]:
    """Yield each link's strength and ends. A note that has both a tag and a plain link to it has only the tag."""
    rows = list(index.adjacency())
    tagged = {(source, target) for source, target, relation, _ in rows if relation == "tagged"}
    for source, written, relation, score in rows:
        target = tag_of.get(written, written)
        if relation != "links_to" or (source, target) not in tagged:
            yield strength(relation, score), source, target


def _step(neighbours: Neighbours, here: str, there: str) -> Step:
    """Choose among the links between two nodes: a tag, the strongest, one that points along the path, and by name."""

    def order(option: tuple[str, AdjacentEdge]) -> tuple[object, ...]:
        source, edge = option
        kind = edge.relation != "tagged", -edge.strength, source != here, edge.relation, edge.property
        is_in_comment = not edge.context and not edge.cited
        return *kind, is_in_comment, edge.line, edge.context

    options = [(here, edge) for edge in neighbours.edges(here, "source") if edge.other == there]
    options += [(there, edge) for edge in neighbours.edges(there, "source") if edge.other == here]
    source, edge = min(options, key=order)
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
