"""Open a vault's index, and start it afresh when it is damaged or from another version."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from graphify import __version__
from graphify.errors import GraphifyError, database_failure
from graphify.index.checksums import PAGE_SIZE, Checksums, keeping_locks
from graphify.index.queries.forbids import ForbidsQueries
from graphify.index.queries.graph import GraphQueries
from graphify.index.queries.memories import MemoryQueries
from graphify.index.queries.text import TextQueries
from graphify.index.queries.titles import TitleQueries
from graphify.index.queries.vocabulary import VocabularyQueries
from graphify.support import feedback
from graphify.support.file_access import delete_file
from graphify.support.folders import user_folder
from graphify.support.graph_folders import graph_folder
from graphify.support.sql import read_meta, transaction, write_meta
from graphify.support.sqlite_version import require_sqlite
from graphify.support.vault_identity.recognise import folder_name

if TYPE_CHECKING:
    from threading import Thread

# Raise it with any change to the schema or to what parsing yields.
INDEX_VERSION = 39
_WAIT_SECONDS = 600  # another process may be indexing a large vault
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT}

T = TypeVar("T")


class Index(MemoryQueries, ForbidsQueries, GraphQueries, TextQueries, TitleQueries, VocabularyQueries):
    """An open index. Its methods are in `queries/`, by subject: files, memories, the graph, text, titles and words."""

    def __init__(self, connection: "_Connection") -> None:
        super().__init__(connection)
        self.verify = connection.checksums.verify  # within `with_index`, a mismatch has the index rebuilt
        self.clear = partial(_clear, connection)  # within a transaction
        self.start_checkpoint = partial(_start_checkpoint, connection)  # after one

    def shrink_cache(self) -> None:
        """Keep few pages in memory from here on, for a short question or write.

        That reads most pages only once, and reusing memory is much quicker than getting more from the system.
        """
        self.execute("PRAGMA cache_size = -1024")

    def is_being_written(self) -> bool:
        """Tell, without waiting, whether another connection is writing."""
        (patience,) = self.execute("PRAGMA busy_timeout").fetchone()
        self.execute("PRAGMA busy_timeout = 0")
        try:
            self.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
        finally:
            self.execute(f"PRAGMA busy_timeout = {patience}")
        self.execute("ROLLBACK")
        return False


def with_index(root: Path, action: Callable[[Index], T]) -> T:
    """Run `action` on the index. Damage can show at any query, so it may be run a second time, on a new index."""
    require_sqlite()
    path = graph_folder("cache", root) / "index.sqlite"
    try:
        try:
            return _run(path, action)
        except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
            if not _is_damage(error):
                raise
            feedback.warn(f"{path}: the index is damaged ({error}); rebuilding it from the notes")
        _delete(path)
        return _run(path, action)
    except sqlite3.Error as error:
        raise database_failure(path, error) from error


def peek(root: Path, question: Callable[[Index], T], *, is_verified: bool = False) -> T | None:
    """Ask the index as it stands, without ever waiting for it. None if there is none that can be read.

    `is_verified` spares the search for damage, when the process that started this one makes it.
    """
    path = graph_folder("cache", root) / "index.sqlite"
    with suppress(sqlite3.DatabaseError), _opened(path, timeout=0.2) as db:
        if _is_current(db):
            if not is_verified:
                db.checksums.check()
            return question(Index(db))
    return None


def is_index_locked(root: Path) -> bool:
    """Tell whether someone is writing to the index just now."""
    path = graph_folder("cache", root) / "index.sqlite"
    try:
        with _opened(path, timeout=0) as db, transaction(db, writing=True):
            return False
    except sqlite3.Error as error:
        return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY


def check_index(root: Path) -> bool:
    """Look for damage in every way, and return whether there was none. A damaged index is deleted."""
    require_sqlite()
    path = user_folder("cache") / folder_name(root) / "index.sqlite"
    if not path.exists():
        return True
    try:
        with _opened(path) as db:
            if _is_current(db):
                db.checksums.check()
                db.checksums.verify()
                if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                    raise sqlite3.DatabaseError("it fails SQLite's own check")
        return True
    except sqlite3.DatabaseError as error:
        if not _is_damage(error):
            raise database_failure(path, error) from error
    _delete(path)
    return False


def _is_damage(error: Exception) -> bool:
    if str(error).startswith(('near "', "no such function")):  # this SQLite does not know the statement
        return False
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE


def _delete(path: Path) -> None:
    checksums = Checksums(path)
    checksums.discard()
    try:
        for suffix in ("", "-wal", "-shm"):
            delete_file(path.with_name(path.name + suffix))
    except OSError as error:  # Windows keeps a file that is open
        checksums.mark_damaged()
        raise GraphifyError(f"{path}: is damaged, and cannot be deleted: {error.strerror}") from error


class _Connection(sqlite3.Connection):
    path: Path
    checksums: Checksums
    checkpoint: "Thread | None" = None


def connect(path: Path, timeout: float = _WAIT_SECONDS) -> _Connection:
    """Open a cache database in autocommit mode. `timeout` is how many seconds to wait for a lock."""
    db = sqlite3.connect(path, timeout=timeout, isolation_level=None, factory=_Connection)
    try:
        db.execute(f"PRAGMA page_size = {PAGE_SIZE}")
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA secure_delete = ON")  # text that was hidden or erased must not stay in free pages
        db.execute("PRAGMA cache_size = -65536")
        db.execute("PRAGMA wal_autocheckpoint = 0")  # the log must keep each page until its checksum is taken
    except UnicodeDecodeError as error:  # SQLite's message quotes the damaged schema
        db.close()
        raise sqlite3.DatabaseError("its schema is malformed") from error
    except BaseException:
        db.close()
        raise
    return db


@contextmanager
def _opened(path: Path, timeout: float = _WAIT_SECONDS) -> Iterator[_Connection]:
    with keeping_locks(path):
        db = connect(path, timeout)
        db.path = path
        db.checksums = Checksums(path)
        try:
            yield db
        finally:
            try:
                if db.checkpoint:
                    db.checkpoint.join()
                db.checksums.before_close(db)
            finally:
                db.close()
            db.checksums.after_close()


def _start_checkpoint(db: _Connection) -> None:
    """Copy a large first fill from the log while other work goes on, since that is mostly waiting for the disk."""
    if db.checkpoint or not db.checksums.is_first_fill():
        return
    from threading import Thread

    def checkpoint() -> None:
        # If this fails, the log is copied on closing as ever.
        with suppress(sqlite3.Error), closing(connect(db.path)) as own:
            own.execute("PRAGMA wal_checkpoint(PASSIVE)")
            db.checksums.after_direct_write()

    db.checkpoint = Thread(target=checkpoint)
    db.checkpoint.start()


def _run(path: Path, action: Callable[[Index], T]) -> T:
    with _opened(path) as db:
        if _is_current(db):
            db.checksums.check()
        else:
            _create(db)
        _use_log(db)
        return action(Index(db))


def _is_current(db: _Connection) -> bool:
    (version,) = db.execute("PRAGMA user_version").fetchone()
    return bool(version == INDEX_VERSION and read_meta(db, "by") == __version__)


def _create(db: _Connection) -> None:
    (old_version,) = db.execute("PRAGMA user_version").fetchone()
    with transaction(db, writing=True):
        if not _is_current(db):  # another process may have got there first
            _clear(db)
    if old_version not in (0, INDEX_VERSION):
        db.execute("VACUUM")  # an earlier version may have left deleted text in free pages


def _clear(db: _Connection) -> None:
    """Replace all tables with empty ones."""
    db.checksums.discard()
    # Full-text tables go first, since they own some of the others.
    tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'sqlite_sequence'"
    for (table,) in db.execute(f"{tables} ORDER BY rootpage").fetchall():
        db.execute(f'DROP TABLE IF EXISTS "{table}"')
    for statement in Path(__file__).with_name("schema.sql").read_text(encoding="utf-8").split(";\n"):
        db.execute(statement)
    write_meta(db, "by", __version__)
    db.execute(f"PRAGMA user_version = {INDEX_VERSION}")


def _use_log(db: _Connection) -> None:
    if db.execute("PRAGMA journal_mode").fetchone()[0] == "wal":
        return
    db.checksums.discard()  # the switch itself does not pass through the log
    # The switch does not wait for other processes. If one is in the way, it is about to make the same switch.
    with suppress(sqlite3.OperationalError):
        db.execute("PRAGMA journal_mode = WAL")
        db.checksums.after_direct_write()
