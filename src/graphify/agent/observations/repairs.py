"""Keep each repair as a memory: once, when its turn ends, and counted when the same error gets the same fix again."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import partial
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from graphify.agent.jobs import mark_captured, was_captured
from graphify.agent.observations import Observation
from graphify.agent.observations.episodes import Episode, episodes_in
from graphify.agent.observations.paths import with_relative_paths
from graphify.agent.observations.screen import is_withheld
from graphify.agent.observations.summaries import Summary, summary_of
from graphify.settings import vault_settings
from graphify.support.buffer import Buffer

if TYPE_CHECKING:
    from graphify.agent.capture.noted import Noted
    from graphify.memory.memories import Memory
    from graphify.memory.reader import Reader
    from graphify.memory.writer import Writer

_IN_ANY_REPAIR = "failed passed run running after error test tests"
_SHARED_WORDS = 2
_AT_A_TURN = 200  # repairs; other writers get their turn in between
_BACKLOG = 20  # so many repairs at once get no `Related:` line
_WAITING = (
    "SELECT id, time, tool, subject, detail, failed FROM observations"
    " WHERE processed IS NULL AND session = ? AND folder = ? ORDER BY time, rowid"
)


def save_repairs(root: Path, buffer: Buffer, *, sessions: Sequence[str], folder: Path) -> bool:
    """Write the repairs of conversations in one folder that were not written before. Tell whether there were any."""
    repairs = (episode for session in sessions for episode in _unsaved(root, buffer, session=session, folder=folder))
    wrote = False
    while batch := list(islice(repairs, _AT_A_TURN)):
        from graphify.memory.writer import write

        write(root, partial(_save_all, buffer=buffer, repairs=batch), folder=folder)
        wrote = True
    return wrote


def _unsaved(root: Path, buffer: Buffer, *, session: str, folder: Path) -> list[Episode]:
    calls = []
    for key, time, tool, subject, detail, failed in buffer.execute(_WAITING, [session, str(folder)]).fetchall():
        call = Observation(key, session, time, "", tool, subject, detail, bool(failed))
        calls.append(with_relative_paths(call, str(folder)))
    repairs = [episode for episode in episodes_in(calls) if episode.is_repair and not was_saved(buffer, episode)]
    least = vault_settings(root).obsidian_importance_min if repairs else 0
    repairs = [episode for episode in repairs if summary_of(episode).importance >= least]
    # A note may have been made private since it was edited.
    return [episode for episode in repairs if not any(is_withheld(str(folder / file)) for file in _files(episode))]


def _save_all(writer: "Writer", *, buffer: Buffer, repairs: list[Episode]) -> None:
    """Indexing and the search for related notes cost more as the vault grows, so a backlog does neither for each."""
    from graphify.agent.capture.noted import record_repair

    unindexed: set[str] = set()
    for episode in repairs:
        summary = summary_of(episode)
        if summary.repair in unindexed:  # the same again, which is to be counted in that note
            writer.catch_up()
            unindexed.clear()
        if noted := _save(writer, episode, summary, with_related=len(repairs) < _BACKLOG):
            record_repair(buffer, noted, session=episode.failure.session, mended=episode.calls[-1].time)
        mark_captured(buffer, repair_id(episode))
        unindexed.add(summary.repair)
    writer.catch_up()


def repair_id(episode: Episode) -> str:
    """Return the id of a repair's memory. The worker and the nightly run arrive at the same one."""
    return "m" + blake2b(f"repair {episode.failure.id}".encode(), digest_size=5).hexdigest()


def was_saved(buffer: Buffer, episode: Episode) -> bool:
    """Tell whether the repair was written or counted, whatever became of its note."""
    return was_captured(buffer, repair_id(episode))


def find_repair(reader: "Reader", summary: Summary, project: str) -> "Memory | None":
    """Return the project's memory of the same error and fix, be it active or forgotten."""
    from graphify.memory.memories import find_memories

    found = find_memories(reader.index, reader.settings, ids=reader.index.with_value("repair", summary.repair))
    same = [memory for memory in found if memory.text_of("repair") == summary.repair and memory.project == project]
    return max(same, key=lambda memory: memory.active, default=None)


def retells_repair(reader: "Reader", lesson: str, *, session: str) -> bool:
    """Tell whether the agent's account of a cause and its fix is about a repair that the conversation has left."""
    from graphify.memory.duplicates import subject_words
    from graphify.memory.memories import find_memories
    from graphify.memory.reading import memory_text

    told = subject_words(lesson) - subject_words(_IN_ANY_REPAIR)
    found = find_memories(reader.index, reader.settings, containing=session) if session else []
    repairs = [memory for memory in found if memory.text_of("repair") and memory.text_of("conversation") == session]
    # Where an edit was the fix, only the agent can say what the cause was.
    texts = [text for text in (memory_text(reader, memory) for memory in repairs) if "after changing" not in text]
    return any(len(told & subject_words(text)) >= _SHARED_WORDS for text in texts)


def write_summary(
    writer: "Writer", summary: Summary, *, project: str, day: str, more: Mapping[str, object], with_related: bool = True
) -> str:
    """Write a summary as a memory and return its path. `more` has its `id` and the `observations` behind it."""
    from graphify.memory.neighbours import related_notes
    from graphify.memory.remember import Draft, cleaned, create_memory

    draft = Draft(summary.body, summary.type, summary.tags, summary.title, source="inferred", confidence="medium")
    draft = cleaned(writer, draft._replace(importance=summary.importance))
    properties = {**more, "created": day}
    if summary.repair:
        properties |= {"error": writer.clean(summary.error).replace("[[", "[ ["), "repair": summary.repair}
    related = related_notes(writer, draft.text, draft.tags, project) if with_related else []
    return create_memory(writer, draft, project, properties, related, f"auto/{day}")


def _files(episode: Episode) -> list[str]:
    return [change.file for change in [*episode.in_vain, *episode.remedies] if change.file]


def _save(writer: "Writer", episode: Episode, summary: Summary, *, with_related: bool) -> "Noted | None":
    """Write or count a repair, and return how to undo that."""
    from graphify.agent.capture.noted import Noted
    from graphify.memory.editing import properties_of, with_items, with_properties
    from graphify.memory.lifecycle import reinforce
    from graphify.memory.memories import count_in

    observations = [call.id for call in (episode.failure, *episode.later_calls)]
    drawn_on = [call.id for call in episode.calls]

    def count_again(note: str) -> str:
        recurred = count_in(properties_of(note).get("recurred")) + 1
        return with_items(with_properties(note, {"recurred": recurred}), "observations", drawn_on)

    if not (known := find_repair(writer, summary, writer.project)):
        more = {"id": repair_id(episode), "conversation": episode.failure.session or None, "observations": observations}
        day = date.fromtimestamp(episode.calls[-1].time).isoformat()
        write_summary(writer, summary, project=writer.project, day=day, more=more, with_related=with_related)
        return Noted(repair_id(episode), memory=repair_id(episode), created=True)
    if not known.active or episode.failure.id in known.items_of("observations"):
        return None
    before = writer.read_note(known.path)
    reinforce(writer, known, count_again)
    noted = Noted(repair_id(episode), memory=known.id)
    return noted.with_reinforcement(before=before, after=writer.read_note(known.path))
