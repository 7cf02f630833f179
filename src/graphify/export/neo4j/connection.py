"""Reach the server that the environment names, and turn the driver's failures into one line."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from graphify.errors import GraphifyError
from graphify.export.neo4j.unreachable import why_unreachable
from graphify.support.extras import install_command

if TYPE_CHECKING:
    from neo4j import Session

_SCHEMES = {scheme + security for scheme in ("bolt", "neo4j") for security in ("", "+s", "+ssc")}
_BAD_URI = "NEO4J_URI: must be like bolt://localhost:7687 or neo4j+s://example.com"
_TIMEOUT = 5.0  # seconds to connect, and to retry after a deadlock or a change of leader


@dataclass(frozen=True)
class Server:
    """Where Neo4j is, and how to log in."""

    uri: str = field(repr=False)
    address: str  # the only part of the URI that messages show
    user: str
    password: str = field(repr=False)
    database: str | None

    @classmethod
    def from_environment(cls) -> "Server":
        """Read the `NEO4J_*` variables."""
        uri = _variable("NEO4J_URI").strip() or "bolt://localhost:7687"
        user = _variable("NEO4J_USERNAME") or _variable("NEO4J_USER") or "neo4j"
        return cls(uri, _address(uri), user, _variable("NEO4J_PASSWORD"), _variable("NEO4J_DATABASE") or None)


class Database:
    """An open connection, which threads may share."""

    def __init__(self, session: Callable[[], "Session"]) -> None:
        self._session = session

    def run(self, statement: str, **parameters: object) -> list[list[Any]]:
        """Run one statement as one transaction, and return its rows."""
        with self._session() as session:  # reads run as writes too, since a cluster's followers may lag
            return session.execute_write(lambda transaction: transaction.run(statement, parameters).values())


@contextmanager
def connect(server: Server) -> Iterator[Database]:
    """Connect to the server. The driver's failures, in the `with` block too, become a `GraphifyError`."""
    try:
        from neo4j import GraphDatabase
        from neo4j.exceptions import DriverError, Neo4jError
    except ImportError as error:
        raise GraphifyError(f"the Neo4j driver is missing; run {install_command('neo4j')}") from error

    logging.getLogger("neo4j").setLevel(logging.CRITICAL)  # it logs every retry and every hint of the planner
    try:
        driver = GraphDatabase.driver(
            server.uri,
            auth=(server.user, server.password) if server.password else None,
            connection_timeout=_TIMEOUT,
            connection_acquisition_timeout=2 * _TIMEOUT,
            max_transaction_retry_time=_TIMEOUT,
        )
    except (DriverError, ValueError):
        raise GraphifyError(_BAD_URI) from None  # the driver's message quotes it
    reached = False
    bookmarks = GraphDatabase.bookmark_manager()  # each session sees what the others wrote
    session = partial(driver.session, database=server.database, fetch_size=-1, bookmark_manager=bookmarks)
    try:
        with driver:
            try:
                with session() as first:
                    first.run("RETURN 1").consume()  # unlike a managed transaction, this is not retried
            except ValueError as error:  # how the driver says that a host name does not resolve
                raise DriverError from error
            reached = True
            yield Database(session)
    except Neo4jError as error:
        reason = _explain_refusal(server, error.code or "", error.message or "")
        raise GraphifyError(f"{server.address}: {reason}") from None
    except DriverError:
        if reached:
            raise GraphifyError(f"{server.address}: the connection was lost; push again to finish") from None
        raise GraphifyError(f"{server.address}: {why_unreachable(server.uri, _TIMEOUT)}") from None


def _explain_refusal(server: Server, code: str, message: str) -> str:
    if code.endswith(".Unauthorized"):
        if not server.password:
            return "Neo4j asks for a password; set NEO4J_PASSWORD"
        return f"wrong user or password for `{server.user}`; check NEO4J_USERNAME and NEO4J_PASSWORD"
    if code.endswith(".DatabaseNotFound"):
        return f"has no database `{server.database or 'neo4j'}`; check NEO4J_DATABASE"
    if code.endswith(".CredentialsExpired"):
        return f"the password of `{server.user}` must be changed first, as cypher-shell or Neo4j Browser will offer"
    return "Neo4j says: " + (message.strip().partition("\n")[0][:300] or code)


def _variable(name: str) -> str:
    value = os.environ.get(name, "")
    if any("\ud800" <= character <= "\udfff" for character in value):
        raise GraphifyError(f"{name}: is not UTF-8 text")
    return value


def _address(uri: str) -> str:
    if "@" in uri:
        raise GraphifyError("NEO4J_URI: must hold no user or password; set NEO4J_USERNAME and NEO4J_PASSWORD")
    try:
        parts = urlsplit(uri)
        host, port = parts.hostname, parts.port
    except ValueError:
        raise GraphifyError(_BAD_URI) from None
    if parts.scheme not in _SCHEMES or not host:
        raise GraphifyError(_BAD_URI)
    return parts.netloc if port is not None else f"{parts.netloc.rstrip(':')}:7687"
