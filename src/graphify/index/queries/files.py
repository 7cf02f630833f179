"""Queries for files, and for the names and properties of notes."""

import json
import sqlite3
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple, TypedDict, Unpack

from graphify.notes.paths import ATTACHMENT
from graphify.support import sql
from graphify.support.sql import EACH, each

RESEARCH = "research"  # the type
IN_PLACE = "archived_in_place"  # the property of an archived note that a link kept from being moved
NO_TEMPLATE = "id NOT IN (SELECT id FROM main.files WHERE template)"  # SQL


class Queries:
    """The base of `Index`'s methods. `execute` and `executemany` are for the `index` package alone."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.execute = connection.execute
        self.executemany = connection.executemany
        self.transaction = partial(sql.transaction, connection)
        self.read_meta = partial(sql.read_meta, connection)
        self.write_meta = partial(sql.write_meta, connection)

    def column(self, query: str, *values: object) -> list[Any]:
        """Return the values of a query that selects one column. For the `index` package alone."""
        return [value for (value,) in self.execute(query, values)]

    def take(self, columns: str, rows: str, *values: object) -> list[Any]:
        """Delete `rows`, a table and its WHERE clause, and return their columns. Call it within a transaction."""
        taken = self.execute(f"SELECT {columns} FROM {rows}", values).fetchall()
        self.execute(f"DELETE FROM {rows}", values)
        return taken


class Filter(TypedDict, total=False):
    """Which files are meant. All that are given must hold."""

    ids: Iterable[int]
    paths: Iterable[str] | None
    stems: Iterable[str]  # file names, folded and without `.md`
    projects: Iterable[str]  # as written; "" for none
    folder: str  # at any depth
    kind: str
    markdown: bool
    hidden: bool | None  # private or excluded
    parsed: bool  # without a problem
    read: bool  # as an attachment is not
    has_text: bool
    has_details: bool  # it was parsed, as a private note is not
    searchable: bool
    stub: bool  # a project's note that nobody has written in
    after: str  # a day; "" for any that is dated
    containing: str  # text in its properties, as JSON spells it
    archived: str  # given the archive folder
    research: str  # given the research folder: all in it, and those of that type elsewhere
    not_research: str
    unnarrowed: bool  # also those that the viewer may not see


def under(folder: str) -> str:
    """Return SQL for a `path` below the folder in that parameter. A range can use the index; `0` follows `/`."""
    return f"(path > {folder} || '/' AND path < {folder} || '0')"


def is_archived(folder: str) -> str:
    """Return SQL for a note that is archived, given the parameter that holds the archive folder."""
    # Spelled just as in the partial index `details_archived`, or SQLite would read every note's properties.
    return f"""({under(folder)} OR files.id IN (SELECT id FROM details WHERE instr(properties, '"{IN_PLACE}":true')))"""


def is_research(folder: str) -> str:
    """Return SQL for a research note, given the parameter that holds the research folder."""
    is_in_folder = f"substr(path, 1, length({folder}) + 1) = {folder} || '/' COLLATE NOCASE"
    return f"(type IS '{RESEARCH}' COLLATE NOCASE OR {is_in_folder})"


# Each `?` stands for the filter's value.
_CONDITIONS = {
    "ids": f"files.id IN {EACH}",
    "paths": f"path IN {EACH}",
    "stems": f"stem IN {EACH}",
    "projects": f"coalesce(project, '') IN {EACH}",
    "folder": under("?"),
    "kind": "kind = ?",
    "markdown": "(path LIKE '%.md') = ?",
    "hidden": "hidden = ?",
    "parsed": "(problem = '') = ?",
    "read": f"(stamp != '{ATTACHMENT}') = ?",
    "has_text": "EXISTS (SELECT 1 FROM texts WHERE texts.id = files.id AND folded != '') = ?",
    "has_details": "EXISTS (SELECT 1 FROM details WHERE details.id = files.id) = ?",
    "searchable": "EXISTS (SELECT 1 FROM searchable WHERE searchable.id = files.id) = ?",
    "stub": """CASE WHEN type IS 'project'
        THEN NOT (SELECT instr(blocks, '"text"') FROM texts WHERE texts.id = files.id) ELSE 0 END = ?""",
    "after": "date > ?",
    "containing": "instr(properties, ?)",
    "archived": is_archived("?"),
    "research": is_research("?"),
    "not_research": f"NOT {is_research('?')}",
}


class IndexedFile(NamedTuple):
    """A row of `files`."""

    id: int  # a changed file gets a new one
    path: str
    kind: str
    type: str  # the property, or ""
    project: str | None
    date: str  # or ""
    digest: str


class FileDetails(NamedTuple):
    """What parsing found in a file."""

    id: int
    path: str
    project: str | None
    properties: dict[str, Any]
    names: list[str]
    anchors: list[str] | None  # headings and block ids; None if they are not known


class FileQueries(Queries):
    """Queries for files."""

    def paths(self, **which: Unpack[Filter]) -> dict[int, str]:
        """Return the files' paths, by file id."""
        return dict(self._select("id, path", which))

    def parsed_paths(self) -> list[str]:
        """Return the paths of the files that are neither hidden nor have a problem, whoever is asking."""
        return self.column("SELECT path FROM main.files WHERE NOT hidden AND problem = ''")

    def file_count(self) -> int:
        """Return how many files the last scan found."""
        return int(self.execute("SELECT count(*) FROM main.files").fetchone()[0])

    def stamps(self, **which: Unpack[Filter]) -> dict[str, str]:
        """Return the stamps that the last scan gave the files, by path."""
        return dict(self._select("path, stamp", which))

    def has_file(self, path: str, **which: Any) -> bool:
        """Return whether there is such a file that passes the `Filter`."""
        return path in self.paths(paths=[path], **which).values()

    def archived_notes(self, archive_folder: str) -> set[str]:
        """Return the paths of the notes in the archive folder, and of any that a link kept from being moved there."""
        return set(self.paths(archived=archive_folder).values())

    def problem_of(self, path: str) -> str:
        """Return what is wrong with a file, or ""."""
        return "".join(self.column("SELECT problem FROM files WHERE path = ?", path))

    def templates(self) -> dict[int, str]:
        """Return the paths of the notes that are templates, by file id."""
        return dict(self.execute("SELECT id, path FROM files WHERE template"))

    def empty_notes(self) -> dict[int, str]:
        """Return the paths of the notes that say nothing but their name, by file id."""
        return dict(self.execute("SELECT id, path FROM files WHERE empty"))

    def files(self, **which: Unpack[Filter]) -> list[IndexedFile]:
        """Return the files, in no order."""
        columns = "id, path, kind, coalesce(type, ''), project, coalesce(date, ''), digest"
        return list(map(IndexedFile._make, self._select(columns, which)))

    # These two pass over the whole vault at each question, where plain tuples take half the time of `files`.
    def facets(self) -> Iterable[tuple[int, str, str, str | None, str | None]]:
        """Return the id, path, type (or else kind), project and date of each note that can be searched."""
        columns = "id, path, coalesce(type, kind), project, date"
        return self.execute(f"SELECT {columns} FROM files JOIN searchable USING (id)")

    def dates_and_stamps(self, ids: Iterable[int]) -> list[tuple[int, str | None, str]]:
        """Return the id, date and stamp of each of these files."""
        return self._select("id, date, stamp", {"ids": ids}).fetchall()

    def file_projects(self) -> Iterable[tuple[int, str, str | None, str | None]]:
        """Return the id, path, lower-case type and project of every file, whoever is asking."""
        return self.execute("SELECT id, path, lower(type), project FROM main.files")

    def details(self, **which: Unpack[Filter]) -> list[FileDetails]:
        """Return what parsing found in each file."""
        anchors = "iif(problem = '' OR problem LIKE 'invalid YAML%', anchors, 'null')"
        rows = self._select(f"id, path, project, properties, names, {anchors}", which, details=True)
        return [FileDetails(*row[:3], *(json.loads(stored or "null") for stored in row[3:])) for row in rows]

    def openings(self, **which: Unpack[Filter]) -> dict[str, str]:
        """Return the start of each file's text, by path."""
        return dict(self._select("path, opening", which, details=True))

    def html_openings(self) -> dict[str, str]:
        """Return the start of each note as HTML, by path."""
        return {path: html for path, html in self._select("path, html", {}, details=True) if html is not None}

    def property_values(self, name: str, *, lower: bool = False, **which: Unpack[Filter]) -> dict[str, Any]:
        """Return one property of each note, by path: None if it is missing, and a list as JSON."""
        properties = "lower(properties)" if lower else "properties"
        return dict(self._select(f"path, json_extract({properties}, '$.{name}')", which, details=True))

    def with_value(self, name: str, value: str) -> set[int]:
        """Return the ids of the files in which a property or inline field is this value, or lists or links to it."""
        from graphify.notes.filter_keys import name_key, number_key, value_key

        query = "SELECT id FROM filter_keys JOIN files USING (id) WHERE name = ? AND value IN (?, ?)"
        return set(self.column(query, name_key(name), value_key(value), number_key(value)))

    def has_property(self, name: str) -> bool:
        """Return whether any file has a property or inline field of this name."""
        from graphify.notes.filter_keys import name_key

        query = "SELECT 1 FROM filter_keys JOIN files USING (id) WHERE name = ? LIMIT 1"
        return bool(self.column(query, name_key(name)))

    def paths_of_type(self, *types: str, folder: str, **which: Any) -> list[str]:
        """Return the paths of the notes that have one of the types or lie in the folder."""
        condition = f"(lower(type) IN (SELECT value FROM json_each(:types)) OR {under(':top')})"
        return [path for (path,) in self._select("path", which, where=condition, types=each(types), top=folder)]

    def names(self, among: Iterable[str] | None = None) -> list[tuple[str, str, int]]:
        """Return titles and aliases, each as its key, its note's path and that note's file id."""
        if among is None:
            return self.execute("SELECT name, path, file FROM names ORDER BY path").fetchall()
        return self.execute(f"SELECT name, path, file FROM names WHERE name IN {EACH}", [each(among)]).fetchall()

    def project_spellings(self) -> list[str]:
        """Return each value that a note's `project` has; "" for none."""
        return [name for (name,) in self._select("DISTINCT coalesce(project, '')", {})]

    def _select(
        self, columns: str, which: Any, *, details: bool = False, where: str = "1", end: str = "", **values: object
    ) -> sqlite3.Cursor:
        conditions = [where]
        for name, value in which.items():
            if value is not None and name != "unnarrowed":
                conditions.append(_CONDITIONS[name].replace("?", f":{name}"))
                values[name] = value if isinstance(value, str | bool) else each(value)
        tables = "main.files" if which.get("unnarrowed") else "files"
        if details or "containing" in which:
            tables += " JOIN details USING (id)"
        return self.execute(f"SELECT {columns} FROM {tables} WHERE {' AND '.join(conditions)} {end}", values)
