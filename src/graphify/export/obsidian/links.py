"""The two ways in which the maps lead to a file, and text that leads to none.

A wiki-link is an edge in Obsidian's graph view and a backlink of its target, so the maps have only a few: from the
index to each map, and from a map to its main notes. All else is an `obsidian://` address, which opens the file too.
"""

import re
from urllib.parse import quote

from graphify.export.as_report import distinct_labels, escaped
from graphify.graph.model import NOTES, Community, Graph, was_read
from graphify.notes.paths import normalise

_NOT_IN_A_WIKILINK = re.compile(r"[|^\[\]`$%<>\\\0-\x1f]|^\s|\s$|\s\.md$")
_TO_ENCODE = re.compile(r"""[\s|^\[\]`%<>\\()"'*\0-\x1f]""")
_STILL_ACTIVE = re.compile(r"\^|:(?=//)|(?<=www)\.|(?<=:):")  # block ids, addresses and Dataview's fields


def can_link(path: str) -> bool:
    """Return whether a link can name the file. A path ends at any `#`, and a Markdown link with a colon is a URL."""
    return "#" not in path and not (":" in path and _NOT_IN_A_WIKILINK.search(path))


def link(path: str, label: str) -> str:
    """Return a link by the full path, or the label as text if no link can name the file."""
    path = normalise(path)
    if not can_link(path):
        return as_text(label)
    if _NOT_IN_A_WIKILINK.search(path):
        address = _TO_ENCODE.sub(lambda found: quote(found[0]), path).replace("&", "\\&")
        return f"[{as_text(label)}]({address})"
    short = path.removesuffix(".md")
    target = path if "." in short.rpartition("/")[2] else short  # `[[a.png]]` would mean the picture
    shown = " ".join(_NOT_IN_A_WIKILINK.sub(" ", label).split())
    return f"[[{target}|{shown}]]" if shown and shown != target else f"[[{target}]]"


def address(path: str, label: str) -> str:
    """Return a link that opens the file but that Obsidian does not count, or the label if none can name the file."""
    if "#" in path:
        return as_text(label)
    # It names no vault, so it opens the one in front, whatever its folder is called on this device.
    return f"[{as_text(label)}](obsidian://open?file={quote(normalise(path), safe='')})"


def as_text(text: str, limit: int = 200) -> str:
    """Escape text so that Obsidian shows it literally, backticks included."""
    return _STILL_ACTIVE.sub(r"\\\g<0>", escaped(text, limit))


class MapLinks:
    """The Markdown for each node and community."""

    def __init__(self, graph: Graph, maps: dict[int, str], index: str, attachments: bool) -> None:
        self._graph = graph
        self._attachments = attachments
        self._labels = distinct_labels(graph.nodes)
        self._maps = maps
        self.index = address(index, "All communities")
        self.communities = {
            group.id: address(maps[group.id], group.name) if group.id in maps else as_text(group.name)
            for group in graph.communities
        }

    def has_file(self, node: str) -> bool:
        """Return whether Obsidian finds a file for the node, in a vault of copies too."""
        about = self._graph.nodes[node]
        if about["kind"] == "attachment":
            return self._attachments and was_read(about) and bool(self._graph.adjacency[node])
        return about["kind"] in NOTES

    def node(self, node: str) -> str:
        """Return the node's address, or its label if it has no file."""
        return address(node, self._labels[node]) if self.has_file(node) else as_text(self._labels[node])

    def link_to_node(self, node: str) -> str:
        """Return a link to the node that Obsidian counts, or its label if it has no file."""
        return link(node, self._labels[node]) if self.has_file(node) else as_text(self._labels[node])

    def link_to_map(self, community: Community) -> str:
        """Return a link to the community's map that Obsidian counts."""
        return link(self._maps[community.id], community.name)
