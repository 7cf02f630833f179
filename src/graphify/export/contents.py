"""What every export is made from."""

from collections import Counter
from functools import cached_property
from importlib.resources import files

from graphify.export import tally
from graphify.graph.layout import Layout, lay_out
from graphify.graph.model import NOTES, Graph, was_read
from graphify.index.database import Index
from graphify.words import is_unspaced

_MOST_WORDS = 3  # more than this in a property is prose
_MOST_CHARACTERS = 40


class Contents:
    def __init__(self, vault_name: str, graph: Graph, problems: dict[str, str], index: Index, text: bool) -> None:
        """Without `text`, nothing that a note says is to be had from this."""
        self._index, self.text = index, text
        if not text:
            remove_text(graph)
        self.vault_name, self.graph, self.problems = vault_name, graph, problems
        self.colors = {community.id: community.color for community in graph.communities}

    @cached_property
    def counts(self) -> dict[str, int]:
        nodes, links, _, communities = self.graph
        kinds = Counter(node["kind"] for node in nodes.values())
        return {
            "notes": kinds["note"],
            "sources": sum(was_read(node) and node["kind"] not in NOTES for node in nodes.values()),
            "symbols": kinds["symbol"],
            "concepts": kinds["concept"],
            "nodes": len(nodes),
            "links": len(links),
            "communities": len(communities),
        }

    @cached_property
    def excerpts(self) -> dict[str, str]:
        """Each file's opening and each symbol's docstring, as Markdown."""
        return self._index.openings() | {node.id: node.text for node in self._index.nodes()} if self.text else {}

    @cached_property
    def dates(self) -> dict[str, str]:
        return {file.path: file.date for file in self._index.files(after="")}

    @cached_property
    def layout(self) -> Layout:
        return lay_out(self.graph)

    @cached_property
    def radii(self) -> dict[str, float]:
        """In the layout's units. The area grows with PageRank, up to what the spacing allows."""
        nodes = self.graph.nodes
        ranks = {node: attributes["pagerank"] for node, attributes in nodes.items()}
        for node, attributes in nodes.items():
            if attributes["kind"] == "symbol":  # rank drains from a file into its functions, which would dwarf it
                ranks[node] /= 3
                ranks[attributes["source_file"]] += 2 * ranks[node]
        return {node: round(min(17.0, 4 + 4 * (rank * len(nodes)) ** 0.5), 1) for node, rank in ranks.items()}

    def summary(self) -> str:
        return " · ".join(tally(self.counts))


def asset(path: str) -> str:
    """A file from `exporters/`."""
    return files("graphify.exporters").joinpath(path).read_text(encoding="utf-8")


def remove_text(graph: Graph) -> None:
    for link in graph.links:
        link["context"] = ""
    for node in graph.nodes.values():
        if properties := node.get("properties"):
            node["properties"] = {name: value for name, value in properties.items() if not _is_prose(value)}


def _is_prose(value: object) -> bool:
    if isinstance(value, list | dict):
        return any(map(_is_prose, value.values() if isinstance(value, dict) else value))
    if not isinstance(value, str) or (value.startswith("[[") and value.endswith("]]") and "|" not in value):
        return False
    return len(value) > _MOST_CHARACTERS or max(len(value.split()), sum(map(is_unspaced, value)) // 2) > _MOST_WORDS
