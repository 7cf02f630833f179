"""Recall's filters."""

import os
import re
from collections.abc import Iterable, Mapping
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from graphify.index.database import Index
from graphify.notes.dates import periods_in
from graphify.notes.paths import normalise, tag_id, unresolved_id
from graphify.recall.expired import expired_memories
from graphify.recall.superseded import successor_chain, successors
from graphify.support import feedback
from graphify.support.encoding import valid_unicode
from graphify.support.words import fold, words

Folders = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
Conditions = Mapping[str, object] | str | Iterable[str]  # values by name, or texts such as `status=open`


class Scope(NamedTuple):
    """The filters that say which notes recall may return."""

    types: tuple[str, ...] = ()  # any of them
    tags: tuple[str, ...] = ()  # all of them
    folders: tuple[str, ...] = ()  # any of them, each as the start of a path
    where: tuple[tuple[str, str], ...] = ()  # all of these properties or inline fields have these values
    project: str | None = None
    since: str | None = None  # days as `YYYY-MM-DD`
    until: str | None = None
    as_of: str | None = None
    archive: str = ""  # the folder of retired memories
    memory_folder: str = ""  # to know the memories that have expired
    among: Mapping[int, str] | None = None  # in place of the filters: the very notes, by id

    @property
    def has_filters(self) -> bool:
        """Whether a filter is set. `as_of` is none: it chooses the vault's state, not notes."""
        return self._replace(as_of=None, archive="", memory_folder="", among=None) != Scope()

    def wanted(self, index: Index) -> dict[int, str] | None:
        """Return the notes that may be hits, by id, or None for all. Others can still lead to them."""
        if self.among is not None:
            return dict(self.among)
        if not self.has_filters:
            return None
        wanted = self.project and _project_key(self.project)
        types = set(map(fold, self.types))
        required = [tagged(index, tag) for tag in self.tags]
        required += [_with_value(index, name, value) for name, value in self.where]
        if self.folders:
            required.append(_in_folders(index, self.folders))
        # A note with no `project` property belongs to the projects that its folders are named for.
        return {
            note: path
            for note, path, kind, project, day in index.facets()
            if (not types or fold(kind) in types)
            and all(note in notes for notes in required)
            and (not wanted or wanted in map(_project_key, [project] if project else path.split("/")[:-1]))
            and (not (self.since or self.until) or (day and (self.since or day) <= day <= (self.until or day)))
        }

    def excluded(self, index: Index) -> dict[int, str]:
        """Return the notes that do not exist for recall: those not yet written, or retired with no successor."""
        later = index.paths(after=self.as_of) if self.as_of else {}
        archived = index.archived_by(self.as_of, self.archive) | expired_memories(index, self.memory_folder, self.as_of)
        if not archived:
            return later
        from graphify.recall.copies import retired_copies

        newer = successors(index, set(later.values()))
        retired = set(archived.values())
        gone = {note: path for note, path in archived.items() if retired.issuperset(successor_chain(path, newer))}
        return later | retired_copies(index, self.archive) | gone


def tagged(index: Index, name: str) -> set[int]:
    """Return the notes with this tag or one nested in it, as Obsidian does, or with it written as a wiki-link."""
    name = normalise(name.removeprefix("#"))
    return index.tagged(tag_id(name), link=unresolved_id(name))


def _with_value(index: Index, name: str, value: str) -> set[int]:
    found = index.with_value(name, value)
    if not found and not index.has_property(name):
        feedback.warn(f"{name}: no note has a property or inline field of this name")
    return found


def _in_folders(index: Index, folders: Iterable[str]) -> set[int]:
    paths = {note: path.lower() for note, path in index.paths(searchable=True).items()}
    found: set[int] = set()
    for folder in folders:
        inside = {note for note, path in paths.items() if path.startswith(folder)}
        if not inside:
            feedback.warn(f"{folder}: has no notes to search")
        found |= inside
    return found


def path_starts(root: Path, folders: Folders | None) -> tuple[str, ...]:
    """Return what the paths in each folder start with, in lower case."""
    given = [folders] if isinstance(folders, str | os.PathLike) else folders or ()
    if not given:
        return ()
    from graphify.index.inventory import read_build_scope  # slow to import, and no hook names a folder
    from graphify.notes.folder_option import folder_prefixes

    joined = read_build_scope(root).joined
    return tuple(prefix for folder in given for prefix in folder_prefixes(root, folder, joined))


def conditions(where: Conditions | None) -> tuple[tuple[str, str], ...]:
    """Return a name and a value for each condition. A list of values gives one each, and None asks for an empty one."""
    if not isinstance(where, Mapping):
        return tuple(map(condition_of, several(where)))
    pairs = []
    for name, value in where.items():
        for item in value if isinstance(value, list | tuple | set) else [value]:
            pairs.append((valid_unicode(name), "" if item is None else valid_unicode(str(item))))
    return tuple(pairs)


def condition_of(text: str) -> tuple[str, str]:
    """Split `NAME=VALUE`."""
    name, equals, value = valid_unicode(text).partition("=")
    # `rating>=4` would otherwise ask for a property called `rating>`, and find nothing.
    if not equals or not name.strip() or name.rstrip().endswith(("<", ">", "!")) or value.startswith("="):
        raise ValueError(f"{text!r} is not NAME=VALUE, such as status=open")
    return name.strip(), value.strip()


def days_of(when: date | str) -> tuple[str, str]:
    """Return the first and last day of a day, a month or a year."""
    if isinstance(when, date):
        return when.isoformat()[:10], when.isoformat()[:10]
    when = str(when)  # a year may come as a number
    periods = periods_in(when)
    # `2026-13-45` holds a year, but the user meant more than that.
    if len(periods) == 1 and (period := periods[0]).year:
        parts = re.findall(r"\d+|[^\W\d]+", re.sub(r"[T ]\d\d:.*|(?<=\d)(?:st|nd|rd|th)\b", "", when))
        if period.day or len(parts) == 1 + bool(period.month):
            first, last = period.days()
            return first.isoformat(), last.isoformat()
    raise ValueError(f"{when!r} is not a date such as 2026-03-09, 2026-03 or 2026")


def several(values: str | Iterable[str] | None) -> tuple[str, ...]:
    """Return no value, one or many as a tuple."""
    return (values,) if isinstance(values, str) else tuple(values or ())


@lru_cache(maxsize=1024)
def _project_key(project: str) -> str:
    """`My App` is written to notes as `my-app`."""
    return " ".join(words(project)) or project
