"""Fit a memory's text into a view, so that it stays text; and take it out again."""

import re
from collections.abc import Callable, Sequence

_FENCE = re.compile(r"\s*(`{3,}+(?=[^`]*$)|~{3,})(.*)")
# What could start or end an entry, a field, a fence or a comment. One more backslash makes each of them plain text.
_STRUCTURE = r"(?:#|-{3}|={3}|\*{3}|_{3}|(?:[-*] )?\*\*[\w ]+(?:\*\* ?:|:\*\*)|<!--|```|~~~)"
_TO_ESCAPE = re.compile(rf"^(\s*)(?=\\*{_STRUCTURE})")
_ESCAPED = re.compile(rf"^(\s*)\\(?=\\*{_STRUCTURE})")


def fenced(lines: Sequence[str]) -> list[bool]:
    """Which lines are code, with their fences. A fence that nobody closed is none, so it swallows no entry."""
    inside, at = [False] * len(lines), 0
    open_until: dict[str, int] = {}  # by fence: how far a search for its end has failed, which need not be repeated
    while at < len(lines):
        if (opened := _FENCE.match(lines[at])) and at >= open_until.get(opened[1], 0):
            end, is_closed = _end_of(lines, at, opened[1])
            if is_closed:
                inside[at : end + 1] = [True] * (end + 1 - at)
                at = end
            else:
                open_until[opened[1]] = end
        at += 1
    return inside


def with_prose_changed(text: str, change: Callable[[str], str]) -> str:
    """`change` is given each line that is not code."""
    lines = text.split("\n")
    return "\n".join(line if code else change(line) for line, code in zip(lines, fenced(lines), strict=True))


def escaped(text: str) -> str:
    return with_prose_changed(text, lambda line: _TO_ESCAPE.sub(r"\1\\", line))


def unescaped(text: str) -> str:
    return with_prose_changed(text, lambda line: _ESCAPED.sub(r"\1", line))


def for_skill(line: str) -> str:
    """In a skill, the client fills in arguments and variables, and runs what follows a `!`."""
    line = re.sub(r"(?<!\\)\\*+\$(?=ARGUMENTS|\d)", r"\\$", line).replace("${CLAUDE_", "$\\{CLAUDE_")
    return re.sub(r"(?<=!)(?=`)|(?<=```)(?=!)", " ", line)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most].rstrip()} […]"


def _end_of(lines: Sequence[str], start: int, fence: str) -> tuple[int, bool]:
    """The line at which the search stopped, and whether that closes the fence."""
    past_an_entry = False
    for at in range(start + 1, len(lines)):
        past_an_entry |= lines[at].startswith("**Example**")
        if (found := _FENCE.match(lines[at])) and found[1].startswith(fence):
            if not found[2].strip():
                return at, True
            if past_an_entry:  # this opens a later entry's example, so ours was left open
                return at, False
    return len(lines), False
