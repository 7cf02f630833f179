"""Hide some notes from every query on a connection, so that no reader of the index can forget to leave them out."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol

from graphify.index.database import Index

_PATHS = "(SELECT path FROM temp.unseen)"
# SQLite looks for a name among the temporary views first. `main.files` still names the whole table.
_VIEWS = {
    "files": "id NOT IN (SELECT id FROM temp.unseen)",
    "names": f"path NOT IN {_PATHS}",
    "edges": f"source NOT IN {_PATHS} AND coalesce(target, '') NOT IN {_PATHS} AND cited NOT IN {_PATHS}",
    "nodes": f"coalesce(path, '') NOT IN {_PATHS} OR id IN (SELECT source FROM edges UNION SELECT target FROM edges)",
}


class Viewer(Protocol):
    """Whoever is asking, if that is someone who may not see the whole vault."""

    def project(self, index: Index) -> str:
        """Return the name of the viewer's project."""

    def unseen(self, index: Index) -> dict[int, str]:
        """Return the paths that the viewer may not see, by file id."""


viewer: ContextVar[Viewer | None] = ContextVar("viewer", default=None)


@contextmanager
def narrowed(index: Index) -> Iterator[None]:
    """Hide the notes that the current viewer may not see, and their links, within this block. Only for reading."""
    current = viewer.get()
    if not current or unseen_in(index) or not (unseen := current.unseen(index)):
        yield
        return
    index.execute("CREATE TEMP TABLE IF NOT EXISTS unseen (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE)")
    index.executemany("INSERT INTO temp.unseen VALUES (?, ?)", unseen.items())
    for table, condition in _VIEWS.items():
        index.execute(f"CREATE TEMP VIEW {table} AS SELECT * FROM main.{table} WHERE {condition}")
    try:
        yield
    finally:
        for table in _VIEWS:
            index.execute(f"DROP VIEW IF EXISTS temp.{table}")
        index.execute("DELETE FROM temp.unseen")


def unseen_in(index: Index) -> dict[int, str]:
    """Return the paths that are hidden just now, by file id. The full-text and vector tables still have them."""
    if viewer.get() and index.execute("SELECT 1 FROM sqlite_temp_master WHERE name = 'unseen'").fetchone():
        return dict(index.execute("SELECT id, path FROM temp.unseen"))
    return {}
