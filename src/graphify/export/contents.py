"""What every export is made from."""

from collections import Counter
from functools import cached_property
from importlib.resources import files

from graphify.export.without_text import remove_text
from graphify.graph.layout import Layout, lay_out
from graphify.graph.model import Graph
from graphify.index.database import Index
from graphify.words import counted


class Contents:
    def __init__(self, vault_name: str, graph: Graph, problems: dict[str, str], db: Index, text: bool) -> None:
        """Without `text`, nothing that a note says is to be had from this."""
        self._db, self.text = db, text
        if not text:
            remove_text(graph)
        self.vault_name, self.graph, self.problems = vault_name, graph, problems
        self.colors = {community.id: community.color for community in graph.communities}
        self.kinds = Counter(node["kind"] for node in graph.nodes.values())

    @cached_property
    def excerpts(self) -> dict[str, str]:
        """Each file's opening and each symbol's docstring, as Markdown."""
        query = "SELECT path, opening FROM files JOIN details USING (id) UNION ALL SELECT id, text FROM nodes"
        return dict(self._db.execute(query)) if self.text else {}

    @cached_property
    def dates(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT path, date FROM files WHERE date IS NOT NULL"))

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
