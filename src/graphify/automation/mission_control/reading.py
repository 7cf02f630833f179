"""A note as Mission Control's reader shows it: rendered, with its links resolved, and with the links to it."""

from typing import NamedTuple, TypedDict
from urllib.parse import quote, urlencode

from graphify.automation.mission_control.outside import ServedReader
from graphify.notes.note import Block
from graphify.notes.paths import kind_of, normalise, tag_named_by, unit_of, unresolved_id
from graphify.notes.properties import read_frontmatter
from graphify.notes.rendering.blocks import render_blocks
from graphify.notes.rendering.element import Element, element, on_lines
from graphify.notes.rendering.inline import Destinations
from graphify.notes.rendering.outline import outline_of, outline_of_text
from graphify.notes.rendering.properties import render_properties

MAX_BACKLINKS = 500
_WRITTEN = ("links_to", "embeds", "property")


class Backlink(TypedDict):
    """The first link that another note has to this one."""

    path: str
    title: str
    line: int
    quote: str


class Source(NamedTuple):
    """All that rendering needs of the vault, so that others need not wait for it."""

    path: str
    title: str
    obsidian_url: str
    content: str | list[Block]  # a note's quotable text, or what the index has read from another file
    nodes: dict[str, str]
    backlinks: list[Backlink]
    backlink_count: int


class Reading(TypedDict):
    """One part of a rendered note. Only a very long note has several."""

    path: str
    title: str
    obsidian_url: str
    blocks: list[Element | str]
    part: int
    parts: int
    is_cut: bool
    line: int | None
    backlinks: list[Backlink]
    backlink_count: int


def source_of(reader: ServedReader, path: str) -> Source | None:
    """Gather a file's text and links. Return None if it is missing, private or outside the vault."""
    content: str | list[Block]
    if kind_of(path) == "note":
        if not (found := reader.title_and_text(path)):
            return None
        title, content = found
    elif reader.serves(path):
        title, content = reader.index.titles([path])[path], reader.index.blocks_at(path)
    else:
        return None
    backlinks = _backlinks(reader, path)
    return Source(
        path=path,
        title=title,
        obsidian_url="obsidian://open?"
        + urlencode({"vault": normalise(reader.root.name), "file": path}, quote_via=quote),
        content=content,
        nodes=link_nodes(reader, path),
        backlinks=backlinks[:MAX_BACKLINKS],
        backlink_count=len(backlinks),
    )


def link_nodes(reader: ServedReader, path: str) -> dict[str, str]:
    """Return where a note's links lead, by their target as written. A withheld target is just like a missing one."""
    targets = {link.written: link.target for link in reader.index.links_from(path) if link.relation in _WRITTEN}
    served = _served(reader, set(filter(None, targets.values())))
    nodes = {written: target for written, target in targets.items() if target in served}
    tags = {written: tag_named_by(unresolved_id(written)) or "" for written in targets if written not in nodes}
    known = set(reader.index.linked(tags.values()))
    return nodes | {written: tag for written, tag in tags.items() if tag in known} | {"": path}


def _served(reader: ServedReader, paths: set[str]) -> set[str]:
    return set(reader.index.paths(paths=paths, hidden=False).values()) - reader.outside


def _backlinks(reader: ServedReader, path: str) -> list[Backlink]:
    links = [link for link in reader.index.links_to(path) if link.relation in _WRITTEN and link.source != path]
    # The last one counts: the earliest of those that stand in a sentence.
    links.sort(key=lambda link: (bool(link.context), -link.line))
    first = {link.source: link for link in links}
    titles = reader.index.labels(_served(reader, set(first)))
    return [
        Backlink(path=source, title=title, line=first[source].line, quote=first[source].context)
        for source, title in sorted(titles.items(), key=lambda pair: (pair[1].casefold(), pair[0]))
    ]


def render(source: Source, *, line: int | None, anchor: str, part: int | None) -> Reading:
    """Render the given part, or else the one that has the `anchor` or the `line`, or else the first."""
    head: list[Element | str] = []
    if isinstance(source.content, str):
        front = read_frontmatter(source.content)
        outline = outline_of(front.body, front.body_line)
        head = render_properties(front, Destinations(source.nodes))
        if front.problem:  # invalid YAML is shown as it is written
            head = [on_lines(element("pre", source.content.removesuffix(front.body)), 1, front.body_line)]
    else:
        outline = outline_of_text(source.content, has_lines=unit_of(source.path) == "L")
    if anchor.strip("#"):
        line = outline.line_of(anchor)
    part_with_line = outline.part_with(line or 0)
    at = min(part, len(outline.parts)) - 1 if part else part_with_line
    blocks = render_blocks(outline.parts[at], Destinations(source.nodes, outline.addresses))
    return Reading(
        path=source.path,
        title=source.title,
        obsidian_url=source.obsidian_url,
        blocks=blocks if at else head + blocks,
        part=at + 1,
        parts=len(outline.parts),
        is_cut=outline.is_cut,
        line=line if at == part_with_line else None,
        backlinks=source.backlinks,
        backlink_count=source.backlink_count,
    )
