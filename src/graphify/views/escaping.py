"""Fit a memory's text into a view, so that it stays text; and take it out again."""

import re
from collections.abc import Sequence

_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})(.*)")
# What could start or end an entry, a field, a fence or a comment. One more backslash makes each of them plain text.
_STRUCTURE = r"(?:#|-{3}|={3}|\*{3}|_{3}|(?:[-*] )?\*\*[\w ]+(?:\*\* ?:|:\*\*)|<!--|```|~~~)"
_TO_ESCAPE = re.compile(rf"^(\s*)(?=\\*{_STRUCTURE})")
_ESCAPED = re.compile(rf"^(\s*)\\(?=\\*{_STRUCTURE})")


def fenced(lines: Sequence[str]) -> list[bool]:
    """Which lines are code, with their fences. A fence that nobody closed is none, so it swallows no entry."""
    inside, at = [False] * len(lines), 0
    while at < len(lines):
        if (opened := _FENCE.match(lines[at])) and (end := _closing(lines, at, opened[1])):
            inside[at : end + 1] = [True] * (end + 1 - at)
            at = end
        at += 1
    return inside


def escaped(text: str) -> str:
    return _outside_code(text, _TO_ESCAPE, r"\1\\")


def unescaped(text: str) -> str:
    return _outside_code(text, _ESCAPED, r"\1")


def inert(line: str) -> str:
    """For a skill, in which the client fills in arguments and variables, and runs what follows a `!`."""
    line = re.sub(r"\\*\$(?=ARGUMENTS|\d)", r"\\$", line).replace("${CLAUDE_", "$\\{CLAUDE_")
    return re.sub(r"(?<=!)(?=`)|(?<=```)(?=!)", " ", line)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most].rstrip()} […]"


def _outside_code(text: str, pattern: re.Pattern[str], replacement: str) -> str:
    lines = text.split("\n")
    return "\n".join(
        line if code else pattern.sub(replacement, line) for line, code in zip(lines, fenced(lines), strict=True)
    )


def _closing(lines: Sequence[str], start: int, fence: str) -> int | None:
    past_an_entry = False
    for at in range(start + 1, len(lines)):
        past_an_entry |= lines[at].startswith("**Example**")
        if (found := _FENCE.match(lines[at])) and found[1].startswith(fence):
            if not found[2].strip():
                return at
            if past_an_entry:  # this opens a later entry's example, so ours was left open
                return None
    return None
