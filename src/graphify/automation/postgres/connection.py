"""Find a vault's server and its space there, connect, and turn the driver's failures into one-line errors.

An address may hold a password, so no message quotes it. Spaces keep one vault's observations out of another's notes.
"""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from graphify.errors import GraphifyError
from graphify.memory.filenames import kebab
from graphify.settings import user_settings, vault_settings
from graphify.support.extras import install_command
from graphify.support.folders import user_folder, vault_folder

if TYPE_CHECKING:
    from psycopg import Connection

VARIABLE = "GRAPHIFY_POSTGRES_URL"
NOT_CONFIGURED = f"no Postgres is configured; set {VARIABLE}, or the user setting `postgres_url`"
# With a bare @, / or ? around the password, libpq may take a part of it for the host or the database, and quote that.
_URL = re.compile(r"postgres(?:ql)?://(?:[^@/?:]*(?P<password>:[^@/?]*)?@)?[^@]*")
OFF = "off"
_DEFAULT = "default"
_MARK = "shared"  # an empty file in the state folder of a vault that has used the server
# A laptop that goes to sleep says no goodbye. So both ends give the other up after about a minute, locks and all.
_DEFAULTS = {
    "connect_timeout": "5",
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "keepalives_count": "3",
    "tcp_user_timeout": "60000",
    "fallback_application_name": "graphify",
}
_SESSION = "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3; SET jit = off"
SCHEMA_VERSION = 2  # version 1 kept letters such as ø, and vowel marks, in the searchable words


@dataclass(frozen=True)
class Address:
    """The server's URL, and the variable or setting that it came from."""

    url: str = field(repr=False)
    source: str

    def malformed(self) -> GraphifyError:
        """Return the error for a URL that cannot be used, which does not quote it."""
        return GraphifyError(
            f"{self.source}: must be like postgresql://user@host:5432/database,"
            " with any other @, /, ? or % written as %40, %2F, %3F or %25"
        )


def is_configured(root: Path) -> bool:
    """Return whether the user has named a server, and this vault is not kept off it."""
    has_address = os.environ.get(VARIABLE, "").strip() or user_settings().postgres_url.strip()
    return bool(has_address) and space_of(root) != OFF


def server_address() -> Address:
    """Return the checked address, from the environment or else the user's settings."""
    address = Address(os.environ.get(VARIABLE, "").strip(), VARIABLE)
    if not address.url:
        source = f"{user_folder('config') / 'config.toml'}: `postgres_url`"
        address = Address(user_settings().postgres_url.strip(), source)
    if not address.url:
        raise GraphifyError(NOT_CONFIGURED)
    if not (found := _URL.fullmatch(address.url)) or not address.url.isprintable():
        raise address.malformed()
    if address.source != VARIABLE and (found["password"] or re.search(r"[?&]\w*password=", unquote(address.url))):
        raise GraphifyError(f"{address.source}: must hold no password; put that in ~/.pgpass or PGPASSWORD")
    return address


def space_of(root: Path) -> str:
    """Return the name of the vault's space, which may be `OFF`."""
    given = vault_settings(root).shared_space
    if given and not kebab(given):
        raise GraphifyError(f"{_settings_file(root)}: `shared_space` must have a letter or a digit")
    return kebab(given) or _DEFAULT


def usable_space(root: Path) -> str:
    """Return the name of the vault's space, or raise if the vault is kept off the server."""
    if (space := space_of(root)) == OFF:
        raise GraphifyError(f'{_settings_file(root)}: `shared_space = "{OFF}"` keeps this vault off Postgres')
    return space


def space_to_join(root: Path) -> str:
    """Return the space to write to. A vault that names none gets the default, unless the machine has several."""
    own = vault_folder("state", root)
    others = {file.parent for name in ("buffer.sqlite", _MARK) for file in own.parent.glob(f"*/{name}")} - {own}
    if others and not vault_settings(root).shared_space and not has_joined(root):
        raise GraphifyError(
            f"{_settings_file(root)}: this machine has several vaults, so say whom this one shares with:"
            f' set `shared_space` to "{_DEFAULT}", to a name of its own, or to "{OFF}"'
        )
    return usable_space(root)


def has_joined(root: Path) -> bool:
    """Return whether the vault has used the server."""
    return (vault_folder("state", root) / _MARK).exists()


def record_joining(root: Path) -> None:
    """Record that the vault has used the server."""
    (vault_folder("state", root) / _MARK).touch()


def _settings_file(root: Path) -> Path:
    return root / ".graphify" / "config.toml"


class PostgresConnection:
    """A connection. Outside `transaction`, each statement commits by itself."""

    def __init__(self, connection: "Connection[Any]", name: str) -> None:
        self._connection = connection
        self.name = name

    def run(self, statement: str, **values: object) -> list[Any]:
        """Run a statement and return its rows, if it has any."""
        with self._explained():
            cursor = self._connection.execute(statement.encode(), values or None)
            return cursor.fetchall() if cursor.description else []

    def one(self, statement: str, **values: object) -> Any:
        """Return the first value of the first row, or None if there is no row."""
        rows = self.run(statement, **values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Run the block in one transaction."""
        with self._explained(), self._connection.transaction():
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from psycopg import Error

        try:
            yield
        except Error as error:
            cause = "the connection was lost" if self._connection.closed else f"Postgres says: {_first_line(error)}"
            raise GraphifyError(f"{self.name}: {cause}") from None


@contextmanager
def connect(address: Address) -> Iterator[PostgresConnection]:
    """Connect to the server, and create the tables if they are missing. Failures are errors that say what to do."""
    try:
        import psycopg
        from psycopg.conninfo import conninfo_to_dict
    except ImportError as error:
        raise GraphifyError(f"the Postgres driver is missing; run {install_command('postgres')}") from error

    logging.getLogger("psycopg").setLevel(logging.CRITICAL)  # it logs a failure that it then raises
    try:
        given: dict[str, Any] = _DEFAULTS | conninfo_to_dict(address.url) | {"client_encoding": "UTF8"}
    except (psycopg.Error, ValueError):
        raise address.malformed() from None  # the driver's message quotes it
    if not re.fullmatch(r"[0-9,]*", given.get("port", "")):
        raise address.malformed()
    host, port = (given.get(key) or os.environ.get(f"PG{key.upper()}") for key in ("host", "port"))
    name = f"Postgres at {host or 'localhost'}:{port or 5432}"
    try:
        # Unprepared, each statement is planned for the tables as they are: a first flush makes them a lot larger.
        connection = psycopg.connect(**given, autocommit=True, prepare_threshold=None)
    except (psycopg.Error, ValueError) as error:
        raise GraphifyError(f"{name}: {_refusal(_first_line(error), address)}") from None
    with closing(connection):
        database = PostgresConnection(connection, name)
        database.run(_SESSION)
        _prepare(database)
        yield database


def _refusal(message: str, address: Address) -> str:
    if "no password supplied" in message:
        return "asks for a password; put it in ~/.pgpass or PGPASSWORD"
    if "password authentication failed" in message:
        return f"wrong user or password; check {address.source}, and ~/.pgpass or PGPASSWORD"
    if "FATAL:" in message:
        return "refuses the connection: " + message.partition("FATAL:")[2].strip()
    return f"cannot be reached ({message.rpartition('failed: ')[2]}); start it, or check {address.source}"


def _first_line(error: Exception) -> str:
    """Return an error's first line, since later lines may quote a row."""
    return str(error).strip().partition("\n")[0][:300]


def _prepare(db: PostgresConnection) -> None:
    """Create or upgrade the tables if this is the first machine to connect, and refuse those of a newer graphify."""
    version = _version(db)
    if version < SCHEMA_VERSION:
        # A lock of the session, so that the transaction begins after another machine's has ended, and sees its work.
        db.run("SELECT pg_advisory_lock(%(key)s)", key=lock_key("schema"))
        with db.transaction():
            if not _exists(db):
                _create(db)
            elif _version(db) < SCHEMA_VERSION:
                _upgrade(db)
        db.run("SELECT pg_advisory_unlock(%(key)s)", key=lock_key("schema"))
        version = _version(db)  # a newer graphify may have had the lock first
    if version > SCHEMA_VERSION:
        raise GraphifyError(f"{db.name}: its tables are from a newer graphify; upgrade to use them")
    _find_pgvector(db)


def lock_key(name: str) -> int:
    """Return the advisory lock's number for a name."""
    return int.from_bytes(blake2b(f"graphify {name}".encode(), digest_size=8).digest(), signed=True)


def _exists(db: PostgresConnection) -> bool:
    return bool(db.one("SELECT true FROM pg_tables WHERE schemaname = 'graphify' AND tablename = 'version'"))


def _version(db: PostgresConnection) -> int:
    return db.one("SELECT coalesce(max(version), 0) FROM graphify.version") if _exists(db) else 0


def _upgrade(db: PostgresConnection) -> None:
    from graphify.automation.postgres.searchable import index_words_again  # it imports this module

    index_words_again(db)
    db.run(f"UPDATE graphify.version SET version = {SCHEMA_VERSION}")


def _create(db: PostgresConnection) -> None:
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


def _find_pgvector(db: PostgresConnection) -> None:
    """Put pgvector on the search path, since hosts keep extensions in a schema of their choice."""
    db.run(
        "SELECT set_config('search_path', extnamespace::regnamespace::text, false)"
        " FROM pg_extension WHERE extname = 'vector'"
    )
