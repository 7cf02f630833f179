"""Find a note's `%% comments %%` and `<!-- HTML comments -->`. Marks in code or after a backslash start none.

This does not use the Markdown parser: a comment may start and end anywhere, across blocks, and hooks cannot wait for
the parser's import.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

_LIST_MARK = r"(?:[-*+]|\d{1,9}[.)])[ \t]"
# Each alternative starts with a fixed character, which lets `re` skip plain text quickly.
_MARK = r"%%|<!--|\\[\\`%<]|``*+|~~~++|\n[ \t]*+\n(?= {4}|\t)"
_BEFORE_FENCE = rf"(?:[ \t>]|{_LIST_MARK})*+"
# A code span ends with its paragraph, list item or table row.
_NEXT_BLOCK = rf"\n[ \t>]*+(?:\n|{_LIST_MARK}|#{{1,6}} |\||```|~~~|%%|<!--)"
_LONGEST_CODE_SPAN = 2000  # keeps the time linear where backticks have no partner
_MAX_LOOKBEHIND = 2000


@lru_cache(maxsize=1)  # the parser asks twice: for the text around the comments, and for the links in them
def comment_spans(markdown: str) -> tuple[tuple[int, int], ...]:
    """Return the start and end of each comment, including its marks."""
    return tuple(_find_comments(markdown))


def _find_comments(markdown: str) -> Iterator[tuple[int, int]]:
    if "%%" not in markdown and "<!--" not in markdown:
        return
    marks = re.compile(_MARK)
    last_html_end = markdown.rfind("-->")
    at = 0
    while mark := marks.search(markdown, at):
        if mark[0] == "%%":
            at = _end_of("%%", markdown, mark.end())
            yield mark.start(), at
        elif mark[0] == "<!--":
            is_closed = last_html_end >= mark.start() + 2
            if is_closed or not _line_before(mark).strip():
                at = _end_of("-->", markdown, mark.start() + 2)
                yield mark.start(), at
            else:  # in the middle of a line, Obsidian shows an unclosed one as text
                at = mark.end()
        elif mark[0].startswith("\n"):
            at = _end_of_indented_code(mark)
        elif mark[0].startswith("\\"):
            at = mark.end()
        else:
            at = _end_of_fence(mark) or _end_of_code_span(mark)


def _end_of(closing: str, text: str, start: int) -> int:
    found = text.find(closing, start)
    return len(text) if found < 0 else found + len(closing)


def _line_before(mark: re.Match[str]) -> str:
    return mark.string[max(0, mark.start() - _MAX_LOOKBEHIND) : mark.start()].rpartition("\n")[2]


def _end_of_fence(mark: re.Match[str]) -> int | None:
    """Find where fenced code ends: at its closing fence, or with its quote or list item. None if this opens none."""
    if len(mark[0]) < 3:
        return None
    text = mark.string
    before = _line_before(mark)
    is_span = mark[0].startswith("`") and re.compile(r"[^`\n]*+`").match(text, mark.end())
    if is_span or not re.fullmatch(_BEFORE_FENCE, before):
        return None
    ends = [rf"\n[ \t>]*+{mark[0][0]}{{{len(mark[0])},}}+[ \t]*+$"]
    if ">" in before:
        ends.append(r"\n(?![ \t]*+>)")
    elif before not in ("", " "):
        ends.append(r"\n(?=\S)")
    end = re.compile("|".join(ends), re.MULTILINE).search(text, mark.end())
    return end.end() if end else len(text)


def _end_of_code_span(mark: re.Match[str]) -> int:
    if mark[0].startswith("`"):
        ends = re.compile(f"`++|{_NEXT_BLOCK}")
        for end in ends.finditer(mark.string, mark.end(), mark.end() + _LONGEST_CODE_SPAN):
            if end[0] == mark[0]:
                return end.end()
            if end[0].startswith("\n"):
                break
    return mark.end()


def _end_of_indented_code(mark: re.Match[str]) -> int:
    """Indented lines after a blank one are code, unless they go on with a list item or a footnote."""
    above = mark.string[max(0, mark.start() - _MAX_LOOKBEHIND) : mark.start()].rstrip().rpartition("\n\n")[2]
    if re.search(rf"(?m)^(?:[ \t]|{_LIST_MARK}|\[\^)", above):
        return mark.end()
    end = re.compile(r"\n(?! {4}|\t|[ \t]*+\n)").search(mark.string, mark.end())
    return end.start() if end else len(mark.string)
