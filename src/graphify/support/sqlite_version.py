"""The SQLite that graphify needs. Python uses the system's, which on a long-supported Linux is years old."""

import sqlite3
from contextlib import closing
from functools import cache

from graphify.errors import GraphifyError

OLDEST = (3, 34, 0)  # that of RHEL 9 and Debian 11. No SQL of ours may need a later one.
REMEDY = "Install graphify with a Python that brings its own SQLite, such as uv's or conda-forge's."
_EXTENSIONS = {"FTS5": "CREATE VIRTUAL TABLE probe USING fts5 (text)", "JSON": "SELECT json_valid('1')"}


@cache
def sqlite_problem() -> str | None:
    """Say why this Python's SQLite will not do, or return None if it will."""
    if sqlite3.sqlite_version_info < OLDEST:
        return f"this Python has SQLite {sqlite3.sqlite_version}, and graphify needs {OLDEST[0]}.{OLDEST[1]} or later"
    with closing(sqlite3.connect(":memory:")) as db:
        for extension, statement in _EXTENSIONS.items():
            try:
                db.execute(statement)
            except sqlite3.OperationalError:
                return f"this Python's SQLite {sqlite3.sqlite_version} lacks {extension}, which graphify needs"
    return None


def require_sqlite() -> None:
    """Raise an error unless this SQLite will do. Its own errors would pass for damage to the index."""
    if problem := sqlite_problem():
        raise GraphifyError(f"{problem}. {REMEDY}")
