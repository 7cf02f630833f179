"""Read MDX: its prose and links as a document, and its imports as code."""

import re
import unicodedata
from pathlib import Path
from typing import Any

from graphify.notes.parse import first_text, parse_note
from graphify.notes.privacy import is_private_note
from graphify.notes.quotable import quotable, split_frontmatter
from graphify.sources import readers
from graphify.sources.mdx_syntax import split_mdx
from graphify.sources.metadata import reading_with_title
from graphify.sources.pages import links_of
from graphify.sources.reading import BadFile, Reading

_EMBEDDED = re.compile(r"(?<=;base64,)[\w+/=]++", re.ASCII)


def read(file: Path, blocking: bool) -> Reading:
    """Return the page's text without JSX and expressions, with its links and imports as facts."""
    text = _EMBEDDED.sub("", unicodedata.normalize("NFC", file.read_text(encoding="utf-8-sig")))
    if "\0" in text:
        raise BadFile("is not UTF-8 text; save it as UTF-8")
    if is_private_note(text):
        return Reading([], is_private=True)
    # First, since `<private>` would pass for a component, whose text is kept.
    front, body = split_frontmatter(quotable(text))
    parts = split_mdx("\n" * front.count("\n") + body)
    note = parse_note(front + parts.markdown[front.count("\n") :])
    links = links_of(note) + [("links_to", target, line, "") for target, line in parts.addresses]
    headings = [text for _, kind, text, _ in note.blocks if kind == "heading"]
    reading = reading_with_title(note.blocks, first_text(note.properties, "title") or "", *headings[:1])
    return reading._replace(facts={**_imports(parts.imports), "links": links}, problem=note.problem)


def _imports(script: str) -> dict[str, Any]:
    """Return the facts of the page as a module, which others can import too."""
    if not readers.is_installed("code"):
        return {}
    from graphify.sources.code.reader import read_text

    return dict(read_text("javascript", [script]).facts)
