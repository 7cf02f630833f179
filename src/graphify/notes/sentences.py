"""Cut plain text into sentences, to quote as the reason for an edge or a hit."""

import re
from bisect import bisect_right

LINK_LINES = ("Tags: ", "Project: ", "Related: ")  # they end a memory, and say as little as a property
MAX_QUOTE = 240

_BREAK = re.compile(
    r"""
      (?<=[.!?]) (?<!\b[A-Z]\.) (?<!\b[DMS][rst]\.) (?<!\be\.g\.) (?<!\bi\.e\.) (?<!\bvs\.) ["”’)]* \s++ (?![a-z])
    | (?<=[。！？]) \s*
    | (?<![^\n]{59}[^\n\s.:]) \n (?![a-z])  # unless the line was only wrapped
    | \n (?=[\w*][\w */-]{0,99}+::\s)  # an inline field
    """,
    re.VERBOSE,
)
_TASK_MARK = re.compile(r"\[([xX]|\W)\] ")  # `[1]` and `[a]` start a reference
_BOXES = {"x": "☑", "X": "☑", "-": "☒"}
_MAY_BREAK = re.compile(r"[.!?。！？\n](?:(?<![.!?])|[\"”’)]*\s)")


def sentence_starts(text: str) -> list[int]:
    """Return the offset at which each sentence starts."""
    starts = [0]
    # The cheap pattern finds the few places where the costly one is worth trying.
    for place in _MAY_BREAK.finditer(text):
        found = _BREAK.match(text, place.start() if place[0] == "\n" else place.start() + 1)
        if found and starts[-1] < found.end() < len(text):
            starts.append(found.end())
    return starts


def with_box(text: str) -> str:
    """Show the mark that starts a task as a box: ticked if it is done, crossed if it is cancelled, and else empty."""
    found = _TASK_MARK.match(text)
    return f"{_BOXES.get(found[1], '☐')} {text[found.end() :]}" if found else text


def quote(text: str, starts: list[int], at: int) -> str:
    """Return the sentence around offset `at`, on one line and cut to a readable length."""
    number = bisect_right(starts, at)
    start = starts[number - 1]
    end = starts[number] if number < len(starts) else len(text)
    left = max(start, min(at - MAX_QUOTE // 2, end - MAX_QUOTE))
    right = min(end, left + MAX_QUOTE)
    sentence = " ".join(text[left:right].split())
    return ("…" if left > start else "") + (sentence if left else with_box(sentence)) + ("…" if right < end else "")
