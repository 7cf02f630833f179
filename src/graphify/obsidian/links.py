"""Links that lead to exactly one file, and text that links to nothing."""

import re
from urllib.parse import quote

from graphify.export.as_report import distinct_labels, escaped
from graphify.graph.model import NOTES, Graph, was_read
from graphify.notes.paths import normalise

_NOT_IN_A_WIKILINK = re.compile(r"[|^\[\]`$%<>\\\0-\x1f]|^\s|\s$|\s\.md$")
_TO_ENCODE = re.compile(r"""[\s|^\[\]`%<>\\()"'*\0-\x1f]""")
_STILL_ACTIVE = re.compile(r"\^|:(?=//)|(?<=www)\.|(?<=:):")  # block ids, addresses and Dataview's fields


def can_link(path: str) -> bool:
    """A link's path ends at `#` however that is spelled, and a Markdown link with a colon is an address."""
    return "#" not in path and not (":" in path and _NOT_IN_A_WIKILINK.search(path))


def link(path: str, label: str) -> str:
    """By the full path. A file that no link can name is given as text."""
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


def as_text(text: str, limit: int = 200) -> str:
    """Shown just as it is. Unlike `inert`, it keeps no code spans."""
    return _STILL_ACTIVE.sub(r"\\\g<0>", escaped(text, limit))


class Links:
    """The Markdown for each node and community."""

    def __init__(self, graph: Graph, maps: dict[int, str], index: str, attachments: bool) -> None:
        self._attachments, self._ties, self._labels = attachments, graph.ties, distinct_labels(graph.nodes)
        self._nodes, self.index = graph.nodes, link(index, "All communities")
        self.communities = {
            one.id: link(maps[one.id], one.name) if one.id in maps else as_text(one.name) for one in graph.communities
        }

    def has_file(self, node: str) -> bool:
        """Whether Obsidian finds it, in a vault of copies too."""
        about = self._nodes[node]
        if about["kind"] == "attachment":
            return self._attachments and was_read(about) and bool(self._ties[node])
        return about["kind"] in NOTES

    def node(self, node: str) -> str:
        return link(node, self._labels[node]) if self.has_file(node) else as_text(self._labels[node])
