"""Journal entries that repeat a wiki page. They may be quoted only while the page may."""

import re
from collections.abc import Callable

from graphify.notes.paths import normalise

# How `wiki`, `learnings` and `import` begin such an entry: with a link to the page, before any of its text.
_ENTRY = (
    r"(?m)^(?P<lead>- (?:Until now, |An imported page had this for |Approved [\w-]+ `[^`\n]*`, now in )?"
    r"\[\[(?P<page>[^\[\]|#\n]+)[^\[\]\n]*\]\])(?=:| said| \()"
    r"(?P<text>.*(?:\n+[ \t].*)*)"
)
_BLOCK_ID = r"(?<=\s)\^[0-9a-f]{10}\b"


def without_page_copies(journal: str, is_hidden: Callable[[str], bool]) -> str:
    """Cut each entry on a hidden page down to its link and block id. Every line keeps its number.

    `is_hidden` is given a link's target as it is written.
    """

    def shown(entry: re.Match[str]) -> str:
        block = re.search(_BLOCK_ID, entry["text"])
        if not block or not is_hidden(normalise(entry["page"].strip())):
            return entry[0]
        return f"{entry['lead']} {block[0]}" + "\n" * entry["text"].count("\n")

    return re.sub(_ENTRY, shown, journal)
