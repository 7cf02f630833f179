"""Store the passages' vectors. They have their own file, since they cost far more to make again than the index."""

import json
import sqlite3
from _blake2 import blake2b  # what hashlib exports, without loading OpenSSL for every question
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from contextvars import copy_context
from pathlib import Path
from zlib import crc32

from graphify.errors import GraphifyError, database_failure
from graphify.index.database import Index, connect
from graphify.index.queries.text import PASSAGE_BITS
from graphify.notes.paths import title_of
from graphify.support.file_access import delete_file
from graphify.support.graph_folders import graph_folder, graph_of
from graphify.support.sql import EACH, each, transaction

VECTORS_VERSION = 2
_MAX_CHARACTERS = 2000  # well inside what the usual models read


def vectors_file(root: Path) -> Path:
    """Return the path of a vault's vectors."""
    return graph_folder("cache", root) / "vectors.sqlite"


def start_from_vaults_vectors(root: Path) -> None:
    """Give a repository's new graph a copy of the vault's vectors, so that only its own files have to be embedded."""
    own = vectors_file(root)
    with graph_of(None):
        vaults = vectors_file(root)
    if vaults.exists() and not own.exists():
        try:
            with closing(connect(vaults)) as source, closing(connect(own)) as copy:
                source.backup(copy)
        except sqlite3.Error as error:
            delete_file(own)
            raise database_failure(vaults, error) from error


def embedded_text(path: str, lines: Iterable[str]) -> str:
    """Return what is embedded for a passage: its note's title, and its text."""
    return "\n".join([title_of(path), *filter(None, lines)])[:_MAX_CHARACTERS]


def passage_digests(index: Index, ids: Iterable[int] | None = None) -> dict[int, bytes]:
    """Return the key of each passage's vector, by passage id: of all, hidden ones too, or of those in `ids`."""
    if ids is None:
        return dict(index.execute("SELECT id, digest FROM passages"))
    return dict(index.execute(f"SELECT id, digest FROM passages WHERE id IN {EACH}", [each(ids)]))


def passage_texts(index: Index, ids: Iterable[int]) -> dict[int, str]:
    """Return what is embedded for each of these passages, if it is still there."""
    query = f"""SELECT passages.id, path, pieces FROM passages
        JOIN main.files ON files.id = passages.id >> {PASSAGE_BITS} WHERE passages.id IN {EACH}"""
    return {
        passage: embedded_text(path, (piece[2] for piece in json.loads(pieces)))
        for passage, path, pieces in index.execute(query, [each(ids)])
    }


def sample_texts(index: Index, count: int) -> list[str]:
    """Return the texts of some passages, which are the same ones whenever the notes are."""
    return list(passage_texts(index, index.column("SELECT id FROM passages ORDER BY digest LIMIT ?", count)).values())


def digest(text: str) -> bytes:
    """Return the key of a text's vector, which so outlives moves, reindexing and edits elsewhere in the note."""
    return blake2b(text.encode(), digest_size=12).digest()


class DamagedVectorsError(GraphifyError):
    """The vectors' file is damaged, and has to be made again."""


class VectorStore:
    """One model's vectors, as little-endian 16-bit floats."""

    def __init__(self, db: sqlite3.Connection, model: str) -> None:
        self._db = db
        self._model = model

    def read(self) -> dict[bytes, bytes]:
        """Return the vectors by digest. One that does not match its checksum is left out, and so is made again."""
        # The plus has the table read in order, which is quicker than by its key.
        query = "SELECT CAST(digest AS BLOB), CAST(vector AS BLOB), checksum FROM vectors WHERE +model = ?"
        rows = self._db.execute(query, [self._model])
        return {key: vector for key, vector, checksum in rows if checksum == _checksum(key, vector)}

    def is_empty(self) -> bool:
        """Return whether this model has made no vector here."""
        return self._db.execute("SELECT 1 FROM vectors WHERE model = ?", [self._model]).fetchone() is None

    def add(self, vectors: dict[bytes, bytes], still_wanted: Callable[[], Collection[bytes]] | None = None) -> None:
        """Store vectors by digest. `still_wanted` is asked under the lock, so that a purge cannot come in between."""
        with transaction(self._db, writing=True):
            keys = vectors.keys() & still_wanted() if still_wanted else vectors.keys()
            rows = ((self._model, key, vectors[key], _checksum(key, vectors[key])) for key in keys)
            self._db.executemany("REPLACE INTO vectors VALUES (?, ?, ?, ?)", rows)

    def forget_model(self) -> None:
        """Delete this model's vectors."""
        self._db.execute("DELETE FROM vectors WHERE model = ?", [self._model])

    def keep_only(self, digests: set[bytes]) -> None:
        """Delete all other vectors, of every model: a vector gives away much of its text."""
        with transaction(self._db, writing=True):
            rows = self._db.execute("SELECT model, digest FROM vectors").fetchall()
            stale = [row for row in rows if row[1] not in digests]
            self._db.executemany("DELETE FROM vectors WHERE model = ? AND digest = ?", stale)


@contextmanager
def vector_store(root: Path, model: str) -> Iterator[VectorStore]:
    """Open one model's vectors, making or upgrading the file as needed."""
    path = vectors_file(root)
    try:
        with closing(connect(path)) as db:
            db.execute("PRAGMA cache_size = -256")  # each page is read once, so keeping it would only cost memory
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > VECTORS_VERSION:
                raise GraphifyError(f"{path}: is from a later graphify; upgrade, or delete it")
            if version < VECTORS_VERSION:
                _upgrade(db)
            yield VectorStore(db, model)
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise DamagedVectorsError(f"{path}: is damaged; `graphify embed` makes it again") from error
        raise database_failure(path, error) from error


@contextmanager
def read_meanwhile(root: Path, model: str) -> Iterator[dict[bytes, bytes]]:
    """Read one model's vectors in another thread. The dictionary has them, by digest, once the block has ended."""
    from threading import Thread  # `concurrent.futures` takes half as long to import as this saves

    vectors: dict[bytes, bytes] = {}
    failures: list[Exception] = []

    def read() -> None:
        try:
            with vector_store(root, model) as store:
                vectors.update(store.read())
        except Exception as error:
            failures.append(error)

    thread = Thread(target=copy_context().run, args=[read])
    thread.start()
    try:
        yield vectors
    finally:
        thread.join()
    if failures:
        raise failures[0]


def scrub_vectors(root: Path) -> None:
    """Erase deleted vectors from the file's free pages."""
    with closing(connect(vectors_file(root))) as db:
        db.execute("VACUUM")


def _checksum(key: bytes | None, vector: bytes | None) -> int:
    return crc32(vector or b"", crc32(key or b""))


def _upgrade(db: sqlite3.Connection) -> None:
    """Make the table, or add the checksums that version 1 lacks."""
    db.create_function("checksum_of", 2, _checksum)
    with transaction(db, writing=True):
        if db.execute("PRAGMA user_version").fetchone()[0] < VECTORS_VERSION:  # another process may have been first
            db.execute("CREATE TABLE IF NOT EXISTS vectors (model, digest, vector, PRIMARY KEY (model, digest))")
            db.execute("ALTER TABLE vectors ADD COLUMN checksum")
            db.execute("UPDATE vectors SET checksum = checksum_of(digest, vector)")
            db.execute(f"PRAGMA user_version = {VECTORS_VERSION}")
