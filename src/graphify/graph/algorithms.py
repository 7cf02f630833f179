"""Cluster a graph by its edges alone, with a fixed seed. `docs/reference/ranking.md` explains each step."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from math import sqrt
from typing import NamedTuple

from graphify.graph.model import Ties

Edge = tuple[str, str, float]
_SEED = 1
_TITLE_WORD_TIE = 0.5
_CLEARLY = 2  # a margin over what modularity asks, so that a close call changes nothing

Group = list[str]


class Method(NamedTuple):
    algorithm: str = "leiden"
    resolution: float = 1.0


def _leiden(edges: list[Edge], resolution: float) -> dict[str, int]:
    from graspologic_native import leiden

    trials = 10 if len(edges) < 5000 else 1  # in a small graph, every misplaced note shows
    found: dict[str, int] = leiden(edges, resolution=resolution, iterations=2, trials=trials, seed=_SEED)[1]
    return found


def _louvain(edges: list[Edge], resolution: float) -> dict[str, int]:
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
    families: list[list[Group]]  # each is one group, or the parts of a group that was too large
    islands: Group  # linked, but only in groups too small to stand alone
    unlinked: Group


def size_limits(nodes: int) -> tuple[int, int]:
    """The smallest group worth a name, and the largest that one can browse."""
    return min(max(nodes // 100, 2), 20), min(max(nodes // 4, 40), 250)


def without_hubs(ties: Ties) -> Ties:
    """Ties to a node with very many of them are weakened, since they tell little about any one neighbour."""
    limit = max(12, 2 * sqrt(len(ties)))
    hubs = {node: (limit / len(near)) ** 2 for node, near in ties.items() if len(near) > limit}
    weakened = {node: dict(near) for node, near in ties.items()}
    for hub, factor in hubs.items():
        for other, tie in weakened[hub].items():
            weakened[hub][other] = weakened[other][hub] = tie * factor
    return weakened


def find_clusters(ties: Ties, method: Method, title_words: Callable[[str], Iterable[str]]) -> Clusters:
    smallest, largest = size_limits(len(ties))

    def split(group: Group) -> list[Group]:
        if len(group) <= largest:
            return [group]
        inside = _with_title_words(_among(group, ties), title_words, largest)
        parts, leftovers = _fold(_partition(inside, method, group), inside, largest // 6, largest)
        if len(parts) == 1 and not leftovers:  # no structure at all, so go by path, as an index would
            parts, leftovers = [], [[node] for node in group]
        return [piece for part in parts for piece in split(part)] + list(_pack(leftovers, largest))

    linked = [node for node, near in ties.items() if near]
    groups, islands = _fold(_partition(ties, method, linked), ties, smallest, len(ties))
    unlinked = [node for node, near in ties.items() if not near]
    return Clusters([split(group) for group in groups], [node for island in islands for node in island], unlinked)


def modularity(ties: Ties, community_of: Mapping[str, int], resolution: float) -> float:
    inside = 0.0
    totals: defaultdict[int, float] = defaultdict(float)
    for node, near in ties.items():
        own = community_of[node]
        totals[own] += sum(near.values())
        inside += sum([tie for other, tie in near.items() if community_of[other] == own])
    whole = sum(totals.values()) or 1
    return inside / whole - resolution * sum((total / whole) ** 2 for total in totals.values())


def stands_apart(group: Group, ties: Ties, community_of: Mapping[str, int], resolution: float) -> bool:
    """Whether a group has far fewer ties to the rest of its communities than chance would give."""
    members = set(group)
    own: defaultdict[int, float] = defaultdict(float)
    rest: defaultdict[int, float] = defaultdict(float)
    cut = 0.0
    for node, host in community_of.items():
        near = ties[node]
        (own if node in members else rest)[host] += sum(near.values())
        if node in members:
            cut += sum(tie for other, tie in near.items() if other not in members and community_of.get(other) == host)
    by_chance = sum(own[host] * rest[host] for host in own) / (sum(own.values()) + sum(rest.values()))
    return cut * _CLEARLY < resolution * by_chance


def pulls(nodes: Iterable[str], ties: Ties, community_of: Mapping[str, int]) -> dict[int, float]:
    """How strongly some nodes are tied to each community."""
    pull: dict[int, float] = {}
    for node in nodes:
        for other, tie in ties[node].items():
            if (community := community_of.get(other)) is not None:
                pull[community] = pull.get(community, 0) + tie
    return pull


def _among(group: Group, ties: Ties) -> Ties:
    members = set(group)
    return {node: {other: tie for other, tie in ties[node].items() if other in members} for node in group}


def _with_title_words(ties: Ties, title_words: Callable[[str], Iterable[str]], largest: int) -> Ties:
    """Where links leave a group too large, notes with a word in common in their titles are weakly tied."""
    notes_with = defaultdict(list)
    for node in ties:
        for word in title_words(node):
            notes_with[word].append(node)
    for word, notes in notes_with.items():
        if 2 < len(notes) <= largest // 2:
            ties[f"\0{word}"] = dict.fromkeys(notes, _TITLE_WORD_TIE)
            for note in notes:
                ties[note][f"\0{word}"] = _TITLE_WORD_TIE
    return ties


def _partition(ties: Ties, method: Method, wanted: Group) -> list[Group]:
    edges: list[Edge] = [
        (node, other, tie) for node, near in ties.items() for other, tie in near.items() if node < other
    ]
    found = ALGORITHMS[method.algorithm](edges, method.resolution) if edges else {}
    groups = defaultdict(list)
    for node in wanted:
        groups[found.get(node, node)].append(node)
    return list(groups.values())


def _fold(groups: list[Group], ties: Ties, smallest: int, largest: int) -> tuple[list[Group], list[Group]]:
    """Join each small group to its closest neighbour that has room. Returns the groups, and those still small."""
    number_of = {node: number for number, group in enumerate(groups) for node in group}
    for number in sorted(range(len(groups)), key=lambda number: len(groups[number])):
        if len(group := groups[number]) >= smallest:
            continue
        pull = pulls(group, ties, number_of)
        roomy = [other for other in pull if other != number and len(groups[other]) + len(group) <= largest]
        if roomy:
            closest = max(roomy, key=pull.__getitem__)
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
