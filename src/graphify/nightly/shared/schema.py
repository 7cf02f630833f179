"""Make the tables when the first machine connects, and refuse those of a newer graphify."""

from hashlib import blake2b
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.nightly.shared.connection import Database

SCHEMA_VERSION = 1


def prepare(db: Database) -> None:
    if not _exists(db):
        # A lock of the session, so that the transaction begins after another machine's has ended, and sees its work.
        db.run("SELECT pg_advisory_lock(%(key)s)", key=lock_key("schema"))
        if not _exists(db):
            with db.transaction():
                _create(db)
        db.run("SELECT pg_advisory_unlock(%(key)s)", key=lock_key("schema"))
    if (db.one("SELECT max(version) FROM graphify.version") or 0) > SCHEMA_VERSION:
        raise GraphifyError(f"{db.name}: its tables are from a newer graphify; upgrade to use them")
    _find_pgvector(db)


def lock_key(name: str) -> int:
    return int.from_bytes(blake2b(f"graphify {name}".encode(), digest_size=8).digest(), signed=True)


def _exists(db: Database) -> bool:
    return bool(db.one("SELECT true FROM pg_tables WHERE schemaname = 'graphify' AND tablename = 'version'"))


def _create(db: Database) -> None:
    if (encoding := db.one("SHOW server_encoding")) != "UTF8":
        raise GraphifyError(f"{db.name}: the database is in {encoding}; use one made with `ENCODING 'UTF8'`")
    try:
        db.run("CREATE EXTENSION IF NOT EXISTS vector")
    except GraphifyError as error:
        raise GraphifyError(
            f"{error}; install pgvector on the server,"
            " and have a superuser run `CREATE EXTENSION vector` in the database"
        ) from None
    _find_pgvector(db)
    if not db.one("SELECT true FROM pg_namespace WHERE nspname = 'graphify'"):  # an administrator may have made it
        db.run("CREATE SCHEMA graphify")
    db.run(Path(__file__).with_name("schema.sql").read_text(encoding="utf-8"))
    db.run(f"INSERT INTO graphify.version VALUES ({SCHEMA_VERSION})")


def _find_pgvector(db: Database) -> None:
    """Hosts put extensions in a schema of their choice."""
    db.run(
        "SELECT set_config('search_path', extnamespace::regnamespace::text, false)"
        " FROM pg_extension WHERE extname = 'vector'"
    )
