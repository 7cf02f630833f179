"""Take spans out of Markdown, and step over its code, without the parser: hooks cannot wait for that import."""

import re
from collections.abc import Iterable

Span = tuple[int, int]  # start and end

# Where code may start, and the escapes that keep a mark from counting.
CODE_MARK = r"\\[\\`%<]|``*+|~~~++|\n[ \t]*+\n(?= {4}|\t)"

_INDENT = re.compile(r"[ \t>]*")
_LIST_MARK = r"(?:[-*+]|\d{1,9}[.)])[ \t]"
_BEFORE_FENCE = rf"(?:[ \t>]|{_LIST_MARK})*+"
# A code span ends with its paragraph, list item or table row.
_NEXT_BLOCK = rf"\n[ \t>]*+(?:\n|{_LIST_MARK}|#{{1,6}} |\||```|~~~|%%|<!--)"
_LONGEST_CODE_SPAN = 2000  # keeps the time linear where backticks have no partner
_MAX_LOOKBEHIND = 2000


def remove_spans(text: str, spans: Iterable[Span]) -> str:
    """Remove spans, which may overlap. Their line ends stay, and so does the indent of the line that one ends on."""
    kept = []
    at = 0
    for start, end in sorted(spans):
        if end <= at:
            continue
        start = max(start, at)
        kept.append(text[at:start])
        line_ends = text.count("\n", start, end)
        if line_ends:
            indent = _INDENT.match(text, text.rfind("\n", start, end) + 1, end)
            kept.append("\n" * line_ends + (indent[0] if indent else ""))
        follows_space = line_ends or not text[start - 1 : start].strip()
        at = end + 1 if follows_space and text[end : end + 1] == " " else end
    return "".join(kept) + text[at:]


def end_of_code(mark: re.Match[str]) -> int:
    """Return where the code that a `CODE_MARK` opens ends, or the mark's own end if it opens none."""
    if mark[0].startswith("\n"):
        return _end_of_indented_code(mark)
    if mark[0].startswith("\\"):
        return mark.end()
    return end_of_fence(mark) or _end_of_code_span(mark)


def line_before(mark: re.Match[str]) -> str:
    """Return what stands before a mark on its line."""
    return mark.string[max(0, mark.start() - _MAX_LOOKBEHIND) : mark.start()].rpartition("\n")[2]


def end_of_fence(mark: re.Match[str]) -> int | None:
    """Find where fenced code ends: at its closing fence, or with its quote or list item. None if this opens none."""
    if len(mark[0]) < 3:
        return None
    text = mark.string
    before = line_before(mark)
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
