"""Explain a note's place in the graph."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from graphify.graph.communities import with_communities
from graphify.graph.model import Attributes, Graph, bare_title
from graphify.graph.read import read_graph
from graphify.graph.topics import joined_links
from graphify.index.database import Index
from graphify.index.refresh import read_index
from graphify.recall.lookup import find_node
from graphify.recall.related import Related, related_to
from graphify.recall.superseded import successors

_RELATED_NOTES = 5


@dataclass(frozen=True)
class Link:
    """A link to or from the node that is explained."""

    node: str  # the other end
    relation: str
    confidence: str
    source_file: str
    line: int
    context: str
    anchors: list[str]  # the headings and blocks of its target that it points to


@dataclass(frozen=True)
class Explanation:
    """A node's community, links and related notes."""

    id: str
    title: str
    community: Attributes
    superseded_by: str | None
    links_out: list[Link]
    links_in: list[Link]
    close: list[Related]
    labels: dict[str, str]  # what to show for each other node that is named here


def explain(root: Path, name: str, *, community: Attributes | None = None) -> Explanation:
    """Return the community, links and related notes of the node with this name. `community` is given if known."""

    def read(index: Index) -> Explanation:
        node = find_node(index, name)
        if community:
            nodes, links = read_graph(index)
            own_community = community
        else:
            graph = with_communities(root, index)
            nodes, links = graph.nodes, graph.links
            own_community = community_of(graph, node)
        links = joined_links(nodes, links)
        out = _links(links, node, end="source", other="target")
        into = _links(links, node, end="target", other="source")
        newer = successors(index, ()).get(node)
        close = related_to(index, root, node, _RELATED_NOTES)
        named = [link.node for link in out + into] + [step for note in close for step in (*note.via[1:], note.path)]
        return Explanation(
            id=node,
            title=bare_title(nodes[node]),
            community=own_community,
            superseded_by=newer,
            links_out=out,
            links_in=into,
            close=close,
            labels=index.labels([*named, newer] if newer else named),
        )

    return read_index(root, read)


def community_of(graph: Graph, node: str) -> Attributes:
    """Return a node's community, as graph.json lists it."""
    rows: list[Attributes] = graph.attributes()["communities"]
    return next(row for row in rows if row["id"] == graph.nodes[node]["community"])


def _links(links: Iterable[Attributes], node: str, end: str, other: str) -> list[Link]:
    """Return the links that have the node as their `end`, with mentions and tags last."""
    found = []
    for link in links:
        if link[end] == node != link[other]:
            found.append(
                Link(
                    node=link[other],
                    relation=link.get("property") or link["relation"],
                    confidence=link["confidence"],
                    source_file=link["source_file"],
                    line=int(link["source_location"][1:]),
                    context=link["context"],
                    anchors=link.get("anchors", []),
                )
            )
    order = {"mentions": 1, "tagged": 2}
    return sorted(found, key=lambda link: (order.get(link.relation, 0), link.source_file, link.line))
