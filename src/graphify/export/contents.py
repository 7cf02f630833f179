"""What every export is made from."""

from collections import Counter
from functools import cached_property
from importlib.resources import files

from graphify.graph.layout import Layout, lay_out
from graphify.graph.model import Graph
from graphify.words import counted


class Contents:
    def __init__(self, vault_name: str, graph: Graph, problems: dict[str, str]) -> None:
        self.vault_name, self.graph, self.problems = vault_name, graph, problems
        self.colors = {community.id: community.color for community in graph.communities}
        self.kinds = Counter(node["kind"] for node in graph.nodes.values())

    @cached_property
    def layout(self) -> Layout:
        return lay_out(self.graph)

    @cached_property
    def radii(self) -> dict[str, float]:
        """In the layout's units. The area grows with PageRank, up to what the spacing allows."""
        count = len(self.graph.nodes)
        return {
            node: round(min(17.0, 4 + 4 * (attributes["pagerank"] * count) ** 0.5), 1)
            for node, attributes in self.graph.nodes.items()
        }

    def summary(self) -> str:
        graph = self.graph
        counts = self.kinds["note"], len(graph.links), len(graph.communities)
        return " · ".join(map(counted, counts, ("note", "link", "community")))


def asset(path: str) -> str:
    """A file from `exporters/`."""
    return files("graphify.exporters").joinpath(path).read_text(encoding="utf-8")
