"""Write what was captured to the vault. Most turns have nothing, and load no writer."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from graphify.buffer import Buffer
from graphify.claude.capture.conversation import Entry, began, last_entries, text_in
from graphify.claude.capture.heard import note_heard, was_heard
from graphify.claude.capture.lessons import lesson_in
from graphify.claude.capture.progress import progress_in
from graphify.claude.capture.prompts import Capture, captures_in
from graphify.observations.paths import without_local_paths
from graphify.secret_filter import redact

if TYPE_CHECKING:
    from graphify.memory.writer import Writer

_CHECKPOINT_ENTRIES = 400


class Prompt(NamedTuple):
    """The prompt that something was heard in."""

    id: str
    session: str
    job: int


def save_prompt(root: Path, buffer: Buffer, folder: Path, heard: list[dict[str, Any]], prompt: Prompt) -> None:
    """A prompt counts once, though a second copy of the hook left it too, or a worker was killed after saving it."""
    for one in heard:
        if not was_heard(buffer, f"{prompt.id} {one['text']}"):
            _save(root, buffer, folder, Capture(**one), prompt)


def save_scan(root: Path, buffer: Buffer, folder: Path, transcript: str, size: int, entries: int, most: int) -> bool:
    """The newest first. Reading the same words again is no repetition, so a scan never reinforces."""
    saved = 0
    for entry in reversed(last_entries(Path(transcript), size, entries)):
        for heard in _captures_in(entry):
            if saved < most and not was_heard(buffer, heard.text):
                saved += _save(root, buffer, folder, heard)
    return bool(saved)


def save_progress(root: Path, folder: Path, transcript: str, size: int) -> bool:
    entries = [_filtered(entry) for entry in last_entries(Path(transcript), size, _CHECKPOINT_ENTRIES)]
    progress, since = progress_in(entries, str(folder)), began(Path(transcript))
    unfinished = progress.remaining or progress.blockers
    if not unfinished and not progress.files:
        return False
    from graphify.memory.checkpoint import close_checkpoint, load_checkpoint, save_checkpoint
    from graphify.memory.writer import write

    def save(writer: "Writer") -> bool:
        old = load_checkpoint(writer)
        if old and old.manual and (since is None or old.saved >= since.replace(microsecond=0)):
            return False
        if unfinished:
            completed, remaining, blockers = (
                _picked_up(writer, _as_list(items), folder)
                for items in (progress.completed, progress.remaining, progress.blockers)
            )
            save_checkpoint(writer, completed, remaining, blockers, manual=False)
        elif old and not old.manual and any(file in old.completed + old.remaining for file in progress.files):
            close_checkpoint(writer)  # that work was taken up again, and finished
        return bool(writer.changed)

    return write(root, save, folder=folder)


def save_outcomes(root: Path, buffer: Buffer) -> bool:
    """Of the tool calls that rules were shown with. A kill may lose a count, but never doubles one."""
    waiting = "outcome IS NOT NULL AND NOT counted"
    if not buffer.execute(f"SELECT 1 FROM injections WHERE {waiting}").fetchone():
        return False
    from graphify.memory.lifecycle import record_outcomes
    from graphify.memory.memories import find_memories
    from graphify.memory.writer import write

    def save(writer: "Writer") -> None:
        rows = buffer.execute(f"UPDATE injections SET counted = 1 WHERE {waiting} RETURNING memory, outcome").fetchall()
        for wanted in {memory for memory, _ in rows}:
            by_path = find_memories(writer.index, writer.settings, paths=[wanted])
            for memory in by_path or find_memories(writer.index, writer.settings, containing=wanted):
                if wanted in (memory.id, memory.path) and memory.active:
                    record_outcomes(writer, memory, rows.count((wanted, "succeeded")), rows.count((wanted, "failed")))

    write(root, save, folder=root)
    return True


def _as_list(items: list[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _picked_up(writer: "Writer", text: str, folder: Path) -> str:
    """Text that nobody asked to keep, without contact details and this machine's paths."""
    return writer.clean(without_local_paths(text, str(folder)), passive=True)


def _captures_in(entry: Entry) -> list[Capture]:
    text = redact(entry.text, contacts=False)[0]
    if entry.role == "user":
        return captures_in(text)
    return [Capture("failure", lesson, "", False)] if (lesson := lesson_in(text)) else []


def _save(root: Path, buffer: Buffer, folder: Path, heard: Capture, prompt: Prompt | None = None) -> bool:
    """`prompt` is given if the user has just said it. Only then does it reinforce or reverse a rule."""
    from graphify.claude.capture.refine import refined
    from graphify.claude.capture.reversal import reverses
    from graphify.claude.capture.undo import record_capture
    from graphify.memory.memories import GLOBAL
    from graphify.memory.neighbours import surroundings
    from graphify.memory.reading import said_in
    from graphify.memory.remember import Draft, remember
    from graphify.views.refresh import write_memories

    asked = heard.label == "remember"
    kind, source = (None, "explicit") if asked else (heard.label, "inferred")
    confidence = "medium" if heard.label == "failure" else "high"
    refinement = refined(Draft(heard.text, kind, source=source, confidence=confidence, trigger=heard.trigger))

    def save(writer: "Writer") -> bool:
        if not (draft := refinement):
            return False
        if not prompt and not asked:
            text, trigger = (_picked_up(writer, one, folder) for one in (draft.text, draft.trigger))
            draft = draft._replace(text=text, trigger=trigger)
        nearby = surroundings(writer, writer.clean(draft.text), writer.project)
        if not prompt:  # what a scan finds may be older than the memories
            return not nearby.duplicate and bool(remember(writer, draft))
        # The user's last word holds.
        rules = [one for one in nearby.conflicts if one.project == writer.project]
        old = next((one for one in rules if reverses(draft.text, said_in(writer, one))), None)
        before = writer.read_note(nearby.duplicate.path) if nearby.duplicate else ""
        stored = remember(writer, draft, old.path if old else None)
        # At once, since bringing the views up to date takes long enough to be killed in.
        note_heard(buffer, f"{prompt.id} {heard.text}")
        record_capture(writer, buffer, prompt.session, prompt.job, stored=stored, before=before, retired=old)
        return True

    saved = write_memories(root, save, GLOBAL if heard.everywhere else None, folder)
    note_heard(buffer, heard.text)
    return saved


def _filtered(entry: Entry) -> Entry:
    """Before anything is cut short, since half a secret may not be known for one."""
    results = [
        one | {"content": redact(text_in(one.get("content")), contacts=False)[0]} if one.get("is_error") else one
        for one in entry.results
    ]
    return entry._replace(text=redact(entry.text, contacts=False)[0], results=results)
