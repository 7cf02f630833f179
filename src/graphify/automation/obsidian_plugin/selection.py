"""Remember text that the user selected in a note."""

from graphify.automation.obsidian_plugin.pane import standing_of
from graphify.errors import GraphifyError
from graphify.memory.memories import GLOBAL
from graphify.memory.reader import SEVERAL, Reader, note_owners
from graphify.memory.reading import quotable_note
from graphify.notes.quotable import quotable_body


def check_selection(reader: Reader, path: str, text: str) -> None:
    """Raise if the text is hidden where it stands. The marks that hide it may lie outside the selection."""
    standing = standing_of(reader.root, reader.index, path)
    if standing in ("private", "excluded"):
        raise GraphifyError(f"this note is {standing}, so nothing of it is remembered")
    written = reader.read_note(path)
    shown = quotable_note(reader, path)
    lines = [line.strip() for line in quotable_body(text).splitlines()]
    if any(line in written and line not in shown for line in lines):
        raise GraphifyError("the selection is in a comment, a private part or a secret, so it is not remembered")


def project_of(reader: Reader, path: str) -> str:
    """Return the project that the note belongs to, or else the global one."""
    project = dict(note_owners(reader).values()).get(path, GLOBAL)
    return GLOBAL if project == SEVERAL else project
