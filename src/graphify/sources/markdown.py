"""Markdown in a joined folder. Only its text is read: its links and properties mean nothing in the vault."""

from pathlib import Path

from graphify.notes.parse import parse_note
from graphify.sources.reading import Reading
from graphify.support.file_access import read_text
from graphify.support.frontmatter import is_private


def read(file: Path, blocking: bool) -> Reading:
    """Return the text without its properties, or nothing if it is private."""
    note = parse_note(read_text(file, encoding="utf-8-sig"))
    if is_private(note.properties):
        return Reading([])
    return Reading([block for block in note.blocks if block[1] != "property"])
