"""Links that lead nowhere, or not surely where they were meant to."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from graphify.graph.model import Graph
from graphify.index.database import Index
from graphify.lint.finding import PLACEHOLDER, Finding
from graphify.notes.paths import is_file, title_of
from graphify.notes.resolve import Resolver
from graphify.recall.suggest import Suggester, closest

# Obsidian reads these as spaces when it compares headings.
_IGNORED_IN_HEADINGS = re.compile(r"""[!"#$%&()*+,.:;<=>?@^`{|}~/\[\]\\\s]+""")
_MOST_COMPARED = 500  # a note's headings and blocks, with each one that is missing


class _Link(NamedTuple):
    source: str
    line: int
    target: str
    written: str
    subpath: str


def link_findings(index: Index, graph: Graph, generated: Iterable[str]) -> list[Finding]:
    """`generated` files are never read, but Obsidian follows a link to one."""
    rows = dict.fromkeys(
        _Link(one.source, one.line, one.target, one.written, one.subpath) for one in index.written_links()
    )
    links = [link for link in rows if not PLACEHOLDER.search(f"{link.written}#{link.subpath}")]
    maps = Resolver(generated)
    links = [link for link in links if is_file(link.target) or not maps.resolve(link.written, link.source)]
    return [*_broken_links(index, graph, links), *_missing_anchors(index, links), *_ambiguous_names(graph, links)]


def _files(graph: Graph) -> list[str]:
    """Code and a joined folder's Markdown are nothing that a link could have meant."""
    return [node for node, about in graph.nodes.items() if about["kind"] in ("note", "canvas", "attachment")]


def _broken_links(index: Index, graph: Graph, links: list[_Link]) -> Iterator[Finding]:
    files = [(title_of(node), node) for node in _files(graph)]
    suggest = cache(Suggester([*files, *((name, path) for name, path, _ in index.names())]).suggest)
    for link in links:
        if graph.nodes[link.target]["kind"] == "unresolved" and not graph.is_wiki_link_tag(link.target):
            likely = next((path for path in suggest(title_of(link.written), 2) if path != link.source), None)
            yield Finding(link.source, link.line, "broken-link", f"[[{link.written}]] leads nowhere", likely)


def _missing_anchors(index: Index, links: list[_Link]) -> Iterator[Finding]:
    @cache
    def anchors(path: str) -> dict[str, str] | None:
        """None for a file whose headings are not known."""
        known = next((note.anchors for note in index.details(paths=[path], kind="note")), None)
        return None if known is None else {_anchor_key(anchor): anchor for anchor in known}

    @cache
    def likely(path: str, written: str) -> str | None:
        return _closest_anchor(written, anchors(path) or {})

    for link in links:
        if link.subpath and (known := anchors(link.target)) is not None:
            for part in filter(str.strip, link.subpath.split("#")):
                if _anchor_key(part) not in known and not part.startswith("[^"):
                    what = "block" if part.startswith("^") else "heading"
                    message = f"{link.target} has no {what} {part!r}"
                    yield Finding(link.source, link.line, f"missing-{what}", message, likely(link.target, part))


def _anchor_key(anchor: str) -> str:
    key = _IGNORED_IN_HEADINGS.sub(" ", anchor).strip().lower()
    return f"^{key}" if anchor.startswith("^") else key


def _closest_anchor(written: str, known: dict[str, str]) -> str | None:
    close = closest(_anchor_key(written), known, count=1, cutoff=0.6) if len(known) <= _MOST_COMPARED else []
    return f"#{known[close[0]]}" if close else None


def _ambiguous_names(graph: Graph, links: list[_Link]) -> Iterator[Finding]:
    """Notes may share a name. It matters only where a link gives no more than that."""
    candidates = cache(Resolver(_files(graph)).candidates)
    for link in links:
        is_whole_path = "/" in link.written and link.target.lower().startswith(link.written.lower())
        if link.written and not is_whole_path and len(fitting := candidates(link.written)) > 1:
            others = [path for path in fitting[:4] if path != link.target][:3]
            more = f" and {len(fitting) - 4} more" if len(fitting) > 4 else ""
            message = f"[[{link.written}]] leads to {link.target}, but also fits {', '.join(others)}{more}"
            yield Finding(link.source, link.line, "ambiguous-name", message)
