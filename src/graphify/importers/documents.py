"""A journal or wiki file, taken apart at its headings."""

from pathlib import Path
from typing import Any, NamedTuple

from graphify.importers.batch import read_text
from graphify.memory.sections import heading_in
from graphify.notes.properties import read_frontmatter
from graphify.views.escaping import fenced


class Document(NamedTuple):
    text: str
    properties: dict[str, Any]  # with names in lower case
    body: str
    problem: str


class Outline(NamedTuple):
    title: str
    opening: str
    sections: list[tuple[str, str]]


def read_document(file: Path) -> Document:
    text = read_text(file)
    front = read_frontmatter(text)
    return Document(text, {name.lower(): value for name, value in front.properties.items()}, front.body, front.problem)


def outline_of(body: str) -> Outline:
    lines = body.strip("\n").split("\n")
    title = ""
    parts: list[tuple[str, list[str]]] = [("", [])]
    for line, code in zip(lines, fenced(lines), strict=True):
        level, heading = (0, "") if code else heading_in(line)
        if level not in (1, 2) or not heading:
            parts[-1][1].append(line)
        elif level == 1 and not title and len(parts) == 1:
            title = heading
        else:
            parts.append((heading, []))
    (_, opening), *sections = [(name, "\n".join(content).strip("\n").rstrip()) for name, content in parts]
    return Outline(title, opening, sections)


def texts_in(value: object) -> list[str]:
    """A property as a list, however it was written."""
    return [str(item) for item in (value if isinstance(value, list) else [value]) if item not in (None, "")]
