"""Take a journal or wiki file apart, and point its links at the notes that their targets become."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from graphify.importers.batch import read_text
from graphify.memory.filenames import kebab
from graphify.memory.sections import heading_in
from graphify.notes.paths import without_md
from graphify.notes.properties import read_frontmatter
from graphify.notes.resolve import Resolver
from graphify.notes.syntax.link import LINK, internal_destination
from graphify.notes.syntax.wikilink import WIKILINK, split_wikilink
from graphify.views.entries import fenced, with_prose_changed

_CODE_OR_LINK = re.compile(rf"(?<!`)(?P<ticks>`+)(?!`).*?(?<!`)(?P=ticks)(?!`)|{WIKILINK.pattern}|{LINK.pattern}")
_DEFINITION = re.compile(r"( {0,3}\[[^\]^]+\]:\s*)(\S+)")


class MarkdownFile(NamedTuple):
    """A Markdown file with its frontmatter parsed, and what was wrong with that, if anything."""

    text: str
    properties: dict[str, Any]  # with names in lower case
    body: str
    problem: str


class Outline(NamedTuple):
    """A body's title, the text before its first section, and each section's heading and text."""

    title: str
    opening: str
    sections: list[tuple[str, str]]


def read_document(file: Path) -> MarkdownFile:
    """Read a Markdown file and parse its frontmatter."""
    text = read_text(file)
    front = read_frontmatter(text)
    return MarkdownFile(
        text, {name.lower(): value for name, value in front.properties.items()}, front.body, front.problem
    )


def outline_of(body: str) -> Outline:
    """Split a body at its headings of level 1 and 2."""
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
    """Return a property as a list of texts, however it was written."""
    return [str(item) for item in (value if isinstance(value, list) else [value]) if item not in (None, "")]


class LinkRewriter:
    """Rewrites links. `notes` has each source file's vault path, and `titles` the file for each kebab-case title."""

    def __init__(self, notes: Mapping[Path, str], titles: Mapping[str, Path], root: Path) -> None:
        self._notes, self._titles, self._root = notes, titles, root
        self._resolver = Resolver(file.as_posix() for file in notes)

    def rewritten(self, text: str, file: Path) -> str:
        return with_prose_changed(text, lambda line: self._in_line(line, file))

    def _in_line(self, line: str, file: Path) -> str:
        if (defined := _DEFINITION.match(line)) and (note := self._notes.get(_beside(file, defined[2]))):
            return f"{defined[1]}<{note}>{line[defined.end() :]}"
        pipe = "\\|" if line.lstrip().startswith("|") else "|"  # in a table, a bare one would end the cell
        return _CODE_OR_LINK.sub(lambda found: self._link(found[0], file, pipe), line)

    def _link(self, written: str, file: Path, pipe: str) -> str:
        if found := WIKILINK.fullmatch(written):
            destination, shown = split_wikilink(found[2])
            target, hash_sign, subpath = destination.partition("#")
            note = target and self._named(target, file)
        elif (found := LINK.fullmatch(written)) and (destination := internal_destination(found)):
            target, hash_sign, subpath = destination.partition("#")
            shown, place = found[2], _beside(file, target)
            note = target and (self._notes.get(place) or self._notes.get(Path(f"{place}.md")))
            if target and not note and not (note := self._by_path(target, file)):
                # A file of the project is not in the vault, so a link to it would be broken.
                path = place.relative_to(self._root).as_posix() if place.is_relative_to(self._root) else target
                return f"`{path}`" if shown.strip("`") in ("", path, target) else f"{shown} (`{path}`)"
        else:
            return written
        if not note:
            return written
        shown = re.sub(r"[\[\]|`]", "", shown) or Path(note).stem
        return f"{found[1]}[[{without_md(note)}{hash_sign}{subpath}{pipe}{shown}]]"

    def _named(self, target: str, file: Path) -> str | None:
        """Return the note that a wikilink names. `[[decision:name]]` is a way to write `decisions/name.md`."""
        kind, colon, name = target.partition(":")
        folders = (kind, f"{kind}s", f"{kind}es", f"{kind[:-1]}ies") if colon else ()
        for spelling in (target, *(f"{folder}/{name.strip()}" for folder in folders), name.strip()):
            if spelling and (note := self._by_path(spelling, file)):
                return note
        titled = self._titles.get(kebab(target)) or self._titles.get(kebab(name))
        return self._notes[titled] if titled else None

    def _by_path(self, target: str, file: Path) -> str | None:
        found = self._resolver.resolve(target, file.as_posix())
        return self._notes[Path(found)] if found else None


def _beside(file: Path, target: str) -> Path:
    return Path(os.path.normpath(file.parent / target.partition("#")[0]))
