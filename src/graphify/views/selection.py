"""Which memories a project's views may show. This runs at every write, so it reads no note and little JSON."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from graphify.index.archived import is_archived
from graphify.index.database import EACH, each
from graphify.memory.filenames import kebab
from graphify.memory.memories import (
    GLOBAL,
    Memory,
    find_memories,
    is_memory,
    project_named,
    spellings_of,
    type_of,
)
from graphify.memory.reading import said_in
from graphify.memory.research import superseded_notes
from graphify.memory.writer import Writer

MAX_ENTRIES = 40  # in one file
_READ = 20_000  # characters of a note, which is more than any view shows

# Property names count in any case. The order within a type is that of `rules`.
_ROWS = f"""
WITH own AS MATERIALIZED (
    SELECT path, digest, lower(type) AS type, project, date, tags, lower(properties) AS p
    FROM files JOIN details USING (id)
    WHERE coalesce(project, '') IN {EACH} AND NOT {is_archived(2)} AND {{is_memory}}
)
SELECT path, digest, type, tags,
    iif(json_type(p, '$.domain') IN ('text', 'integer'), CAST(json_extract(p, '$.domain') AS TEXT), ''),
    max(0, coalesce(CAST(json_extract(p, '$.reinforced') AS INTEGER), 0)) AS reinforced,
    date, json_extract(p, '$.last_reinforced'), project
FROM own
ORDER BY reinforced DESC, coalesce(CAST(json_extract(p, '$.importance') AS REAL), 0.5) DESC,
    CASE json_extract(p, '$.confidence') WHEN 'high' THEN 0 WHEN 'low' THEN 2 ELSE 1 END,
    lower(coalesce(project, '')) IN ('', '{GLOBAL}'), date DESC, path
"""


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
    db, settings = writer.db, writer.settings
    slug, named = cache(kebab), cache(project_named)
    spellings = spellings_of(db, writer.own_project)
    left_out = superseded_notes(db, settings)
    return [
        Row(path, digest, type_of(path, kind), tags, slug(domain), times, day, last, named(project) == GLOBAL)
        for path, digest, kind, tags, domain, times, day, last, project in db.execute(
            _ROWS.format(is_memory=is_memory(settings)), [each(spellings), settings.archive_folder]
        )
        if path not in left_out
    ]


def read_rows(writer: Writer, rows: Sequence[Row]) -> list[tuple[Memory, str]]:
    """Each memory with what it says. A note may be written by hand, and a view may be committed, hence the filter."""
    found = find_memories(writer.db, writer.settings, f"path IN {EACH}", [each(row.path for row in rows)])
    memories = {memory.path: memory for memory in found}
    return [
        (memories[row.path], writer.clean(said_in(writer, memories[row.path])[:_READ]))
        for row in rows
        if row.path in memories
    ]


def unknown_ids(writer: Writer, ids: Iterable[str]) -> set[str]:
    rows = writer.db.execute(
        "SELECT path, CAST(json_extract(lower(properties), '$.id') AS TEXT) FROM files JOIN details USING (id)"
    )
    known = {name.lower() for row in rows for name in row if name}
    return {one for one in ids if one.lower() not in known}
