"""The start of a note as Markdown, to show as an excerpt."""

import re

OPENING_CHARACTERS = 700
_SEARCHED = 4000
_GAPS = re.compile(r"\n\s*\n")


def opening_of(body: str) -> str:
    """`body` is quotable already."""
    text = _GAPS.sub("\n\n", body.lstrip()[:_SEARCHED]).strip()
    if len(text) <= OPENING_CHARACTERS:
        return text
    line_end = text.rfind("\n", OPENING_CHARACTERS // 2, OPENING_CHARACTERS)
    return text[:line_end].rstrip() + "\n\n…" if line_end > 0 else text[:OPENING_CHARACTERS].rstrip() + "…"
