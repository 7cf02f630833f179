"""Point a note's links at other places, and keep the words that a reader sees.

A pattern finds all that looks like the link. The parser then says which of those are links: each is given a numbered
target, and those in code, maths or HTML do not come back from it.
"""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

from graphify.analysis.lint.findings import LinkRepair
from graphify.analysis.lint.placeholders import placeholder_spans
from graphify.notes.note import make_link
from graphify.notes.parse import parse_note
from graphify.notes.paths import without_md
from graphify.notes.quotable import comment_spans
from graphify.notes.resolve import Resolver
from graphify.notes.syntax.link import LINK, internal_destination
from graphify.notes.syntax.wikilink import WIKILINK, split_wikilink
from graphify.support.secret_filter import private_spans

_PROBE = "graphifyprobe"
_UNLINKABLE = re.compile(r"[#|^\[\]\\`$<>]|%%")  # in a file's name, these end a link or start other markup


class _Place(NamedTuple):
    """Where a link's destination stands in the text."""

    start: int
    end: int
    repair: LinkRepair
    is_wikilink: bool
    label: str = ""  # what a wiki-link shows now, and would no longer show with another destination
    in_angle_brackets: bool = False


class LinkEditor:
    """Mends links among a fixed set of files."""

    def __init__(self, files: Iterable[str]) -> None:
        self._resolver = Resolver(files)

    def mend(self, text: str, source: str, repairs: Iterable[LinkRepair]) -> tuple[str, set[tuple[int, LinkRepair]]]:
        """Return the note `source` with its links mended, and the line and the repair of each one that was."""
        places = list(_places(text, {(repair.written, repair.subpath): repair for repair in repairs}))
        destinations = {place: new for place in places if (new := self._destination(place, source))}
        if not destinations or _PROBE in text:
            return text, set()
        lines = _parsed_lines(text, list(destinations), with_labels=False)
        places = [place for place in destinations if place in lines]
        # A bare pipe would split a table's cell, and the link with it.
        outside_tables = _parsed_lines(text, places, with_labels=True)
        edits = {}
        for place in places:
            pipe = "|" if place in outside_tables else "\\|"
            edits[place] = _spelled(place, destinations[place]) + (pipe + place.label if place.label else "")
        mended = _replaced(text, edits)
        changes = {(lines[place], place.repair): destinations[place] for place in places}
        return (mended, set(changes)) if _changes_only(text, mended, changes) else (text, set())

    def _destination(self, place: _Place, source: str) -> str | None:
        """The new destination, in the style of the old one. None if no link can be written so."""
        written, subpath, path, new_subpath = place.repair
        # GitHub and site generators read a Markdown link's `#my-heading` as it is, and one without a file's extension.
        if not place.is_wikilink:
            new_subpath = subpath
            if "." not in posixpath.basename(written):
                return None
        if path is None:
            return written + new_subpath if new_subpath != subpath else None
        whole = path if written.lower().endswith(".md") else without_md(path)
        relative = posixpath.relpath(f"/{whole}", f"/{posixpath.dirname(source)}")
        choices = [posixpath.join(posixpath.dirname(written), posixpath.basename(whole))]
        if written.startswith(("./", "../")):
            choices.append(relative if relative.startswith("../") else f"./{relative}")
        elif written.startswith("/"):
            choices.append(f"/{whole}")
        elif not place.is_wikilink:
            choices.append(relative)
        for choice in [*choices, whole]:
            is_clear = "/" in choice or choice == whole or len(self._resolver.candidates(choice)) == 1
            is_address = ":" in choice and not place.is_wikilink
            if is_clear and not is_address and self._resolver.resolve(choice, source) == path:
                return None if _UNLINKABLE.search(choice) else choice + new_subpath
        return None


def _places(text: str, repairs: Mapping[tuple[str, str], LinkRepair]) -> Iterator[_Place]:
    """Yield, in order, what looks like a link that has a repair, outside comments, private spans and placeholders."""
    spans = sorted([*comment_spans(text), *private_spans(text), *placeholder_spans(text)])
    starts = [start for start, _ in spans]
    ends = [0, *accumulate((end for _, end in spans), max)]
    reached = 0
    for start, end, destination, found in sorted(_destinations(text), key=lambda place: place[:2]):
        link = make_link("", destination, 0, "")
        repair = repairs.get((link.target, link.subpath))
        is_protected = ends[bisect_left(starts, found.end())] > found.start()
        if repair is None or is_protected or start < reached:
            continue
        reached = end
        if found.re is WIKILINK:
            needs_label = not found[1] and "|" not in found[2]
            yield _Place(start, end, repair, True, label=split_wikilink(found[2])[1] if needs_label else "")
        else:
            yield _Place(start, end, repair, False, in_angle_brackets=found[3] is not None)


def _destinations(text: str) -> Iterator[tuple[int, int, str, re.Match[str]]]:
    for found in WIKILINK.finditer(text):
        destination = split_wikilink(found[2])[0]
        start = found.start(2) + found[2].index(destination)
        yield start, start + len(destination), destination, found
    for found in LINK.finditer(text):
        # A link's text may hold an image.
        for link in (found, *LINK.finditer(text, *found.span(2))):
            if destination := internal_destination(link):
                yield *link.span(3 if link[3] is not None else 4), destination, link


def _parsed_lines(text: str, places: list[_Place], *, with_labels: bool) -> dict[_Place, int]:
    """Return the line of each place that is a link. One in a heading is left out: other links name that by its text."""
    probes = {f"{_PROBE}{number}x": place for number, place in enumerate(places)}
    edits = {place: probe + ("|x" if with_labels and place.label else "") for probe, place in probes.items()}
    note = parse_note(_replaced(text, edits))
    in_headings = set(re.findall(rf"{_PROBE}\d+x", " ".join(note.anchors)))
    links = [link for link in note.links if link.target in probes and link.target not in in_headings]
    return {probes[link.target]: link.line for link in links}


def _spelled(place: _Place, destination: str) -> str:
    if place.is_wikilink:
        return destination
    special = "%" if place.in_angle_brackets else "[% ()]"
    return re.sub(special, lambda found: f"%{ord(found[0]):02X}", destination)


def _replaced(text: str, edits: Mapping[_Place, str]) -> str:
    pieces = []
    at = 0
    for place, new in edits.items():
        pieces += [text[at : place.start], new]
        at = place.end
    return "".join(pieces) + text[at:]


def _changes_only(text: str, mended: str, changes: Mapping[tuple[int, LinkRepair], str]) -> bool:
    """Whether the mended note reads as the old one but for these links. A quote in a name could end a YAML string."""
    before, after = parse_note(text), parse_note(mended)
    wanted = {(line, repair.written + repair.subpath): new for (line, repair), new in changes.items()}
    if (before.anchors, before.problem, len(before.links)) != (after.anchors, after.problem, len(after.links)):
        return False
    for old, new in zip(before.links, after.links, strict=True):
        destination = old.target + old.subpath
        if new.target + new.subpath not in (destination, wanted.get((old.line, destination))):
            return False
    return before.properties.keys() == after.properties.keys()
