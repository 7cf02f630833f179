"""The graph without directions, and each node's standing in it."""

from collections.abc import Iterable

import numpy as np

from graphify.graph.model import Attributes, Ties
from graphify.graph.strength import strength

_DAMPING = 0.85
_ROUNDS = 60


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
