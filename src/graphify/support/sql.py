"""SQLite helpers that serve the index and the buffer alike."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

# `WHERE x IN {EACH}` with `each(values)` as its parameter takes any number of values.
EACH = "(SELECT value FROM json_each(?))"


def each(values: Iterable[object]) -> str:
    """Encode values as the one parameter of `EACH`."""
    return json.dumps(list(values), ensure_ascii=False)


@contextmanager
def transaction(db: sqlite3.Connection, writing: bool = False) -> Iterator[None]:
    """Run the block on one snapshot of the database. Writers take turns; readers never wait.

    Within another such block, it is part of that one.
    """
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
    with db:
        yield


def read_meta(db: sqlite3.Connection, key: str) -> Any:
    """Return a value from the `meta` table, or None."""
    row = db.execute("SELECT value FROM meta WHERE key = ?", [key]).fetchone()
    return row[0] if row else None


def write_meta(db: sqlite3.Connection, key: str, value: str | float | bytes | None) -> None:
    """Set a value in the `meta` table."""
    db.execute("REPLACE INTO meta VALUES (?, ?)", [key, value])
