"""List all that is in doubt among a vault's memories, and settle it."""

from collections.abc import Container
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.memory.doubts import newest_first, unsettled_pairs
from graphify.memory.editing import with_items
from graphify.memory.gone import KNOWN_GONE, GoneName, find_gone, may_name_removed
from graphify.memory.lifecycle import archive
from graphify.memory.memories import GLOBAL, Memory, find_memories, find_memory
from graphify.memory.reader import Reader
from graphify.memory.reading import memory_text
from graphify.memory.restoring import keep_both
from graphify.memory.rules import Rule, UnsettledPair, as_rule
from graphify.memory.stored_clashes import oldest_first, stored_clashes
from graphify.memory.writer import Writer
from graphify.support.project_bindings import read_bindings
from graphify.support.removals import Git

_KEEP = ("newer", "older", "both")
_MAX_TEXT = 400  # characters


@dataclass(frozen=True)
class Outdated:
    """A memory that names files or symbols which are gone."""

    memory: Rule
    gone: list[GoneName]


@dataclass(frozen=True)
class Doubts:
    """What someone should look at, newest first."""

    pairs: list[UnsettledPair]
    outdated: list[Outdated]

    def markdown(self) -> str:
        """Return both as lists, each with how to settle it."""
        lines = []
        if self.pairs:
            advice = "`graphify settle ID ID --keep newer` (or `older`, or `both`) settles one."
            lines += ["## Unsettled pairs", *(pair.markdown() for pair in self.pairs), advice, ""]
        if self.outdated:
            items = [f"- {each.memory.line()}\n  {'; '.join(map(str, each.gone))}" for each in self.outdated]
            advice = "Edit the note, or run `graphify forget ID`; `graphify settle ID` keeps it as it is."
            lines += ["## About what is gone", *items, advice]
        return "\n".join(lines).strip()


@dataclass(frozen=True)
class Settled:
    """The ids of the memories that hold, and of the one that was retired, if any."""

    kept: list[str]
    retired: str | None


def find_doubts(reader: Reader, withheld: Container[str] = ()) -> Doubts:
    """Return the doubts of all projects, but none about the notes in `withheld`."""
    active = [
        each for each in find_memories(reader.index, reader.settings) if each.active and each.path not in withheld
    ]
    active.sort(key=lambda memory: memory.created or "", reverse=True)
    shown = partial(as_rule, reader, longest=_MAX_TEXT)
    pairs = newest_first([*unsettled_pairs(reader), *stored_clashes(reader, active)])
    gone = _gone_from_projects(reader, active)
    return Doubts(
        pairs=[UnsettledPair(*map(shown, pair)) for pair in pairs if not any(each.path in withheld for each in pair)],
        outdated=[Outdated(shown(memory), gone[memory.path]) for memory in active if memory.path in gone],
    )


def settle(writer: Writer, one: str, other: str | None, keep: str | None) -> Settled:
    """Settle a pair of memories, or the doubt about one that names what is gone. Each is given by its id or name."""
    if keep not in (_KEEP if other else [None]):
        raise ValueError("a pair takes two memories, and keep must be newer, older or both")
    if not other:
        return _settle_outdated(writer, _active(writer, one))
    return _settle_pair(writer, _active(writer, one), _active(writer, other), keep)


def _settle_pair(writer: Writer, first: Memory, second: Memory, keep: str | None) -> Settled:
    """Keep both memories for good, or archive one in favour of the other."""
    if first.path == second.path:
        raise GraphifyError(f"{first.path}: is given twice; name two memories")
    recorded = (pair for pair in unsettled_pairs(writer) if {each.path for each in pair} == {first.path, second.path})
    newer, older = next(recorded, None) or oldest_first(writer, [first, second])[::-1]
    if keep == "both":
        keep_both(writer, newer.path, older.path)
        return Settled([newer.id, older.id], None)
    kept, retired = (newer, older) if keep == "newer" else (older, newer)
    writer.check_writable(kept.path, retired.path)
    if kept.until or kept.project not in (retired.project, GLOBAL):
        archive(writer, retired, "settled")  # a successor would have to hold wherever, and as long as, this did
    else:
        writer.edit_note(kept.path, partial(with_items, name="supersedes", items=[writer.link(retired.path)]))
        archive(writer, retired, "superseded", kept.path)
    return Settled([kept.id], retired.id)


def _settle_outdated(writer: Writer, memory: Memory) -> Settled:
    """Record that a memory holds although what it names is gone, so that it is not flagged for that again."""
    if not (gone := _gone_from_projects(writer, [memory]).get(memory.path)):
        raise GraphifyError(f"{memory.path}: names nothing that is gone; to settle a pair, name both memories")
    writer.edit_note(memory.path, partial(with_items, name=KNOWN_GONE, items=[each.name for each in gone]))
    return Settled([memory.id], None)


def _active(reader: Reader, id_or_name: str) -> Memory:
    memory = find_memory(reader.index, reader.settings, id_or_name)
    if not memory.active:
        raise GraphifyError(f"{memory.path}: is retired already; `graphify restore {memory.id}` brings it back")
    return memory


def _gone_from_projects(reader: Reader, memories: list[Memory]) -> dict[str, list[GoneName]]:
    """Look in each project's checkout: the one that we are in, or else one that `setup` bound to this vault."""
    bound = [Path(folder) for folder, vault in read_bindings().items() if folder and Path(vault) == reader.root]
    found: dict[str, list[GoneName]] = {}
    seen = set()
    for there in (reader, *(Reader(reader.root, reader.index, folder) for folder in bound if folder.is_dir())):
        if there.checkout and there.checkout.identity.git and there.own_project not in seen:
            seen.add(there.own_project)
            git = Git(there.checkout.root)
            suspects = may_name_removed(there, git, [each for each in memories if each.project == there.own_project])
            found |= find_gone(there, git, ((memory, memory_text(reader, memory)) for memory in suspects))
    return found
