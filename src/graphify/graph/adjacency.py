"""Weigh the graph for clustering: undirected edges, PageRank, and symbols merged into their files."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import sqrt

import numpy as np

from graphify.graph.model import Attributes, Nodes, Ties
from graphify.graph.strength import strength

_DAMPING = 0.85
_ROUNDS = 60
_SAME_FOLDER = 0.2


def ties_and_pagerank(nodes: Iterable[str], links: list[Attributes]) -> tuple[Ties, dict[str, float]]:
    """A note that links another ten times is tied to it no closer than by once; a link back doubles the tie."""
    strongest: dict[tuple[str, str], float] = {}
    for link in links:
        pair, value = (link["source"], link["target"]), strength(link["relation"], link["confidence_score"])
        if value > strongest.get(pair, 0) and pair[0] != pair[1]:
            strongest[pair] = value
    ties: Ties = {node: {} for node in nodes}
    for (source, target), value in strongest.items():
        ties[source][target] = ties[target][source] = ties[source].get(target, 0) + value
    return ties, _pagerank(list(ties), strongest)


def _pagerank(nodes: list[str], strengths: dict[tuple[str, str], float]) -> dict[str, float]:
    """As `networkx.pagerank`, which needs SciPy."""
    if not nodes:
        return {}
    numbers = {node: number for number, node in enumerate(nodes)}
    sources, targets = np.array([numbers[node] for pair in strengths for node in pair], int).reshape(-1, 2).T
    weights = np.array(list(strengths.values()), float)
    shares = _DAMPING * weights / np.bincount(sources, weights, len(nodes))[sources]
    ranks = np.full(len(nodes), 1 / len(nodes))
    for _ in range(_ROUNDS):
        passed = np.bincount(targets, ranks[sources] * shares, len(nodes))
        ranks = passed + (1 - passed.sum()) / len(nodes)
    return dict(zip(nodes, ranks.round(10).tolist(), strict=True))


def homes_of(nodes: Nodes) -> dict[str, str]:
    """The file of each symbol. A program in one file has no parts but its symbols, so there they stand alone."""
    homes = {node: about["source_file"] for node, about in nodes.items() if about["kind"] == "symbol"}
    return homes if len(set(homes.values())) > 1 else {}


def between_files(ties: Ties, homes: dict[str, str]) -> Ties:
    """A file takes over its symbols' ties. Many add up to less than their sum, or code would outweigh all notes."""
    if not homes:
        return ties
    squares: dict[str, defaultdict[str, float]] = {node: defaultdict(float) for node in ties if node not in homes}
    for node, near in ties.items():
        own = squares[home := homes.get(node, node)]
        for other, tie in near.items():
            if (far := homes.get(other, other)) != home:
                own[far] += tie * tie
    outer = {node: {other: round(sqrt(total), 9) for other, total in near.items()} for node, near in squares.items()}
    # A script that nothing imports goes with the largest file in its folder.
    largest: dict[str, str] = {}
    for file, _ in Counter(homes.values()).most_common():
        if (host := largest.setdefault(file.rpartition("/")[0], file)) != file and not squares[file]:
            outer[file][host] = outer[host][file] = _SAME_FOLDER
    return outer


def with_symbols(pagerank: dict[str, float], homes: dict[str, str]) -> dict[str, float]:
    """Rank drains from a file into its symbols, so theirs counts for it too."""
    ranks = dict(pagerank)
    for symbol, file in homes.items():
        ranks[file] += pagerank[symbol]
    return ranks
