"""Take back what was just captured: erase a new memory, or put an old one back as it was."""

import json
import time
from collections.abc import Callable
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from typing import NamedTuple

from graphify import feedback
from graphify.buffer import Buffer
from graphify.claude.capture.heard import digest_of
from graphify.index.queries.files import IN_PLACE
from graphify.memory.frontmatter import with_properties
from graphify.memory.memories import Memory, find_memories
from graphify.memory.remember import Remembered
from graphify.memory.writer import Writer, write
from graphify.notes.paths import title_of
from graphify.views.refresh import write_memories


class Undo(NamedTuple):
    """How to take one capture back. It holds none of the captured words."""

    id: str  # of the memory
    created: bool
    digest: str  # of a reinforced note as the capture left it
    changes: list[tuple[int, int, list[str]]]  # in that note, from line to line, and the lines that stood there
    retired: str  # where the rule that it reversed was


def record_capture(
    writer: Writer, buffer: Buffer, session: str, job: int, *, stored: Remembered, before: str, retired: Memory | None
) -> None:
    """Note how to take a capture back, in place of the conversation's earlier ones.

    `before` is the text that a reinforced note had, and `retired` the rule that the capture reversed.
    """
    created = stored.status == "created"
    after = "" if created else writer.read_note(stored.path)
    old, new = before.split("\n"), after.split("\n")
    opcodes = [] if created or not before else SequenceMatcher(a=new, b=old, autojunk=False).get_opcodes()
    changes = [(start, end, old[first:last]) for kind, start, end, first, last in opcodes if kind != "equal"]
    undo = Undo(stored.id, created, digest_of(after), changes, retired.path if retired else "")
    undos = [*_recorded(buffer, session, job), undo]
    value = json.dumps({"job": job, "time": time.time(), "undos": undos})
    buffer.execute("REPLACE INTO meta VALUES (?, ?)", [f"undo {session}", value])


def take_back(
    root: Path, buffer: Buffer, folder: Path, session: str, job: int, *, purge: Callable[[Path, str], object]
) -> None:
    """Undo what that job captured, if it ever ran. `purge` erases a memory by its id."""
    for undo in reversed(_recorded(buffer, session, job)):
        if undo.created and write(root, partial(_find, undo.id), folder=folder):
            purge(root, undo.id)
        write_memories(root, partial(_put_back, undo), folder=folder)
    buffer.execute("DELETE FROM meta WHERE key = ? AND json_extract(value, '$.job') = ?", [f"undo {session}", job])
    buffer.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _find(memory_id: str, writer: Writer) -> Memory | None:
    return next((one for one in find_memories(writer.index, writer.settings) if one.id == memory_id), None)


def _put_back(undo: Undo, writer: Writer) -> None:
    """Undo what the capture did to memories that were there before it."""
    if not undo.created and (memory := _find(undo.id, writer)):
        writer.edit_note(memory.path, lambda note: _as_before(note, undo, memory.path))
        writer.catch_up()
    if undo.retired:
        archived = (one for one in find_memories(writer.index, writer.settings) if one.properties.get("archived"))
        if old := next((one for one in archived if one.title == title_of(undo.retired)), None):
            _restore(writer, old.path, undo.retired)


def _restore(writer: Writer, archived: str, path: str) -> None:
    """Make an archived memory active again, at the path that it had."""
    if archived == path or writer.move_note(archived, path):
        marks = dict.fromkeys(("archived", "archived_because", IN_PLACE))
        writer.edit_note(path, lambda note: with_properties(note, marks))
    else:
        feedback.warn(f"{archived}: could not be moved back to {path}, so it stays archived")


def _as_before(note: str, undo: Undo, path: str) -> str:
    if digest_of(note) != undo.digest:
        feedback.warn(f"{path}: was edited after the capture that you took back, so it is left as it is")
        return note
    lines = note.split("\n")
    for start, end, old in reversed(undo.changes):
        lines[start:end] = old
    return "\n".join(lines)


def _recorded(buffer: Buffer, session: str, job: int) -> list[Undo]:
    row = buffer.execute("SELECT value FROM meta WHERE key = ?", [f"undo {session}"]).fetchone()
    record = json.loads(row[0]) if row else {}
    return [Undo(*one) for one in record["undos"]] if record.get("job") == job else []
