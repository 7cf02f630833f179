"""What a memory is, and how to find memories in the index. A note written by hand needs none of the properties."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from graphify import feedback
from graphify.errors import GraphifyError
from graphify.index.archived import archived_notes
from graphify.index.database import EACH, Index, each
from graphify.index.narrowing import narrowed
from graphify.memory.filenames import kebab
from graphify.memory.research import is_research, superseded_notes
from graphify.notes.frontmatter import split_note
from graphify.notes.paths import title_of
from graphify.recall.copies import find_copies
from graphify.recall.lookup import find_node
from graphify.settings import VaultSettings

RULE_TYPES = ("correction", "devops", "preference", "failure")  # in order of priority
TYPES = (*RULE_TYPES, "decision", "pattern", "gotcha", "fact")
SOURCES = ("explicit", "repeated", "inferred")
CONFIDENCES = ("high", "medium", "low")
GLOBAL = "global"
MAX_TAGS = 5

# The lines of links that end a memory's note.
FOOTER_LINE = re.compile(r"^(Tags|Project|Related): *((?:\[\[[^\]\n]+\]\][ \t,]*)*)$\n?", re.MULTILINE)
_EMPTY_SECTION = re.compile(r"(?i)^## (?:Description|Example|Problem|Solution)\s*+(?=^## |\Z)", re.MULTILINE)


class Memory(NamedTuple):
    path: str
    id: str  # the path, for a copy and for a note that has no id yet
    type: str
    project: str
    created: str | None
    tags: list[str]
    properties: dict[str, Any]  # with names in lower case
    active: bool  # neither archived nor superseded
    copy_of: str = ""  # the original's path

    @property
    def title(self) -> str:
        return title_of(self.path)

    @property
    def source(self) -> str:
        written = self.text_of("source").lower()
        return written if written in SOURCES else "inferred"

    @property
    def confidence(self) -> str:
        written = self.text_of("confidence").lower()
        return written if written in CONFIDENCES else "medium"

    @property
    def reinforced(self) -> int:
        return count_in(self.properties.get("reinforced"))

    @property
    def is_only_observed(self) -> bool:
        """The nightly run made it of a program's output, and nobody has reinforced it."""
        return "observations" in self.properties and not self.reinforced

    @property
    def is_rule(self) -> bool:
        return self.type in RULE_TYPES and not self.is_only_observed

    @property
    def importance(self) -> float:
        with suppress(ValueError):
            if 0 <= (value := float(self.text_of("importance"))) <= 1:
                return value
        return 0.5

    @property
    def other_wordings(self) -> list[str]:
        """The texts and triggers with which it was said again."""
        lists = [self.properties.get(name) for name in ("other_wordings", "other_triggers")]
        return [str(item) for items in lists if isinstance(items, list) for item in items]

    def text_of(self, name: str) -> str:
        """A property such as `domain`, `feature` or `trigger`; empty if it is missing."""
        value = self.properties.get(name)
        return "" if value is None or isinstance(value, list | dict) else str(value).strip()


def new_id() -> str:
    """It starts with a letter, so that YAML never takes it for a number."""
    return "m" + os.urandom(5).hex()


def project_named(written: str | None) -> str:
    """From a note's `project`, however that is spelled."""
    return kebab(written or "") or GLOBAL


def type_of(path: str, written: str | None) -> str:
    """A memory with no known `type` has that of its folder."""
    if written in TYPES:
        return written
    return next((name for name in path.lower().split("/")[:-1] if name in TYPES), "fact")


def count_in(value: object) -> int:
    with suppress(ValueError, OverflowError):
        return max(0, int(float(str(value))))
    return 0


def text_in(note: str) -> str:
    """What a memory's note says: its body, without the lines of links or headings with nothing under them."""
    return _EMPTY_SECTION.sub("", FOOTER_LINE.sub("", split_note(note)[1])).strip()


def is_memory(settings: VaultSettings) -> str:
    """Whether a note is a memory, as an SQL condition over `files` and `details`.

    Every note in the memory folder is one. Elsewhere an `id` and a `type` prove nothing, since people use those names
    too: the note must also have an id of our making, or the properties that we give to every memory.
    """
    folder = f"{settings.memory_folder}/"
    spelled = folder.replace("'", "''")
    our_id = f"json_extract(lower(properties), '$.id') GLOB 'm{'[0-9a-f]' * 10}'"
    our_properties = " AND ".join(
        f"json_extract(lower(properties), '$.{name}') != ''" for name in ("id", "source", "confidence", "reinforced")
    )
    return (
        f"(kind = 'note' AND NOT {is_research(settings)} AND (substr(path, 1, {len(folder)}) = '{spelled}'"
        f" OR (lower(type) IN {TYPES} AND ({our_id} OR ({our_properties})))))"
    )


def find_memories(db: Index, settings: VaultSettings, where: str = "1", values: Sequence[object] = ()) -> list[Memory]:
    """The memories for which `where` holds, which is SQL over `files` and `details`."""
    rows = db.execute(
        "SELECT path, lower(type), project, date, tags, properties FROM files JOIN details USING (id)"
        f" WHERE {is_memory(settings)} AND ({where}) ORDER BY path",
        values,
    ).fetchall()
    if not rows:
        return []
    copies = find_copies(db, settings.archive_folder)
    retired = archived_notes(db, settings.archive_folder) | superseded_notes(db, settings, copies)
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
            active=path not in retired,
            copy_of=original,
        )
        memories.append(memory)
    return memories


def copies_of(db: Index, settings: VaultSettings, memory: Memory) -> list[Memory]:
    paths = [path for path, copy in find_copies(db, settings.archive_folder).items() if copy.original == memory.path]
    return find_memories(db, settings, f"path IN {EACH}", [each(paths)])


def warn_of_copies(db: Index, settings: VaultSettings, memory: Memory | None = None) -> None:
    """Of one memory's copies, or of all."""
    archived = archived_notes(db, settings.archive_folder)
    for path, copy in sorted(find_copies(db, settings.archive_folder).items()):
        if (memory is None or copy.original == memory.path) and archived.isdisjoint([path, copy.original]):
            advice = "To keep it as a memory of its own, rename and reword it"
            if path.startswith(f"{settings.memory_folder}/"):  # elsewhere it is a note that the user keeps
                feedback.warn(f"{path}: is a copy of {copy.original}. {advice}; otherwise delete it")


def memories_of(db: Index, settings: VaultSettings, project: str) -> list[Memory]:
    """The active ones that hold in a project: its own, and the global ones."""
    ours = each(spellings_of(db, project))
    return [one for one in find_memories(db, settings, f"coalesce(project, '') IN {EACH}", [ours]) if one.active]


def spellings_of(db: Index, project: str) -> list[str]:
    """Each way in which a note's `project` says this project, or none."""
    written = db.execute("SELECT DISTINCT coalesce(project, '') FROM files")
    return [name for (name,) in written if project_named(name) in (project, GLOBAL)]


def find_memory(db: Index, settings: VaultSettings, wanted: str) -> Memory:
    """By its id, or else by its note's name or path. An id means the original, and never a copy of it."""
    with narrowed(db):
        memory = _find_memory(db, settings, wanted)
        warn_of_copies(db, settings, memory)
    return memory


def _find_memory(db: Index, settings: VaultSettings, wanted: str) -> Memory:
    found = [one for one in find_memories(db, settings, "instr(properties, ?)", [wanted]) if one.id == wanted]
    if len(found) > 1:
        raise GraphifyError(f"{' and '.join(one.path for one in found[:5])} have the id {wanted}; give a path")
    if not found:
        try:
            path = find_node(db, wanted)
        except GraphifyError as error:
            hint = "a private or excluded note is changed only by hand"
            raise GraphifyError(f"no memory has the id {wanted!r}, and {error} ({hint})") from error
        if not (found := find_memories(db, settings, "path = ?", [path])):
            raise GraphifyError(f"{path}: is not a memory")
    return found[0]
