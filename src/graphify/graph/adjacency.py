"""Weigh the graph for clustering: undirected edges, PageRank, and symbols merged into their files."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import sqrt

import numpy as np

from graphify.graph.model import Adjacency, Attributes, Nodes
from graphify.graph.strength import strength

_DAMPING = 0.85
_ROUNDS = 60
_SAME_FOLDER = 0.2


def adjacency_and_pagerank(nodes: Iterable[str], links: list[Attributes]) -> tuple[Adjacency, dict[str, float]]:
    """Return the undirected graph and the ranks. Repeating a link adds no weight; a link back doubles it."""
    strongest: dict[tuple[str, str], float] = {}
    for link in links:
        pair = link["source"], link["target"]
        value = strength(link["relation"], link["confidence_score"])
        if value > strongest.get(pair, 0) and pair[0] != pair[1]:
            strongest[pair] = value
    adjacency: Adjacency = {node: {} for node in nodes}
    for (source, target), value in strongest.items():
        adjacency[source][target] = adjacency[target][source] = adjacency[source].get(target, 0) + value
    return adjacency, _pagerank(list(adjacency), strongest)


def _pagerank(nodes: list[str], strengths: dict[tuple[str, str], float]) -> dict[str, float]:
    """Compute what `networkx.pagerank` does, without SciPy."""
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
    """Return each symbol's file. A program in one file has no parts but its symbols, so there they stand alone."""
    homes = {node: attributes["source_file"] for node, attributes in nodes.items() if attributes["kind"] == "symbol"}
    return homes if len(set(homes.values())) > 1 else {}


def between_files(adjacency: Adjacency, homes: dict[str, str]) -> Adjacency:
    """Give each file its symbols' edges. Many add up to less than their sum, or code would outweigh all notes."""
    if not homes:
        return adjacency
    squares: Adjacency = {node: defaultdict(float) for node in adjacency if node not in homes}
    for node, neighbours in adjacency.items():
        own = squares[file := homes.get(node, node)]
        for other, weight in neighbours.items():
            if (other_file := homes.get(other, other)) != file:
                own[other_file] += weight * weight
    merged = {node: {other: round(sqrt(total), 9) for other, total in row.items()} for node, row in squares.items()}
    # A script that nothing imports goes with the largest file in its folder.
    largest: dict[str, str] = {}
    for file, _ in Counter(homes.values()).most_common():
        if (host := largest.setdefault(file.rpartition("/")[0], file)) != file and not squares[file]:
            merged[file][host] = merged[host][file] = _SAME_FOLDER
    return merged


def with_symbols(pagerank: dict[str, float], homes: dict[str, str]) -> dict[str, float]:
    """Return the ranks with each symbol's added to its file's, since rank drains from a file into its symbols."""
    ranks = dict(pagerank)
    for symbol, file in homes.items():
        ranks[file] += pagerank[symbol]
    return ranks
