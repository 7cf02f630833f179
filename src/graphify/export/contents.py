"""What every export is made from: the graph, what is derived from it, and the shipped assets."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from graphify.export import tally
from graphify.export.markup import tenths
from graphify.export.related_lines import html_to_export, markdown_to_export, without_related_names
from graphify.graph.insights import LinksBetween, links_between
from graphify.graph.layout import Layout, lay_out, seat_ahead
from graphify.graph.model import NOTES, Attributes, Graph, is_prose, was_read
from graphify.graph.seating import SeatingCache
from graphify.graph.topics import joined, tag_links
from graphify.index.database import Index
from graphify.index.workers import Workers
from graphify.support.graph_folders import graphed_repository

T = TypeVar("T")


class ExportContents:
    """The graph and what the exports derive from it. Without `text`, the notes' words are removed from `graph`."""

    def __init__(
        self,
        vault_name: str,
        graph: Graph,
        problems: dict[str, str],
        index: Index,
        text: bool,
        seating_file: Path | None = None,
    ) -> None:
        self.vault_name = vault_name
        self.graph = graph
        self.problems = problems
        self.text = text
        self._index = index
        self._seating = SeatingCache(seating_file)
        if graphed_repository.get():
            for link in graph.links:
                link["context"] = without_related_names(link["context"])
        if not text:
            for link in graph.links:
                link["context"] = ""
                if anchors := [anchor for anchor in link.pop("anchors", ()) if not is_prose(anchor)]:
                    link["anchors"] = anchors
            graph.links[:] = _without_prose_labels(graph.links)
            graph.communities[:] = [one._replace(name=one.name_without_text or one.name) for one in graph.communities]
            names = {community.id: community.name for community in graph.communities}
            for node in graph.nodes.values():
                node["community_name"] = names[node["community"]]
                if properties := node.get("properties"):
                    node["properties"] = {name: value for name, value in properties.items() if not is_prose(value)}
                # A field's name may be a sentence too, as on a flashcard.
                if fields := [field for field in node.pop("fields", {}).items() if not is_prose(list(field))]:
                    node["fields"] = dict(fields)

    @cached_property
    def joined(self) -> Graph:
        """The graph for people to look at, less its links. `[[auth]]` with no such note is the tag `#auth` in it."""
        return joined(self.graph)

    @cached_property
    def tag_links(self) -> dict[str, str]:
        """The missing notes that `joined` leaves out, each with its tag."""
        return tag_links(self.graph.nodes)

    @cached_property
    def links_between(self) -> LinksBetween:
        """How many pairs of nodes join each two communities."""
        return links_between(self.graph)

    @cached_property
    def counts(self) -> dict[str, int]:
        """The size of the graph, under the keys in `COUNTS`."""
        nodes = self.graph.nodes
        kinds = Counter(node["kind"] for node in nodes.values())
        return {
            "notes": kinds["note"],
            "sources": sum(was_read(node) and node["kind"] not in NOTES for node in nodes.values()),
            "symbols": kinds["symbol"],
            "concepts": kinds["concept"],
            "nodes": len(nodes),
            "links": len(self.graph.links),
            "communities": len(self.graph.communities),
        }

    @cached_property
    def excerpts(self) -> dict[str, str]:
        """Each file's opening and each symbol's docstring, as Markdown."""
        if not self.text:
            return {}
        openings = {path: markdown_to_export(opening) for path, opening in self._index.openings().items()}
        return openings | {node.id: node.text for node in self._index.nodes()}

    @cached_property
    def html_excerpts(self) -> dict[str, str]:
        """Each note's opening, as it was rendered when the note was parsed."""
        return {path: html_to_export(html) for path, html in self._index.html_openings().items()} if self.text else {}

    @cached_property
    def unobvious_links(self) -> list[tuple[str, str, str | None]]:
        """The source, spelling and target of each link that does not name its target plainly. See the index's."""
        return self._index.unobvious_links()

    @cached_property
    def dates(self) -> dict[str, str]:
        """Each dated file's date."""
        return {node: about["date"] for node, about in self.graph.nodes.items() if "date" in about}

    @cached_property
    def layout(self) -> Layout:
        """Where the nodes and communities are drawn."""
        return lay_out(self.joined, self.tag_links, self.links_between, self._seating)

    @cached_property
    def radii(self) -> dict[str, float]:
        """Each node's radius in the layout's units. The area grows with PageRank, as far as the spacing allows."""
        nodes = self.graph.nodes
        ranks = {node: attributes["pagerank"] for node, attributes in (nodes | self.joined.nodes).items()}
        for node, attributes in nodes.items():
            if attributes["kind"] == "symbol":  # rank drains from a file into its functions, which would dwarf it
                ranks[node] /= 3
                ranks[attributes["source_file"]] += 2 * ranks[node]
        return {node: tenths(min(17.0, 4 + 4 * (rank * len(nodes)) ** 0.5)) for node, rank in ranks.items()}

    def start_layout(self, workers: Workers) -> None:
        """Begin the layout on another core. That pays if there is other work to do before `layout` is used."""
        seat_ahead(self.joined, self._seating, workers)

    def summary(self) -> str:
        """Return the counts as one line."""
        return " · ".join(tally(self.counts))


def asset(path: str) -> str:
    """Read a file from `exporters/`."""
    return files("graphify.exporters").joinpath(path).read_text(encoding="utf-8")


def in_batches(items: Sequence[T], size: int = 500) -> Iterator[Sequence[T]]:
    """Yield the items a few at a time. Writing them one by one is slow, and all at once takes much memory."""
    return (items[start : start + size] for start in range(0, len(items), size))


def _without_prose_labels(links: list[Attributes]) -> list[Attributes]:
    """Take the label off each arrow or field that has a sentence for one. Links that are then alike become one."""
    kept: dict[tuple[str, str, str], Attributes] = {}
    for link in links:
        is_labelled = link["relation"] in ("relates", "links_to", "embeds")
        if is_labelled and link["confidence"] == "EXTRACTED" and is_prose(link.get("property")):
            link["key"] = link["relation"]
            del link["property"]
        first = kept.setdefault((link["source"], link["target"], link["key"]), link)
        if first is not link:
            first["weight"] += link["weight"]
    return list(kept.values())
