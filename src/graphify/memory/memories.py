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
from graphify.memory.research import is_research
from graphify.memory.split import split_note
from graphify.notes.paths import title_of
from graphify.recall.lookup import find_node
from graphify.recall.superseded import successors
from graphify.settings import VaultSettings

RULE_TYPES = ("correction", "devops", "preference", "failure")  # in order of priority
TYPES = (*RULE_TYPES, "decision", "pattern", "gotcha", "fact")
SOURCES = ("explicit", "repeated", "inferred")
CONFIDENCES = ("high", "medium", "low")
GLOBAL = "global"
MAX_TAGS = 5

# The lines of links that end a memory's note.
FOOTER_LINE = re.compile(r"^(Tags|Project|Related): *((?:\[\[[^\]\n]+\]\][ ,]*)*)$\n?", re.MULTILINE)
_EMPTY_SECTION = re.compile(r"^## (?:Description|Example|Problem|Solution)\s*+(?=^## |\Z)", re.MULTILINE)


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
        return self.text_of("source").lower() if self.text_of("source").lower() in SOURCES else "inferred"

    @property
    def confidence(self) -> str:
        return self.text_of("confidence").lower() if self.text_of("confidence").lower() in CONFIDENCES else "medium"

    @property
    def reinforced(self) -> int:
        return count_in(self.properties.get("reinforced"))

    @property
    def is_rule(self) -> bool:
        """What the nightly run made of a program's output is none, until someone reinforces it."""
        return self.type in RULE_TYPES and (bool(self.reinforced) or "observations" not in self.properties)

    @property
    def importance(self) -> float:
        with suppress(ValueError):
            if 0 <= (value := float(self.text_of("importance"))) <= 1:
                return value
        return 0.5

    def text_of(self, name: str) -> str:
        """A property such as `domain`, `feature` or `trigger`; empty if it is missing."""
        value = self.properties.get(name)
        return "" if value is None or isinstance(value, list | dict) else str(value)


def new_id() -> str:
    """It starts with a letter, so that YAML never takes it for a number."""
    return "m" + os.urandom(5).hex()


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
    folder, archive, superseded = f"{settings.memory_folder}/", f"{settings.archive_folder}/", successors(db, ())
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
            kind = next((name for name in (kind, *path.lower().split("/")[:-1]) if name in TYPES), "fact")
            active = not path.startswith(archive) and path not in superseded
            project = kebab(project or "") or GLOBAL
            memories.append(Memory(path, own_id or path, kind, project, day, json.loads(tags), properties, active))
    return memories


def memories_of(db: Index, settings: VaultSettings, project: str) -> list[Memory]:
    """The active ones that hold in a project: its own, and the global ones."""
    written = [name for (name,) in db.execute("SELECT DISTINCT coalesce(project, '') FROM files")]
    ours = each(name for name in written if kebab(name) in (project, GLOBAL, ""))
    return [one for one in find_memories(db, settings, f"coalesce(project, '') IN {EACH}", [ours]) if one.active]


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
