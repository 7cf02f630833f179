"""What happens to a memory after it is written: it is reinforced, scored, archived or recorded as purged."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from hashlib import blake2b
from itertools import count
from math import ceil
from pathlib import Path
from typing import Literal

from graphify.errors import GraphifyError
from graphify.index.queries.files import IN_PLACE
from graphify.memory.editing import properties_of, with_properties
from graphify.memory.files import ReadOnlyError, TextEdit
from graphify.memory.footer import relink
from graphify.memory.memories import Memory, count_in, find_memories, find_memory, new_id
from graphify.memory.writer import Writer
from graphify.notes.paths import is_shared_only, without_md
from graphify.support import feedback
from graphify.support.folders import vault_folder
from graphify.support.paths import long_path
from graphify.support.state_files import write_state_file

_SOURCE_SCORES = {"explicit": 40, "repeated": 30, "inferred": -10}
_CONFIDENCE_SCORES = {"high": 20, "medium": 0, "low": -20}
_UNUSED_DAYS = 30
_MIN_FAILURES = 5
_SUCCESSES_PER_REINFORCEMENT = 5  # the first success counts as one too
PURGED_VERSION = 1


@dataclass(frozen=True)
class Reinforced:
    """A memory, and how often it has been reinforced."""

    id: str
    path: str
    reinforced: int


@dataclass(frozen=True)
class Forgotten:
    """A memory that was forgotten. `path` is where its note is now or, after a purge, where it was."""

    id: str
    path: str
    status: Literal["archived", "purged"]


@dataclass(frozen=True)
class ScoredMemory:
    """How useful a memory seems, and what to do with it."""

    id: str
    path: str
    score: int
    action: Literal["keep", "review", "archive"]


@dataclass(frozen=True)
class Cleanup:
    """The active memories, worst first."""

    applied: bool
    memories: list[ScoredMemory]


def forget(writer: Writer, id_or_name: str) -> Forgotten:
    """Archive the memory with this id or name."""
    if is_shared_only(id_or_name):
        raise GraphifyError(f"{id_or_name}: has no note here to archive; --purge erases it for all who share it")
    memory = find_memory(writer.index, writer.settings, id_or_name)
    return Forgotten(memory.id, archive(writer, memory, "forgotten"), "archived")


def reinforce_by_id(writer: Writer, id_or_name: str) -> Reinforced:
    """Reinforce the memory with this id or name."""
    memory = find_memory(writer.index, writer.settings, id_or_name)
    reinforced = reinforce(writer, memory)
    if not memory.active:
        feedback.warn(f"{memory.path}: is retired, and stays so")
    return reinforced


def reinforce(writer: Writer, memory: Memory, also: TextEdit = lambda text: text) -> Reinforced:
    """Raise a memory's count, applying `also` in the same edit. A hand-written note gets the properties it lacks."""
    results = []  # the edit may be retried

    def change(text: str) -> str:
        known = properties_of(text)
        defaults = {"id": new_id(), "type": memory.type, "source": memory.source, "confidence": memory.confidence}
        missing = {name: value for name, value in defaults.items() if not known.get(name)}
        times = count_in(known.get("reinforced")) + 1
        results.append(Reinforced(str(known.get("id") or defaults["id"]), memory.path, times))
        return also(with_properties(text, {**missing, "reinforced": times, "last_reinforced": writer.today}))

    writer.edit_note(memory.path, change)
    return results[-1]


def record_outcomes(writer: Writer, memory: Memory, succeeded: int, failed: int) -> None:
    """Count how many of the tool calls that a rule was shown with succeeded and failed."""
    before = {name: count_in(memory.properties.get(name)) for name in ("succeeded", "failed")}
    after = {"succeeded": before["succeeded"] + succeeded, "failed": before["failed"] + failed}
    counts = partial(with_properties, changes={name: total for name, total in after.items() if total})
    earned_before, earned = (ceil(totals["succeeded"] / _SUCCESSES_PER_REINFORCEMENT) for totals in (before, after))
    with suppress(ReadOnlyError):  # nobody asked for this, so a note that is not to be changed goes without
        if earned > earned_before:
            reinforce(writer, memory, counts)
        else:
            writer.edit_note(memory.path, counts)


def archive(writer: Writer, memory: Memory, reason: str, successor: str | None = None) -> str:
    """Move a memory to the archive and return its path. If that would change where a link leads, mark it in place."""
    folder = writer.settings.archive_folder
    if memory.path.startswith(f"{folder}/") or memory.properties.get(IN_PLACE) is True:
        return memory.path
    marks = {"archived": writer.today, "archived_because": reason}
    if not memory.text_of("type"):  # only its folder said so, and `restore` needs to know
        marks["type"] = memory.type
    paths = (f"{folder}/{'' if number == 1 else f'{number}/'}{memory.title}.md" for number in count(1))
    path = next(path for path in paths if not writer.files.exists(writer.on_disk(path)))
    if not writer.move_note(memory.path, path, successor):
        writer.edit_note(memory.path, partial(with_properties, changes={**marks, IN_PLACE: True}))
        return memory.path
    if successor:
        relink(writer, successor, {without_md(memory.path): f"[[{without_md(path)}|{memory.title}]]"}.get)
    file = long_path(writer.root / writer.on_disk(path))
    if not file.is_symlink() and file.stat().st_nlink == 1:  # a link's other end is not the note that was archived
        try:
            writer.edit_note(path, partial(with_properties, changes=marks))
        except GraphifyError as error:  # being in the folder is what counts
            feedback.warn(f"archived, but not marked so: {error}")
    return path


def cleanup(writer: Writer, *, apply: bool, everywhere: bool) -> Cleanup:
    """Score the active memories, worst first. With `apply`, archive the worst; those to review are left to a person."""
    active = [memory for memory in find_memories(writer.index, writer.settings) if memory.active]
    memories = {memory.path: memory for memory in active if everywhere or memory.project == writer.project}
    scores = [_score(memory, writer.now.date()) for memory in memories.values()]
    if apply:
        for scored in scores:
            if scored.action == "archive":
                writer.files.check_erasable(writer.on_disk(scored.path))
        for scored in feedback.track(scores, "Archiving", len(scores)):
            if scored.action == "archive":
                archive(writer, memories[scored.path], "cleanup")
    return Cleanup(apply, sorted(scores, key=lambda scored: scored.score))


def keeps_failing(memory: Memory) -> bool:
    """Tell whether a rule is shown again and again, and does not help."""
    failed, succeeded = (count_in(memory.properties.get(name)) for name in ("failed", "succeeded"))
    return failed >= _MIN_FAILURES and failed > 2 * succeeded


def _score(memory: Memory, today: date) -> ScoredMemory:
    score = _SOURCE_SCORES[memory.source] + _CONFIDENCE_SCORES[memory.confidence]
    if memory.reinforced:
        score += 50 if memory.reinforced >= 3 else 20
    elif memory.created and (today - date.fromisoformat(memory.created)).days > _UNUSED_DAYS:
        score -= 30
    if keeps_failing(memory):
        score -= 70
    if score >= 0:
        return ScoredMemory(memory.id, memory.path, score, "keep")
    return ScoredMemory(memory.id, memory.path, score, "review" if score >= -40 else "archive")


def record_purged(root: Path, memory_id: str) -> None:
    """Record a digest of a purged memory's id, so that an import does not bring it back."""
    file = _purge_record(root, memory_id)
    file.parent.mkdir(mode=0o700, exist_ok=True)
    write_state_file(file, PURGED_VERSION, {})


def was_purged(root: Path, memory_id: str) -> bool:
    """Tell whether a memory with this id was purged."""
    return _purge_record(root, memory_id).exists()


def _purge_record(root: Path, memory_id: str) -> Path:
    digest = blake2b(memory_id.encode(errors="replace"), digest_size=12).hexdigest()
    return vault_folder("state", root) / "purged" / f"{digest}.json"
