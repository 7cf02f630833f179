"""What reading a note yields. Plain values, so they cross between processes and into the index."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from graphify.notes.paths import normalise


class Link(NamedTuple):
    """One link or tag, as it was written."""

    relation: str  # links_to, embeds, property or tagged
    target: str  # without subpath or display text; empty for the note itself
    subpath: str  # `#Heading` or `#^block`
    line: int
    context: str
    property: str = ""  # the name of the property or inline field that it stands in


class Arrow(NamedTuple):
    """An arrow on a canvas, in one direction. Each end is the `target` of one of that canvas's links."""

    source: str
    target: str
    subpath: str  # of the target
    label: str
    line: int
    context: str


# A paragraph, heading, table row or piece of code, as the plain text a reader sees. It holds:
#   its first line; its kind (text, heading, code or property); the text, with a line for each line of the source;
#   and where links, tags, code and addresses start and end in it, since those mention nothing.
Block = tuple[int, str, str, list[int]]


class Note(NamedTuple):
    """A parsed note or canvas."""

    properties: dict[str, Any]
    fields: dict[str, Any]  # Dataview's inline fields
    aliases: list[str]
    links: list[Link]
    blocks: list[Block]
    anchors: list[str]  # headings, and block ids with their `^`
    problem: str = ""  # why all or part of the file could not be read
    opening: str = ""
    arrows: Sequence[Arrow] = ()


def make_link(relation: str, destination: str, line: int, context: str, property: str = "") -> Link:
    """Make a link from a destination such as `Note#Heading`."""
    target, hash_sign, subpath = normalise(destination).partition("#")
    return Link(relation, target, hash_sign + subpath, line, context, property)


def empty_note(problem: str = "") -> Note:
    """Make a note with no content, for a file that has none or cannot be read."""
    return Note(properties={}, fields={}, aliases=[], links=[], blocks=[], anchors=[], problem=problem)
