"""Which memories a project's views may show. This runs at every write, so it reads no note and little JSON."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from graphify.memory.filenames import kebab
from graphify.memory.memories import GLOBAL, Memory, find_memories, project_named, spellings_of, type_of
from graphify.memory.reading import said_in
from graphify.memory.research import superseded_notes
from graphify.memory.writer import Writer

MAX_ENTRIES = 40  # in one file
_READ = 20_000  # characters of a note, which is more than any view shows


class Row(NamedTuple):
    path: str
    digest: str
    type: str
    tags: str  # as JSON
    domain: str
    reinforced: int
    created: str | None
    last_reinforced: object
    is_global: bool


class View(NamedTuple):
    path: str  # in the project
    memories: int  # with those that there is no room for
    inputs: str  # a digest of all that the text depends on
    text: Callable[[], str]


def own_rows(writer: Writer) -> list[Row]:
    """The active memories of the folder's project and the global ones, the most important first."""
    index, settings = writer.index, writer.settings
    slug, named = cache(kebab), cache(project_named)
    spellings = spellings_of(index, writer.own_project)
    left_out = superseded_notes(index, settings)
    return [
        Row(path, digest, type_of(path, kind), tags, slug(domain), times, day, last, named(project) == GLOBAL)
        for path, digest, kind, tags, domain, times, day, last, project in index.ranked_memories(settings, spellings)
        if path not in left_out
    ]


def read_rows(writer: Writer, rows: Sequence[Row]) -> list[tuple[Memory, str]]:
    """Each memory with what it says. A note may be written by hand, and a view may be committed, hence the filter."""
    found = find_memories(writer.index, writer.settings, paths=[row.path for row in rows])
    memories = {memory.path: memory for memory in found}
    return [
        (memories[row.path], writer.clean(said_in(writer, memories[row.path])[:_READ]))
        for row in rows
        if row.path in memories
    ]


def unknown_ids(writer: Writer, ids: Iterable[str]) -> set[str]:
    rows = writer.index.property_values("id", lower=True).items()
    known = {str(name).lower() for row in rows for name in row if name not in (None, "")}
    return {one for one in ids if one.lower() not in known}
