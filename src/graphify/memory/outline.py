"""Find where text can be added to a note of the user's, so that it shows and changes the meaning of nothing else."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from graphify.memory.editing import fenced_lines, heading_in
from graphify.memory.templater import command_spans
from graphify.notes.quotable import comment_spans
from graphify.support.frontmatter import split_note
from graphify.support.secret_filter import private_spans

_COVERED = "\0"
_RAW_HTML = re.compile(r"(?ims)^ {0,3}<(pre|script|style|textarea)\b.*?(?:</\1>|\Z)")
# Kanban and Excalidraw keep their data last in the file.
_PLUGIN_DATA = re.compile(r"(?m)^(?:%% kanban:settings|(?:%%\n)?#{1,2} Excalidraw Data$|%%\n#{1,2} Drawing$)")
_LIST_ITEM = re.compile(r"(?:[-*+]|\d{1,9}[.)])(?:[ \t]|$)")
_HTML_START = re.compile(r"\s*+<[A-Za-z/!?]")  # and not the arrows of `<< [[yesterday]]`
# What templates put at the foot of a note: a field, a line of tags, or nothing but links and tags.
_FOOTER_LINE = re.compile(r"(?i)[\w *]{1,40}::.*|\W*+tags\W*:.*|(?![-*+] )(?:\[\[[^\[\]]*+\]\]|#[^\s#]++|\W)*+")
_DIVIDER = re.compile(r" {0,3}(?:-{3,}|\*{3,}|_{3,})\s*")


class Heading(NamedTuple):
    """A heading that a reader sees."""

    level: int
    title: str
    start: int
    end: int  # of its line, before the line feed


class Outline:
    """A note's headings, and the part of it from `start` to `end` in which text can be added.

    `shown` is the note with code, comments, private spans and Templater's commands blanked out. Offsets are the same.
    """

    def __init__(self, note: str) -> None:
        self.note = note
        body_start = len(split_note(note)[0])
        # Whatever is still open at the end, such as a code block, covers these extra lines too.
        covered = _with_covered(f"{note}\n\n.", body_start)
        self.shown = covered[: len(note)]
        limits = [len(note)]
        if covered.endswith(_COVERED):
            limits.append(len(covered.rstrip(_COVERED)))
        if data := _PLUGIN_DATA.search(note, body_start):
            limits.append(data.start())
        limit = min(limits)
        self.end = limit if limit == len(note) else max(self.shown.rfind("\n", 0, limit) + 1, body_start)
        # Text between two of Templater's scripts may be dropped or repeated when they run.
        scripts = [end for start, end in command_spans(note) if note[start + 2 : end].lstrip("-_ ").startswith("*")]
        self.start = min(max([body_start, *scripts]), self.end)
        self.headings = self._headings()

    def _headings(self) -> list[Heading]:
        found = []
        for line in re.compile(r"(?m)^ {0,1}#.*").finditer(self.shown, self.start, self.end):
            level, title = heading_in(line[0].replace(_COVERED, " "))
            if level:
                found.append(Heading(level, title, line.start(), line.end()))
        return found

    def end_of_text_under(self, heading: Heading) -> int:
        """Return where a heading's own text ends: before the next heading, or a dividing line and footer above that."""
        end = next((other.start for other in self.headings if other.start > heading.start), self.end)
        lines = self.shown[heading.end : end].split("\n")
        while lines and not _DIVIDER.fullmatch(lines[-1]) and _FOOTER_LINE.fullmatch(lines[-1]):
            lines.pop()
        if len(lines) < 2 or not _DIVIDER.fullmatch(lines.pop()):
            return end
        # Right under a paragraph, dashes make it a heading.
        is_divider = not lines[-1].strip() or _LIST_ITEM.match(lines[-1])
        return heading.end + len("\n".join(lines)) + 1 if is_divider else end

    def with_block(self, block: str, before: int) -> str:
        """Add a block after the last text before an offset, which is the start of a line or the note's end."""
        at = self._end_of_last_line(before)
        above, below = self.note[:at], self.note[at:]
        last_line = self.shown[:at].rpartition("\n")[2]
        if block.startswith("- ") and last_line in ("-", "- ") and self._is_in_list(at):
            above = above[: at - len(last_line)]  # the empty bullet that a template leaves to be filled
        elif block.startswith("- ") and self._is_in_list(at):
            above += "\n"
        elif above:
            above += "\n" if above.endswith("\n") else "\n\n"
        if not re.match(r"\n[ \t]*(?:\n|\Z)", below):
            block += "\n" if below[:1] in ("", "\n") else "\n\n"
        return above + block + below

    def _end_of_last_line(self, before: int) -> int:
        """Spaces at the end of a line stay on it."""
        text_end = len(self.shown[:before].rstrip())
        if not text_end:
            return 0
        line_end = self.shown.find("\n", text_end)
        return len(self.shown) if line_end < 0 else line_end

    def _is_in_list(self, at: int) -> bool:
        """Tell whether the line that ends here is a list item, or is indented under one."""
        body = split_note(self.shown[:at])[1]
        unindented = next((line for line in reversed(body.split("\n")) if line[:1].strip()), "")
        is_in_html = _HTML_START.match(body.rpartition("\n\n")[2])
        return bool(_LIST_ITEM.match(unindented)) and not is_in_html


def _with_covered(note: str, body_start: int) -> str:
    """Blank out all in which a heading is none, line feeds included, so that nothing is added inside it."""
    body = note[body_start:]
    hidden = [(start + body_start, end + body_start) for start, end in comment_spans(body)]
    hidden += [(max(start, body_start), end) for start, end in private_spans(note) if end > body_start]
    hidden += [(max(start, body_start), end) for start, end in command_spans(note) if end > body_start]
    note = _blanked(note, hidden)
    code = [(at, at + len(line)) for at, line, fence in fenced_lines(note, body_start) if fence]
    note = _blanked(note, _joined(code))
    return _blanked(note, [found.span() for found in _RAW_HTML.finditer(note, body_start)])


def _joined(lines: list[tuple[int, int]]) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for start, end in lines:
        spans.append((spans.pop()[0], end) if spans and spans[-1][1] + 1 == start else (start, end))
    return spans


def _blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces = []
    at = 0
    for start, end in sorted(spans):
        if end > at:
            start = max(start, at)
            pieces += [text[at:start], _COVERED * (end - start)]
            at = end
    return "".join(pieces) + text[at:]
