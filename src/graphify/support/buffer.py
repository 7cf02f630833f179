"""A vault's buffer database: what hooks saw and the jobs they left. Unlike the index, notes cannot restore it."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from graphify.errors import GraphifyError, database_failure
from graphify.support.file_access import rename_file
from graphify.support.folders import vault_folder

BUFFER_VERSION = 2
Buffer = sqlite3.Connection

_TABLES = """
-- A tool call. `folder` is the project's, `subject` the command, file or address, and `detail` what came of it.
CREATE TABLE IF NOT EXISTS observations (
    id TEXT NOT NULL UNIQUE, session TEXT NOT NULL, time REAL NOT NULL, folder TEXT NOT NULL, tool TEXT NOT NULL,
    subject TEXT NOT NULL, detail TEXT NOT NULL, failed INTEGER NOT NULL, processed REAL
);
CREATE INDEX IF NOT EXISTS observations_waiting ON observations (session, time) WHERE processed IS NULL;
-- What the nightly run made of a chunk, as JSON. `path` is set once it is in the vault, and `reported` is a day.
CREATE TABLE IF NOT EXISTS results (
    id TEXT NOT NULL UNIQUE, project TEXT NOT NULL, time REAL NOT NULL, outcome TEXT NOT NULL, result TEXT NOT NULL,
    settled REAL NOT NULL, path TEXT, reported TEXT
);
-- Work that a hook left to the worker. `payload` is JSON.
CREATE TABLE IF NOT EXISTS jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, session TEXT NOT NULL, time REAL NOT NULL,
    folder TEXT NOT NULL, payload TEXT NOT NULL
);
-- A memory that was shown, and on what `occasion`. It is `in_view` until the conversation is compacted.
CREATE TABLE IF NOT EXISTS injections (
    session TEXT NOT NULL, agent TEXT NOT NULL, time REAL NOT NULL, memory TEXT NOT NULL, tool_use TEXT NOT NULL,
    in_view INTEGER NOT NULL DEFAULT 1, outcome TEXT, counted INTEGER NOT NULL DEFAULT 0,
    occasion TEXT NOT NULL DEFAULT ''
);
CREATE INDEX IF NOT EXISTS injections_in ON injections (session);
-- Digests of what was captured, so that a memory which the user removed is not captured again from the transcript.
CREATE TABLE IF NOT EXISTS heard (digest TEXT PRIMARY KEY, time REAL NOT NULL) WITHOUT ROWID;
-- The hashes of the learning markers in a transcript, as JSON.
CREATE TABLE IF NOT EXISTS transcripts (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, time REAL NOT NULL, markers TEXT);
-- The tasks that the webhook has yet to take.
CREATE TABLE IF NOT EXISTS outbox (task TEXT PRIMARY KEY, time REAL NOT NULL) WITHOUT ROWID;
-- What `ask` was asked. `cited` is a JSON list of paths, and empty if the vault had no answer.
CREATE TABLE IF NOT EXISTS questions (time REAL NOT NULL, question TEXT NOT NULL, cited TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;
"""


def buffer_file(root: Path) -> Path:
    """Return the path of the vault's buffer."""
    return vault_folder("state", root) / "buffer.sqlite"


def open_buffer(root: Path, timeout: float = 60) -> Buffer:
    """Open the buffer, waiting `timeout` seconds for locks. A damaged file is set aside, so that capture goes on."""
    file = buffer_file(root)
    try:
        return _open(file, timeout)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            raise database_failure(file, error) from error
        from graphify.support import feedback

        aside = file.with_name(f"buffer-damaged-{time.time_ns()}.sqlite")
        for suffix in ("-wal", "-shm", ""):
            with suppress(FileNotFoundError):
                rename_file(Path(f"{file}{suffix}"), Path(f"{aside}{suffix}"))
        feedback.warn(f"{file}: is damaged ({error}); it is kept as {aside.name}, and a new one begun")
        return _open(file, timeout)


@contextmanager
def using_buffer(root: Path, timeout: float = 60) -> Iterator[Buffer]:
    """Open the buffer for one block. What SQLite raises meanwhile becomes an error that names the file."""
    try:
        with closing(open_buffer(root, timeout)) as buffer:
            yield buffer
    except sqlite3.Error as error:
        raise database_failure(buffer_file(root), error) from error


def prepare_store(db: sqlite3.Connection, file: Path, version: int, tables: str) -> None:
    """Create the tables of a new database and refuse a later version. For data that notes cannot restore."""
    (found,) = db.execute("PRAGMA user_version").fetchone()
    if found > version:
        raise GraphifyError(f"{file}: is from a newer graphify; upgrade to use it")
    db.execute("PRAGMA secure_delete = ON")
    if not found:
        db.executescript(f"BEGIN IMMEDIATE; {tables} PRAGMA user_version = {version}; COMMIT;")


def erase_from_buffer(root: Path, texts: list[str], observations: Sequence[str] = ()) -> None:
    """Delete every row that holds one of these texts, and the observations with these ids."""
    if not buffer_file(root).exists():
        return
    sources = "SELECT value FROM results, json_each(result, '$.observations') WHERE results.id = ?"
    with using_buffer(root) as buffer:
        buffer.executemany("DELETE FROM observations WHERE id = ?", [[key] for key in observations])
        for text in filter(None, texts):
            buffer.execute("DELETE FROM observations WHERE instr(subject, ?1) OR instr(detail, ?1)", [text])
            buffer.execute("DELETE FROM injections WHERE memory = ?", [text])
            buffer.execute(f"DELETE FROM observations WHERE id IN ({sources})", [text])
            buffer.execute("DELETE FROM jobs WHERE EXISTS (SELECT 1 FROM json_tree(payload) WHERE atom = ?)", [text])
            buffer.execute("DELETE FROM results WHERE id = ?", [text])
            buffer.execute("DELETE FROM meta WHERE key GLOB 'undo *' AND instr(value, ?)", [text])
            cited = "SELECT value FROM json_each(cited)"
            buffer.execute(f"DELETE FROM questions WHERE instr(question, ?1) OR ?1 IN ({cited})", [text])
        buffer.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _open(file: Path, timeout: float) -> Buffer:
    buffer = sqlite3.connect(file, timeout=timeout, isolation_level=None)
    try:
        buffer.execute("PRAGMA synchronous = NORMAL")
        prepare_store(buffer, file, BUFFER_VERSION, _TABLES)
        _upgrade(buffer)
        with suppress(sqlite3.OperationalError):  # another process is in the way, and makes the same switch
            buffer.execute("PRAGMA journal_mode = WAL")
    except BaseException:
        buffer.close()
        raise
    return buffer


def _upgrade(buffer: Buffer) -> None:
    if buffer.execute("PRAGMA user_version").fetchone() != (1,):
        return
    with buffer:
        buffer.execute("BEGIN IMMEDIATE")
        if buffer.execute("PRAGMA user_version").fetchone() == (1,):  # another process may have got there first
            buffer.execute("ALTER TABLE injections ADD COLUMN occasion TEXT NOT NULL DEFAULT ''")
            buffer.execute("PRAGMA user_version = 2")
