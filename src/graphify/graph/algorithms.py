"""The clustering algorithms to choose from. Each is seeded, so the same edges give the same groups."""

from collections.abc import Callable
from typing import NamedTuple

Edge = tuple[str, str, float]
_SEED = 1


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


ALGORITHMS: dict[str, Callable[[list[Edge], float], dict[str, int]]] = {"leiden": _leiden, "louvain": _louvain}
