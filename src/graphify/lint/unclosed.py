"""A `%%` or a `<private>` that is never closed, and so hides the rest of its note."""

import re
from collections.abc import Iterator
from pathlib import Path

from graphify.index.database import Index
from graphify.lint.finding import Finding
from graphify.notes.comments import comment_spans
from graphify.secret_filter import private_spans

_APPENDED = "\n."  # only a span that is not closed takes this in


def unclosed_marks(root: Path, index: Index) -> Iterator[Finding]:
    for path in index.openings(kind="note", parsed=True):
        try:
            text = (root / path).read_text(encoding="utf-8-sig", errors="replace") + _APPENDED
        except OSError:
            continue
        for start, end in [*comment_spans(text)[-1:], *private_spans(text)[-1:]]:
            mark = re.compile("(?i)%%|<!--|<private").match(text, start)
            if mark and end == len(text):
                name = "<private>" if mark[0].lower() == "<private" else mark[0]
                message = f"`{name}` is never closed, so it hides the rest of the note; close it or put it in backticks"
                yield Finding(path, text.count("\n", 0, start) + 1, "unclosed-mark", message)
