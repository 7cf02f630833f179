"""Each action as one turn at the vault, with the state read before it and written after it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from graphify.errors import GraphifyError
from graphify.learnings import sharing
from graphify.learnings.decide import Decisions, decide
from graphify.learnings.learning import Found
from graphify.learnings.record import Record
from graphify.learnings.save import Report, save, scan
from graphify.learnings.state import Progress, read_state, write_state
from graphify.memory.memories import GLOBAL
from graphify.memory.writer import Writer, preview
from graphify.views.refresh import write_memories

T = TypeVar("T")


class Request(NamedTuple):
    root: Path
    project: str | None
    agent: str
    push: bool
    folder: Path | None = None  # of the project; by default the current one


class Shared(NamedTuple):
    committed: list[str]
    pushed: bool


def scan_learnings(request: Request, found: Found) -> Report:
    def work(writer: Writer) -> Report:
        return scan(Record(writer, request.agent), read_state(request.root).of(writer.project), found)

    return preview(request.root, work, request.project, request.folder)


def save_learnings(request: Request, found: Found) -> tuple[Report, Shared]:
    return _turn(request, lambda record, progress: save(record, progress, found), "Save learnings")


def decide_proposals(request: Request, ids: Sequence[str] | None, status: str) -> tuple[Decisions, Shared]:
    def work(record: Record, progress: Progress) -> Decisions:
        return decide(record, progress, ids, status)

    return _turn(request, work, f"Record {status} changes")


def _turn(request: Request, work: Callable[[Record, Progress], T], message: str) -> tuple[T, Shared]:
    def turn(writer: Writer) -> tuple[T, list[str] | None]:
        root, state, record = writer.files.root, read_state(request.root), Record(writer, request.agent)
        was_killed = state.theirs is not None
        sharing.note_their_changes(root, state)
        if writer.checkout and writer.project == writer.own_project:
            state.of(writer.project).folder = str(writer.checkout.root)
        try:
            result = work(record, state.of(writer.project))
            if was_killed and record.touched and (note := writer.project_note(writer.project)):
                record.touched.add(note)
        except GraphifyError:
            sharing.note_our_changes(root, state, writer.changed)
            write_state(root, state)
            raise
        earlier = [root / writer.on_disk(path) for path in record.touched] if was_killed else []
        sharing.note_our_changes(root, state, [*writer.changed, *earlier])
        write_state(root, state)
        if not request.push:
            return result, None
        subject = message if writer.project == GLOBAL else f"{message} for {writer.project}"
        committed = sharing.commit_ours(root, state, subject)
        write_state(root, state)
        return result, committed

    result, committed = write_memories(request.root, turn, request.project, request.folder)
    # After the turn, so that a slow network holds up no other writer.
    return result, Shared(committed or [], committed is not None and sharing.push(request.root))
