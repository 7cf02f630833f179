"""Spread relevance from a few nodes to their neighbours, along the graph's links."""

from collections.abc import Callable, Container, Mapping
from functools import cache, cached_property
from heapq import heappop, heappush
from math import inf, log
from typing import NamedTuple

from graphify.graph.strength import strength
from graphify.graph.topics import indexed_tag_links
from graphify.index.database import Index
from graphify.index.queries.graph import OTHER_END, AdjacentEdge, End
from graphify.notes.paths import TAG, UNRESOLVED, is_file
from graphify.recall.about_code import Route, notes_about

_DAMPING = 0.5
_BACKWARD = 0.3  # a note says more about what it links than about what links it
_LEAST_PUSHED = 1e-3
_MAX_PUSHES = 30
_MAX_FAN = 300  # each of more links than this would get next to nothing

LinkWeight = Callable[[str, str], float]  # weighs a link by its sentence and its target


class Neighbours:
    """The graph's links, read from the index as they are needed. A link that stands for a tag leads to the tag."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.notes = index.note_count()
        self.edges = cache(self._joined_edges)
        self.degree = cache(self._degree)

    @cached_property
    def tag_of(self) -> dict[str, str]:
        """The missing notes that stand for a tag, each with that tag."""
        return indexed_tag_links(self.index)

    def degree_idf(self, node: str, end: End) -> float:
        """Return how much a link with this node says: 1 if it is the `end` of one link, and 0 if of all notes'."""
        everything = self.notes + 1
        return max(0.0, log(everything / max(1, self.degree(node, end))) / log(everything)) ** 2

    @cached_property
    def _links_for(self) -> dict[str, list[str]]:
        links: dict[str, list[str]] = {}
        for missing, tag in self.tag_of.items():
            links.setdefault(tag, []).append(missing)
        return links

    def _spellings(self, node: str) -> list[str]:
        return [node, *self._links_for.get(node, ())] if node.startswith(TAG) else [node]

    def _degree(self, node: str, end: End) -> int:
        return self.index.degree(self._spellings(node), end)

    def _joined_edges(self, node: str, end: End) -> list[AdjacentEdge]:
        """Every link of which `node` is the `end`, strongest first."""
        edges = [edge for spelling in self._spellings(node) for edge in self._edges(spelling, end)]
        for at, edge in enumerate(edges):
            if edge.other.startswith(UNRESOLVED) and edge.other in self.tag_of:
                edges[at] = edge._replace(other=self.tag_of[edge.other])
        return sorted(edges, key=lambda edge: (-edge.strength, edge.other, edge.line, edge))

    def _edges(self, node: str, end: End) -> list[AdjacentEdge]:
        return self.index.edges(node, end, strength)


class Reached(NamedTuple):
    """The relevance that spreading gave each node."""

    relevance: dict[str, float]
    routes: dict[str, Route]  # the way that most of it came


def spread(graph: Neighbours, seeds: Mapping[str, float], excluded: Container[str], weigh: LinkWeight) -> Reached:
    """Spread the seeds' relevance over the graph. Nothing reaches or passes an `excluded` node."""
    return _push(seeds, excluded, lambda route: _shares(graph, route, weigh, _BACKWARD, _MAX_FAN))


def around(graph: Neighbours, node: str, excluded: Container[str] = ()) -> Reached:
    """Return how close other nodes are to one, whichever way the links point."""

    def shares(route: Route) -> dict[str, float]:
        return _shares(graph, route, lambda sentence, target: 1, 0.8, _MAX_FAN if len(route) > 1 else inf)

    reached = _push({node: 1.0}, excluded, shares)
    for note, (closeness, route) in notes_about(graph.index, node).items():
        if note not in excluded and closeness > reached.relevance.get(note, 0):
            reached.relevance[note] = closeness
            reached.routes[note] = route
    return reached


def _push(seeds: Mapping[str, float], excluded: Container[str], shares: Callable[[Route], dict[str, float]]) -> Reached:
    relevance = dict(seeds)
    waiting = dict(seeds)
    best: dict[str, tuple[float, Route]] = {node: (amount, (node,)) for node, amount in seeds.items()}
    queue = sorted((-amount, node) for node, amount in seeds.items())
    pushes = 0
    while queue and -queue[0][0] >= _LEAST_PUSHED and pushes < _MAX_PUSHES:
        node = heappop(queue)[1]
        if not (amount := waiting.pop(node, 0)):
            continue
        pushes += 1
        route = best[node][1]
        for other, share in shares(route).items():
            if other not in excluded and other not in route:
                passed = amount * share
                relevance[other] = relevance.get(other, 0) + passed
                waiting[other] = waiting.get(other, 0) + passed
                heappush(queue, (-waiting[other], other))
                if passed > best.get(other, (0,))[0]:
                    best[other] = passed, (*route, other)
    return Reached(relevance, {node: route for node, (_, route) in best.items()})


def _shares(graph: Neighbours, route: Route, weigh: LinkWeight, backward: float, max_fan: float) -> dict[str, float]:
    """Return what the route's last node passes to each neighbour. What hubs are denied is lost, not shared again."""
    node = route[-1]
    # A tag or a missing note only joins the notes that name it, so a step through it counts as one step.
    ends: dict[End, float] = {"source": 1, "target": backward if is_file(node) else 1}
    damping = _DAMPING if is_file(node) else 1
    weights: dict[str, tuple[float, End]] = {}
    for end, factor in ends.items():
        if graph.degree(node, end) <= max_fan:
            for edge in graph.edges(node, end):
                weight = factor * edge.strength * weigh(edge.context, edge.other if end == "source" else node)
                if weight > weights.get(edge.other, (0,))[0]:
                    weights[edge.other] = weight, end
    total = max(1, sum(weight for weight, _ in weights.values()))
    passing = {end: graph.degree_idf(node, end) if len(route) > 1 and is_file(node) else 1 for end in ends}
    return {
        other: share
        for other, (weight, end) in weights.items()
        if (share := damping * passing[end] * weight / total * graph.degree_idf(other, OTHER_END[end]))
    }
