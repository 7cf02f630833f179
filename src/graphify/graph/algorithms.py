"""Cluster a graph by its edges alone, with a fixed seed. `docs/reference/ranking.md` explains each step."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from math import sqrt
from typing import NamedTuple

from graphify.graph.model import Adjacency

_WeightedEdge = tuple[str, str, float]
_SEED = 1
_TITLE_WORD_WEIGHT = 0.5
_MARGIN = 2  # over what modularity asks, so that a close call changes nothing
Group = list[str]


class ClusteringMethod(NamedTuple):
    """A clustering algorithm and its resolution."""

    algorithm: str = "leiden"
    resolution: float = 1.0


def _leiden(edges: list[_WeightedEdge], resolution: float) -> dict[str, int]:
    from graspologic_native import leiden

    trials = 10 if len(edges) < 5000 else 1  # in a small graph, every misplaced note shows
    # The type stubs of version 1.2 leave out the defaults.
    run: Callable[..., tuple[float, dict[str, int]]] = leiden
    return run(edges, resolution=resolution, iterations=2, trials=trials, seed=_SEED)[1]


def _louvain(edges: list[_WeightedEdge], resolution: float) -> dict[str, int]:
    import networkx
    from community import best_partition, induced_graph

    graph: networkx.Graph[str] = networkx.Graph()
    graph.add_weighted_edges_from(edges)
    found: dict[str, int] = best_partition(graph, resolution=resolution, random_state=_SEED)
    # python-louvain tests for progress with the resolution upside down, and so stops merging too soon below 1.
    while resolution < 1:
        merged = best_partition(induced_graph(found, graph), resolution=resolution, random_state=_SEED)
        if len(set(merged.values())) == len(merged):
            break
        found = {node: merged[group] for node, group in found.items()}
    return found


ALGORITHMS = {"leiden": _leiden, "louvain": _louvain}


class Clusters(NamedTuple):
    """The groups that clustering found, and the nodes that are in none."""

    families: list[list[Group]]  # each is one group, or the parts of a group that was too large
    islands: Group  # linked, but only in groups too small to stand alone
    unlinked: Group


def size_limits(nodes: int) -> tuple[int, int]:
    """Return the size of the smallest group worth a name, and of the largest that one can browse."""
    return min(max(nodes // 100, 2), 20), min(max(nodes // 4, 40), 250)


def without_hubs(adjacency: Adjacency) -> Adjacency:
    """Weaken the edges of a node that has very many, since they tell little about any one neighbour."""
    limit = max(12, 2 * sqrt(len(adjacency)))
    hubs = {node: (limit / len(weights)) ** 2 for node, weights in adjacency.items() if len(weights) > limit}
    weakened = {node: dict(weights) for node, weights in adjacency.items()}
    for hub, factor in hubs.items():
        for other, weight in weakened[hub].items():
            weakened[hub][other] = weakened[other][hub] = weight * factor
    return weakened


def find_clusters(
    adjacency: Adjacency, method: ClusteringMethod, title_words: Callable[[str], Iterable[str]]
) -> Clusters:
    """Cluster the graph, merging the groups that are too small and splitting those that are too large."""
    from concurrent.futures import ThreadPoolExecutor  # slow to import, and an idle build loads this module

    smallest, largest = size_limits(len(adjacency))

    def split(group: Group) -> list[Group]:
        if len(group) <= largest:
            return [group]
        inside = _with_title_words(_subgraph(group, adjacency), title_words, largest)
        parts, leftovers = _merge_small(_partition(inside, method, group), inside, largest // 6, largest)
        if len(parts) == 1 and not leftovers:  # no structure at all, so go by path, as an index would
            parts = []
            leftovers = [[node] for node in group]
        return [piece for part in parts for piece in split(part)] + list(_pack(leftovers, largest))

    linked = [node for node, weights in adjacency.items() if weights]
    groups, islands = _merge_small(_partition(adjacency, method, linked), adjacency, smallest, len(adjacency))
    unlinked = [node for node, weights in adjacency.items() if not weights]
    # Leiden releases the interpreter's lock, so the large groups are split side by side.
    with ThreadPoolExecutor() as threads:
        families = list(threads.map(split, groups))
    return Clusters(families, [node for island in islands for node in island], unlinked)


def modularity(adjacency: Adjacency, community_of: Mapping[str, int], resolution: float) -> float:
    """Return the modularity of a partition: how much more weight lies inside communities than by chance."""
    inside = 0.0
    totals: defaultdict[int, float] = defaultdict(float)
    for node, weights in adjacency.items():
        own = community_of[node]
        totals[own] += sum(weights.values())
        inside += sum([weight for other, weight in weights.items() if community_of[other] == own])
    whole = sum(totals.values()) or 1
    return inside / whole - resolution * sum((total / whole) ** 2 for total in totals.values())


def stands_apart(group: Group, adjacency: Adjacency, community_of: Mapping[str, int], resolution: float) -> bool:
    """Return whether a group has far fewer edges to the rest of its communities than chance would give."""
    members = set(group)
    own: defaultdict[int, float] = defaultdict(float)
    rest: defaultdict[int, float] = defaultdict(float)
    cut = 0.0
    for node, host in community_of.items():
        weights = adjacency[node]
        (own if node in members else rest)[host] += sum(weights.values())
        if node in members:
            cut += sum(weights[other] for other in weights if other not in members and community_of.get(other) == host)
    by_chance = sum(own[host] * rest[host] for host in own) / (sum(own.values()) + sum(rest.values()))
    return cut * _MARGIN < resolution * by_chance


def weights_to(nodes: Iterable[str], adjacency: Adjacency, community_of: Mapping[str, int]) -> dict[int, float]:
    """Return the total weight of the edges from some nodes to each community."""
    attraction: dict[int, float] = {}
    for node in nodes:
        for other, weight in adjacency[node].items():
            if (community := community_of.get(other)) is not None:
                attraction[community] = attraction.get(community, 0) + weight
    return attraction


def _subgraph(group: Group, adjacency: Adjacency) -> Adjacency:
    members = set(group)
    return {node: {other: weight for other, weight in adjacency[node].items() if other in members} for node in group}


def _with_title_words(adjacency: Adjacency, title_words: Callable[[str], Iterable[str]], largest: int) -> Adjacency:
    """Add weak edges between notes whose titles share a word, for a group that links leave too large."""
    notes_with = defaultdict(list)
    for node in adjacency:
        for word in title_words(node):
            notes_with[word].append(node)
    for word, notes in notes_with.items():
        if 2 < len(notes) <= largest // 2:
            adjacency[f"\0{word}"] = dict.fromkeys(notes, _TITLE_WORD_WEIGHT)
            for note in notes:
                adjacency[note][f"\0{word}"] = _TITLE_WORD_WEIGHT
    return adjacency


def _partition(adjacency: Adjacency, method: ClusteringMethod, wanted: Group) -> list[Group]:
    edges = [(node, other, weight) for node in adjacency for other, weight in adjacency[node].items() if node < other]
    found = ALGORITHMS[method.algorithm](edges, method.resolution) if edges else {}
    groups = defaultdict(list)
    for node in wanted:
        groups[found.get(node, node)].append(node)
    return list(groups.values())


def _merge_small(groups: list[Group], graph: Adjacency, smallest: int, largest: int) -> tuple[list[Group], list[Group]]:
    """Join each small group to its closest neighbour that has room. Returns the groups, and those still small."""
    number_of = {node: number for number, group in enumerate(groups) for node in group}
    for number in sorted(range(len(groups)), key=lambda number: len(groups[number])):
        if len(group := groups[number]) >= smallest:
            continue
        attraction = weights_to(group, graph, number_of)
        roomy = [other for other in attraction if other != number and len(groups[other]) + len(group) <= largest]
        if roomy:
            closest = max(roomy, key=attraction.__getitem__)
            number_of.update(dict.fromkeys(group, closest))
            groups[closest] += group
            groups[number] = []
    groups = sorted(sorted(group) for group in groups if group)
    return [group for group in groups if len(group) >= smallest], [group for group in groups if len(group) < smallest]


def _pack(groups: list[Group], largest: int) -> Iterator[Group]:
    """Put small groups together, in their order, into as few and as even packs as will do."""
    total = sum(map(len, groups))
    packs = -(-total // max(1, largest + 1 - max(map(len, groups), default=0)))
    pack: Group = []
    for group in groups:
        pack += group
        if len(pack) * packs >= total:
            yield pack
            pack = []
    if pack:
        yield pack
