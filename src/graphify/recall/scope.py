"""Recall's filters."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from graphify.index.database import Index
from graphify.notes.dates import periods_in
from graphify.notes.paths import normalise, tag_id, unresolved_id
from graphify.recall.copies import retired_copies
from graphify.recall.superseded import successor_chain, successors
from graphify.support.words import fold, words


class Scope(NamedTuple):
    """The filters that say which notes recall may return."""

    types: tuple[str, ...] = ()  # any of them
    tags: tuple[str, ...] = ()  # all of them
    project: str | None = None
    since: str | None = None  # days as `YYYY-MM-DD`
    until: str | None = None
    as_of: str | None = None
    archive: str = ""  # the folder of retired memories
    among: Mapping[int, str] | None = None  # in place of the filters: the very notes, by id

    def wanted(self, index: Index) -> dict[int, str] | None:
        """Return the notes that may be hits, by id, or None for all. Others can still lead to them."""
        if self.among is not None:
            return dict(self.among)
        if self._replace(as_of=None, archive="") == Scope():
            return None
        wanted = self.project and _project_key(self.project)
        types = set(map(fold, self.types))
        with_tags = [tagged(index, tag) for tag in self.tags]
        # A note with no `project` property belongs to the projects that its folders are named for.
        return {
            note: path
            for note, path, kind, project, day in index.facets()
            if (not types or fold(kind) in types)
            and all(note in notes for notes in with_tags)
            and (not wanted or wanted in map(_project_key, [project] if project else path.split("/")[:-1]))
            and (not (self.since or self.until) or (day and (self.since or day) <= day <= (self.until or day)))
        }

    def excluded(self, index: Index) -> dict[int, str]:
        """Return the notes that do not exist for recall: those not yet written, or archived with no successor."""
        later = index.paths(after=self.as_of) if self.as_of else {}
        archived = index.archived_by(self.as_of, self.archive)
        if not archived:
            return later
        newer = successors(index, set(later.values()))
        retired = set(archived.values())
        gone = {note: path for note, path in archived.items() if retired.issuperset(successor_chain(path, newer))}
        return later | retired_copies(index, self.archive) | gone


def tagged(index: Index, name: str) -> set[int]:
    """Return the notes with this tag or one nested in it, as Obsidian does, or with it written as a wiki-link."""
    name = normalise(name.removeprefix("#"))
    return index.tagged(tag_id(name), link=unresolved_id(name))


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
