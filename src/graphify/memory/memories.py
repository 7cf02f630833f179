"""What a memory is, and how to find memories in the index. A note written by hand needs none of the properties."""

import json
import os
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple, Unpack

from graphify.errors import GraphifyError
from graphify.index.database import Index
from graphify.index.narrowing import narrowed
from graphify.index.queries.files import RESEARCH as RESEARCH
from graphify.index.queries.files import Filter
from graphify.index.queries.memories import GLOBAL as GLOBAL
from graphify.index.queries.memories import RULE_TYPES as RULE_TYPES
from graphify.index.queries.memories import TYPES as TYPES
from graphify.memory.filenames import kebab
from graphify.notes.last_day import until_of
from graphify.notes.paths import title_of
from graphify.recall.copies import Copy, find_copies
from graphify.recall.expired import expired_memories
from graphify.recall.superseded import successors
from graphify.settings import VaultSettings
from graphify.support import feedback
from graphify.support.frontmatter import split_note

SOURCES = ("explicit", "repeated", "inferred")
CONFIDENCES = ("high", "medium", "low")
MAX_TAGS = 5
_FEW = 200  # memories, whose copies are found sooner one by one than by a pass over all ids

# The lines of links that end a memory's note.
FOOTER_LINE = re.compile(r"^(Tags|Project|Related): *((?:\[\[[^\]\n]+\]\][ \t,]*)*)$\n?", re.MULTILINE)
_EMPTY_SECTION = re.compile(r"(?i)^## (?:Description|Example|Problem|Solution)\s*+(?=^## |\Z)", re.MULTILINE)


class Memory(NamedTuple):
    """A memory's note, as the index knows it. Missing or invalid properties get their defaults."""

    path: str
    id: str  # the path, for a copy and for a note that has no id yet
    type: str
    project: str
    created: str | None
    tags: list[str]
    properties: dict[str, Any]  # with names in lower case
    active: bool  # not archived, superseded or expired
    copy_of: str = ""  # the original's path
    expired: bool = False  # past its `until`, and retired by nothing else

    @property
    def title(self) -> str:
        """The note's file name, without the extension."""
        return title_of(self.path)

    @property
    def source(self) -> str:
        """How it was learned: one of `SOURCES`."""
        written = self.text_of("source").lower()
        return written if written in SOURCES else "inferred"

    @property
    def confidence(self) -> str:
        """How sure it is: one of `CONFIDENCES`."""
        written = self.text_of("confidence").lower()
        return written if written in CONFIDENCES else "medium"

    @property
    def reinforced(self) -> int:
        """How often it was said again or proved useful."""
        return count_in(self.properties.get("reinforced"))

    @property
    def until(self) -> date | None:
        """The last day on which it holds, if it has one."""
        written = self.properties.get("until")
        return until_of(str(written), self.created) if written else None

    @property
    def is_only_observed(self) -> bool:
        """Whether it was made from a program's output, and reinforced by nothing but its error coming back."""
        return "observations" in self.properties and self.reinforced <= count_in(self.properties.get("recurred"))

    @property
    def is_rule(self) -> bool:
        """Whether an agent is to follow it."""
        return self.type in RULE_TYPES and not self.is_only_observed

    @property
    def importance(self) -> float:
        """How much it matters, from 0 to 1."""
        with suppress(ValueError):
            if 0 <= (value := float(self.text_of("importance"))) <= 1:
                return value
        return 0.5

    @property
    def other_wordings(self) -> list[str]:
        """The texts and triggers with which it was said again."""
        return [*self.items_of("other_wordings"), *self.items_of("other_triggers")]

    def items_of(self, name: str) -> list[str]:
        """Return a list property's items as text; none if it is missing or no list."""
        items = self.properties.get(name)
        return list(map(str, items)) if isinstance(items, list) else []

    def text_of(self, name: str) -> str:
        """Return a property such as `domain`, `feature` or `trigger` as text; "" if it is missing."""
        value = self.properties.get(name)
        return "" if value is None or isinstance(value, list | dict) else str(value).strip()


def new_id() -> str:
    """Return a random memory id. The leading letter keeps YAML from reading it as a number."""
    return "m" + os.urandom(5).hex()


@lru_cache(maxsize=1024)  # it is asked of every memory
def project_named(written: str | None) -> str:
    """Return the project that a note's `project` property means, however it is spelled."""
    return kebab(written or "") or GLOBAL


def type_of(path: str, written: str | None) -> str:
    """Return a memory's type: the written one if it is known, or else that of its folder."""
    if written in TYPES:
        return written
    return next((name for name in path.lower().split("/")[:-1] if name in TYPES), "fact")


def count_in(value: object) -> int:
    """Read a property as a count; 0 if it is none."""
    with suppress(ValueError, OverflowError):
        return max(0, int(float(str(value))))
    return 0


def text_in(note: str) -> str:
    """Return a memory's body, without its footer lines and empty sections."""
    return _EMPTY_SECTION.sub("", FOOTER_LINE.sub("", split_note(note)[1])).strip()


def find_memories(
    index: Index, settings: VaultSettings, *, memory_ids: Iterable[str] | None = None, **which: Unpack[Filter]
) -> list[Memory]:
    """Return the memories that have one of the ids and pass the filter, archived ones too."""
    rows = index.memories(settings, memory_ids=memory_ids, **which)
    if not rows:
        return []
    copies = find_copies(index, settings.archive_folder, [row.path for row in rows] if len(rows) <= _FEW else None)
    retired = index.archived_notes(settings.archive_folder) | superseded_notes(index, settings, copies)
    expired = set(expired_memories(index, settings.memory_folder).values())
    memories = []
    for path, kind, project, day, tags, stored in rows:
        properties = {name.lower(): value for name, value in json.loads(stored).items()}
        original = copies[path].original if path in copies else ""
        memory = Memory(
            path=path,
            id=path if original else str(properties.get("id") or path),
            type=type_of(path, kind),
            project=project_named(project),
            created=day,
            tags=json.loads(tags),
            properties=properties,
            active=path not in retired and path not in expired,
            copy_of=original,
            expired=path in expired and path not in retired,
        )
        memories.append(memory)
    return memories


def warn_of_copies(index: Index, settings: VaultSettings, memory: Memory | None = None) -> None:
    """Warn of the unarchived copies of one memory, or of all."""
    archived = index.archived_notes(settings.archive_folder)
    for path, copy in sorted(find_copies(index, settings.archive_folder).items()):
        if (memory is None or copy.original == memory.path) and archived.isdisjoint([path, copy.original]):
            advice = "To keep it as a memory of its own, rename and reword it"
            if path.startswith(f"{settings.memory_folder}/"):  # elsewhere it is a note that the user keeps
                feedback.warn(f"{path}: is a copy of {copy.original}. {advice}; otherwise delete it")


def memories_of(index: Index, settings: VaultSettings, project: str) -> list[Memory]:
    """Return the active memories that hold in a project: its own, and the global ones."""
    return [memory for memory in find_memories(index, settings, projects=spellings_of(index, project)) if memory.active]


def spellings_of(index: Index, project: str) -> list[str]:
    """Return each spelling of the `project` property that means this project, or none."""
    return [name for name in index.project_spellings() if project_named(name) in (project, GLOBAL)]


def find_memory(index: Index, settings: VaultSettings, wanted: str) -> Memory:
    """Find a memory by its id, or else by its note's name or path. An id means the original, and never a copy."""
    from graphify.recall.lookup import find_node  # no hook needs it

    with narrowed(index):
        found = [memory for memory in find_memories(index, settings, containing=wanted) if memory.id == wanted]
        if len(found) > 1:
            paths = " and ".join(memory.path for memory in found[:5])
            raise GraphifyError(f"{paths} have the id {wanted}; give a path")
        if not found:
            try:
                path = find_node(index, wanted)
            except GraphifyError as error:
                hint = "a private or excluded note is changed only by hand"
                raise GraphifyError(f"no memory has the id {wanted!r}, and {error} ({hint})") from error
            if not (found := find_memories(index, settings, paths=[path])):
                raise GraphifyError(f"{path}: is not a memory")
        warn_of_copies(index, settings, found[0])
    return found[0]


def by_priority(memories: list[Memory]) -> list[Memory]:
    """Sort by type; then the most reinforced, important and sure; then the project's own; then the newest."""
    order = {kind: number for number, kind in enumerate(RULE_TYPES)}
    newest_first = sorted(memories, key=lambda memory: memory.created or "", reverse=True)

    def priority(memory: Memory) -> tuple[float, ...]:
        kind = order.get(memory.type, len(order))
        doubt = CONFIDENCES.index(memory.confidence)
        return kind, -memory.reinforced, -memory.importance, doubt, memory.project == GLOBAL

    return sorted(newest_first, key=priority)


def research_notes(index: Index, settings: VaultSettings, among: Collection[str] | None = None) -> set[str]:
    """Return the paths in the research folder or of that type. Strangers wrote them, so none shapes a memory."""
    return set(index.paths(research=settings.research_folder, paths=among).values())


def superseded_notes(index: Index, settings: VaultSettings, copies: Mapping[str, Copy] | None = None) -> set[str]:
    """Return the notes that one other than research supersedes, and copies that add nothing or copy a retired note."""
    research = research_notes(index, settings, [new for _, new in index.supersessions()])
    superseded = set(successors(index, research))
    if copies is None:
        copies = find_copies(index, settings.archive_folder)
    if not copies:
        return superseded
    retired = superseded | index.archived_notes(settings.archive_folder)
    return superseded | {path for path, copy in copies.items() if copy.adds_nothing or copy.original in retired}
