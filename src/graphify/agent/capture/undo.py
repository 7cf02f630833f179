"""Undo what a capture did, because the user takes it back or the agent drops it."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from graphify.agent.capture.judging import handle_of
from graphify.agent.capture.noted import Noted, erase_records, erase_repair_record, noted_by, repairs_since
from graphify.agent.jobs import Job, digest_of
from graphify.agent.rule_files.refresh import write_memories
from graphify.errors import GraphifyError
from graphify.memory.memories import Memory, find_memories
from graphify.memory.reader import Reader
from graphify.memory.restoring import restore
from graphify.memory.writer import Writer
from graphify.support import feedback
from graphify.support.buffer import Buffer


def take_back(root: Path, buffer: Buffer, job: Job, *, purge: Callable[[Path, str], object]) -> None:
    """Undo a turn's repairs, or what an earlier job captured. A memory that they created is erased with `purge`."""

    def undo(noted: Noted) -> None:
        if write_memories(root, partial(_put_back, noted), folder=job.folder):
            purge(root, noted.memory)

    if "repairs_since" in job.payload:
        for noted in repairs_since(buffer, job.session, job.payload["repairs_since"], job.time):
            undo(noted)
            erase_repair_record(buffer, noted)
        return
    earlier = job.payload["job"]
    for noted in noted_by(buffer, job.session, earlier):
        undo(noted)
    erase_records(buffer, earlier)


def _put_back(noted: Noted, writer: Writer) -> bool:
    """Undo what a capture did to older memories. Tell whether a memory of its own is there to be erased."""
    undo_reinforcement(writer, noted)
    bring_back(writer, noted.retired)
    return noted.created and bool(memory_with_id(writer, noted.memory))


def memory_with_id(reader: Reader, memory_id: str) -> Memory | None:
    """Return the memory with exactly this id or `handle_of`, be it active or not."""
    if not memory_id:
        return None
    found = find_memories(reader.index, reader.settings, containing=memory_id)
    found += find_memories(reader.index, reader.settings, paths=[memory_id, *reader.notes_called(memory_id)])
    return next((memory for memory in found if memory_id in (memory.id, handle_of(memory))), None)


def bring_back(writer: Writer, retired: Iterable[str]) -> list[str]:
    """Restore the memories with these ids, and return the ids of those that are active again."""
    restored = []
    for memory_id in retired:
        if (memory := memory_with_id(writer, memory_id)) and memory.active:
            continue
        try:
            restore(writer, memory.path if memory else memory_id)
            restored.append(memory_id)
        except GraphifyError as error:
            feedback.warn(f"{memory_id} stays retired: {error}")
        writer.catch_up()
    return restored


def undo_reinforcement(writer: Writer, noted: Noted) -> None:
    """Make an older memory's note what it was before the capture repeated it, unless it was edited since."""
    if not noted.changes or not (memory := memory_with_id(writer, noted.memory)):
        return

    def as_before(note: str) -> str:
        if digest_of(note) != noted.note_digest:
            feedback.warn(f"{memory.path}: was edited after the capture that was taken back, so it is left as it is")
            return note
        lines = note.split("\n")
        for start, end, old in reversed(noted.changes):
            lines[start:end] = old
        return "\n".join(lines)

    writer.edit_note(memory.path, as_before)
    writer.catch_up()
