"""Remember text that the user selected in a note."""

import re

from graphify.automation.obsidian_plugin.pane import standing_of
from graphify.errors import GraphifyError
from graphify.memory.memories import GLOBAL
from graphify.memory.reader import SEVERAL, Reader, note_owners
from graphify.memory.reading import quotable_note
from graphify.notes.quotable import hidden_spans, quotable_body
from graphify.notes.spans import Span, remove_spans


def shown_part(reader: Reader, path: str, selection: str) -> str:
    """Return the selection less what is hidden where it stands, or raise. The marks that hide it may lie outside it."""
    standing = standing_of(reader.root, reader.index, path)
    if standing in ("private", "excluded"):
        raise GraphifyError(f"this note is {standing}, so nothing of it is remembered")
    written = reader.read_note(path)
    text = _outside_hidden_spans(_with_plain_line_ends(written), _with_plain_line_ends(selection))
    # A part of a secret, or of a private note's copy, has no marks to go by.
    shown = quotable_note(reader, path)
    lines = [line.strip() for line in quotable_body(text).splitlines()]
    if not text.strip() or any(line in written and line not in shown for line in lines):
        raise GraphifyError("the selection is in a comment, a private part or a secret, so it is not remembered")
    return text


def _with_plain_line_ends(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text)


def _outside_hidden_spans(note: str, selection: str) -> str:
    """Words that stand in several places are judged by the one where most of them show."""
    if selection not in note:  # it was edited meanwhile
        note = selection
    hidden = hidden_spans(note)
    places = [found.span() for found in re.finditer(re.escape(selection), note)]
    return max((remove_spans(selection, _overlaps(hidden, place)) for place in places), key=len)


def _overlaps(spans: list[Span], place: Span) -> list[Span]:
    """Return the parts of the spans that lie in the place, counted from its start."""
    first, last = place
    return [(max(start, first) - first, min(end, last) - first) for start, end in spans if start < last and end > first]


def project_of(reader: Reader, path: str) -> str:
    """Return the project that the note belongs to, or else the global one."""
    project = dict(note_owners(reader).values()).get(path, GLOBAL)
    return GLOBAL if project == SEVERAL else project
