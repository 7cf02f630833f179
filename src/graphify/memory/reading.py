"""Read notes other than the one being changed. One that cannot be read stops nothing."""

import re
from datetime import datetime

from graphify import feedback
from graphify.errors import GraphifyError
from graphify.index.hidden_links import hidden_links_in
from graphify.memory.duplicates import stems
from graphify.memory.memories import Memory, text_in
from graphify.memory.reader import Reader
from graphify.notes.frontmatter import split_note
from graphify.notes.page_copies import without_page_copies
from graphify.notes.private import is_private
from graphify.notes.quotable import quotable, quotable_body, split_frontmatter

_SECTIONS = {"## Description", "## Example", "## Problem", "## Solution"}


def readable(reader: Reader, path: str) -> str:
    """A note's text as it is written, or a warning and nothing. To show any of it, use `quotable_note`."""
    try:
        return reader.read_note(path)
    except GraphifyError as error:
        feedback.warn(str(error))
        return ""


def quotable_note(reader: Reader, path: str) -> str:
    """What may be shown of a note, with every line under its own number. Never write this back."""
    return quotable(without_page_copies(readable(reader, path), hidden_links_in(reader.index, path).__contains__))


def said_in(reader: Reader, memory: Memory) -> str:
    """What a memory says, without the lines that the user's template gives to every note, or a repeated title."""
    front, body = split_frontmatter(readable(reader, memory.path))
    if _has_turned_private(reader, memory.path, front):
        return ""
    text = text_in(quotable_body(body))
    first, _, rest = text.partition("\n")
    if first == f"# {memory.title}" and rest and stems(first) <= stems(rest):
        text = rest.strip()
    if "\n" not in text:
        return text
    from graphify.memory.templates import filled, find_template  # slow to import, and most memories are one line

    template = split_note(quotable(find_template(reader.files, reader.settings, memory.type, "memory")[1]))[1]
    day = datetime.fromisoformat(memory.created) if memory.created else reader.now
    given = set(filled(template, "{{title}}", day).split("\n")) - _SECTIONS - {""}
    return "\n".join(line for line in text.split("\n") if line not in given).strip() or text


def _has_turned_private(reader: Reader, path: str, frontmatter: str) -> bool:
    """Whether a note was made private since it was indexed. A hook does not wait for the index to catch up."""
    if "private" not in frontmatter.lower():
        return False
    from graphify.notes.properties import read_frontmatter  # YAML is slow to import

    return reader.index.has_file(path, hidden=False) and is_private(read_frontmatter(frontmatter).properties)


def one_line(text: str, longest: int | None = None) -> str:
    """Wiki-links become the text that they show, and headings become labels."""
    text = re.sub(r"\[\[(?:[^\[\]|\n]*\|)?([^\[\]\n]*)\]\]", r"\1", text)
    line = " ".join(re.sub(r"(?m)^#{1,6} +(.+)$", r"\1:", text).split())
    return line if longest is None or len(line) <= longest else line[: longest - 1].rstrip() + "…"
