"""The graph as plain values, in the shape of graph.json. NetworkX is slow to import and to fill, so it comes last."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from graphify.notes.exports import SIGNATURE
from graphify.notes.paths import tag_named_by, title_of
from graphify.notes.titles import title_property
from graphify.support.words import is_unspaced

if TYPE_CHECKING:
    import networkx

SCHEMA_VERSION = 1
NOTES = ("note", "canvas")  # the kinds that are written in Obsidian
_TEST = re.compile(r"(?:^|/)(?:_*tests?[_/]|conftest\.)|(?:[_.](?:test|spec)|[a-z]Tests?)\.\w+$")
_MOST_WORDS = 3  # more than this in a property is prose
_MOST_CHARACTERS = 40

Attributes = dict[str, Any]
Nodes = dict[str, Attributes]  # by id, in order of id
Adjacency = dict[str, dict[str, float]]  # each node's neighbours, with the weight of the links in both directions


def was_read(node: Attributes) -> bool:
    """Return whether the node is a file with content, unlike an attachment that is only linked to."""
    return "properties" in node


def bare_title(node: Attributes) -> str:
    """Return the node's label without the place that tells it from its namesakes: `index` for `index (Kyoto)`."""
    label: str = node["label"]
    if node["kind"] not in NOTES or not label.endswith(")"):
        return label
    titles = [title_of(node["source_file"]), title_property(node["source_file"], node["properties"])]
    return max((title for title in titles if label == title or label.startswith(f"{title} (")), key=len, default=label)


def is_bare_attachment(node: Attributes) -> bool:
    """Return whether the node is an attachment whose content was not read."""
    return node["kind"] == "attachment" and not was_read(node)


def is_prose(value: object) -> bool:
    """Return whether a property's value is text, which `--no-text` leaves out, and not a mere label."""
    if isinstance(value, list | dict):
        return any(map(is_prose, value.values() if isinstance(value, dict) else value))
    if not isinstance(value, str) or (value.startswith("[[") and value.endswith("]]") and "|" not in value):
        return False
    return len(value) > _MOST_CHARACTERS or max(len(value.split()), sum(map(is_unspaced, value)) // 2) > _MOST_WORDS


def is_test(node: Attributes) -> bool:
    """Return whether the node is test code."""
    return node["file_type"] == "code" and _is_test_file(node["source_file"])


@lru_cache(maxsize=4096)  # it is asked of each of a file's symbols
def _is_test_file(path: str) -> bool:
    return bool(_TEST.search(path))


def homes_of(nodes: Nodes) -> dict[str, str]:
    """Return each symbol's file. A program in one file has no parts but its symbols, so there they stand alone."""
    homes = {node: attributes["source_file"] for node, attributes in nodes.items() if attributes["kind"] == "symbol"}
    return homes if len(set(homes.values())) > 1 else {}


class Community(NamedTuple):
    """A named group of closely linked nodes."""

    id: int
    name: str
    color: str
    parent: str | None  # the name of the larger community that was split to give this one
    members: list[str]  # highest PageRank first
    loose: bool  # gathered because they belong nowhere, and not because they belong together
    name_without_text: str = ""  # if `name` has a word that only the notes' text has


class Graph(NamedTuple):
    """A vault's nodes, links and communities."""

    nodes: Nodes
    links: list[Attributes]
    adjacency: Adjacency  # a link that stands for a tag has no neighbours here: they are the tag's
    communities: list[Community]  # largest first

    def add_communities(self, communities: list[Community], pageranks: Iterable[float]) -> None:
        """Complete a graph that has only been read. The `pageranks` are in the order of the nodes."""
        self.communities.extend(communities)
        community_of = {node: community for community in communities for node in community.members}
        for (node, attributes), pagerank in zip(self.nodes.items(), pageranks, strict=True):
            community = community_of[node]
            attributes["community"] = community.id
            attributes["community_name"] = community.name
            attributes["pagerank"] = pagerank

    def top_notes(self, community: Community, count: int = 5) -> list[str]:
        """Return a community's main files: notes first, then the other files that were read, and tests last."""
        read = []
        notes = 0
        for node in filter(was_read, map(self.nodes.__getitem__, community.members)):
            read.append(node)
            notes += node["kind"] in NOTES
            if notes == count:  # no later member could come before these
                break
        read.sort(key=lambda node: (node["kind"] not in NOTES, is_test(node)))
        return [node["id"] for node in read[:count]]

    def is_wiki_link_tag(self, node: str) -> bool:
        """Return whether the node is a missing note that has the name of a tag."""
        return tag_named_by(node) in self.nodes

    def attributes(self) -> Attributes:
        """Return what graph.json holds under `graph`."""
        communities = [
            {
                "id": community.id,
                "name": community.name,
                "size": len(community.members),
                "top_notes": self.top_notes(community),
                "color": community.color,
                "parent": community.parent,
            }
            for community in self.communities
        ]
        return {"generator": SIGNATURE, "schema_version": SCHEMA_VERSION, "communities": communities}

    def to_networkx(self) -> "networkx.MultiDiGraph[str]":
        """Return the graph as a NetworkX multigraph."""
        import networkx

        data = {"graph": self.attributes(), "nodes": self.nodes.values(), "links": self.links}
        return cast("networkx.MultiDiGraph[str]", networkx.node_link_graph(data, directed=True, edges="links"))
