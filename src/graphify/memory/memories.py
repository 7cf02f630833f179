"""What a memory is, and how to find memories in the index. A note written by hand needs none of the properties."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from graphify.errors import GraphifyError
from graphify.index.database import EACH, Index, each
from graphify.memory.filenames import kebab
from graphify.memory.research import is_research, superseded_notes
from graphify.memory.split import split_note
from graphify.notes.paths import title_of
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
    id: str  # the path, for a note that has no id yet
    type: str
    project: str
    created: str | None
    tags: list[str]
    properties: dict[str, Any]  # with names in lower case
    active: bool  # neither archived nor superseded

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


def find_memories(db: Index, settings: VaultSettings, where: str = "1", values: Sequence[object] = ()) -> list[Memory]:
    """Every note in the memory folder is one, and so is a note elsewhere that has an id and a memory's type.

    Research never is. `where` is SQL over `files` and `details`.
    """
    folder, archive = f"{settings.memory_folder}/", f"{settings.archive_folder}/"
    superseded = superseded_notes(db, settings)
    rows = db.execute(
        "SELECT path, lower(type), project, date, tags, properties FROM files JOIN details USING (id)"
        f" WHERE kind = 'note' AND (substr(path, 1, ?) = ? OR lower(type) IN {TYPES}) AND ({where})"
        f" AND NOT {is_research(settings)} ORDER BY path",
        [len(folder), folder, *values],
    )
    memories = []
    for path, kind, project, day, tags, stored in rows:
        properties = {name.lower(): value for name, value in json.loads(stored).items()}
        own_id = str(properties.get("id") or "")
        if own_id or path.startswith(folder):
            active = not path.startswith(archive) and path not in superseded
            kind, project = type_of(path, kind), project_named(project)
            memories.append(Memory(path, own_id or path, kind, project, day, json.loads(tags), properties, active))
    return memories


def memories_of(db: Index, settings: VaultSettings, project: str) -> list[Memory]:
    """The active ones that hold in a project: its own, and the global ones."""
    ours = each(spellings_of(db, project))
    return [one for one in find_memories(db, settings, f"coalesce(project, '') IN {EACH}", [ours]) if one.active]


def spellings_of(db: Index, project: str) -> list[str]:
    """Each way in which a note's `project` says this project, or none."""
    written = db.execute("SELECT DISTINCT coalesce(project, '') FROM files")
    return [name for (name,) in written if project_named(name) in (project, GLOBAL)]


def find_memory(db: Index, settings: VaultSettings, wanted: str) -> Memory:
    """By its id, or else by its note's name or path."""
    found = [one for one in find_memories(db, settings, "instr(properties, ?)", [wanted]) if one.id == wanted]
    if len(found) > 1:
        raise GraphifyError(f"{' and '.join(one.path for one in found[:5])} have the id {wanted}; give a path")
    if not found:
        try:
            path = find_node(db, wanted)
        except GraphifyError as error:
            raise GraphifyError(f"no memory has the id {wanted!r}, and {error}") from error
        if not (found := find_memories(db, settings, "path = ?", [path])):
            raise GraphifyError(f"{path}: is not a memory")
    return found[0]
