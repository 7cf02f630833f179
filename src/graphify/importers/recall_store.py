"""The rows of a claude-recall database or export, with the same keys for both."""

import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from graphify.importers.batch import check_size

_MAX_EXPORT_MB = 100
_TRIES = 5

Row = dict[str, Any]


def export_rows(file: Path) -> list[Any]:
    check_size(file, _MAX_EXPORT_MB)
    try:
        export = json.loads(file.read_bytes())
    except json.JSONDecodeError as error:
        raise ValueError(f"is not valid JSON: {error}") from error
    rows = export.get("memories") if isinstance(export, dict) else None
    if not isinstance(rows, list):
        raise ValueError("is no claude-recall export, which has a list of `memories`")
    return rows


def database_rows(file: Path) -> Iterator[Row]:
    """From a copy: even to read a database in WAL mode, SQLite writes files beside it. Damage ends the rows early."""
    with TemporaryDirectory() as folder:
        try:
            with closing(sqlite3.connect(_copied(file.resolve(), Path(folder)))) as db:
                db.row_factory, db.text_factory = sqlite3.Row, lambda raw: raw.decode(errors="replace")
                helpful = {}
                with suppress(sqlite3.Error):  # an old database has no such table
                    helpful = dict(db.execute("SELECT memory_key, times_helpful FROM memory_stats").fetchall())
                for row in map(dict, db.execute("SELECT * FROM memories")):
                    yield row | {"value": decoded(row.get("value")), "times_helpful": helpful.get(row.get("key"))}
        except sqlite3.Error as error:
            raise ValueError(f"cannot be read as a claude-recall database: {error}") from error


def decoded(value: object) -> object:
    """What JSON text stands for. Any other text stands for itself."""
    value = value.decode(errors="replace") if isinstance(value, bytes) else value
    if isinstance(value, str) and value.lstrip().startswith(("{", '"', "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _copied(file: Path, folder: Path) -> Path:
    """The database and its log have to be of the same moment."""
    for attempt in range(_TRIES):
        stamps = _stamps(file)
        with suppress(FileNotFoundError):  # the log goes when claude-recall closes the database
            for suffix in stamps:
                shutil.copyfile(f"{file}{suffix}", folder / f"{attempt}{suffix}")
            if stamps == _stamps(file):
                return folder / str(attempt)
    raise ValueError("keeps changing; stop claude-recall and try again")


def _stamps(file: Path) -> dict[str, tuple[int, int]]:
    stamps = {}
    for suffix in ("", "-wal", "-journal"):
        with suppress(FileNotFoundError):
            stat = Path(f"{file}{suffix}").stat()
            stamps[suffix] = (stat.st_size, stat.st_mtime_ns)
    return stamps
