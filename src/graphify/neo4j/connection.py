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
from graphify.extras import install_command

if TYPE_CHECKING:
    from neo4j import ManagedTransaction, Session

_SCHEMES = {scheme + security for scheme in ("bolt", "neo4j") for security in ("", "+s", "+ssc")}
_PATIENCE = 5.0  # seconds to connect, and to retry after a deadlock or a change of leader


@dataclass(frozen=True)
class Server:
    uri: str = field(repr=False)
    address: str  # the only part of the URI that messages show
    user: str
    password: str = field(repr=False)
    database: str | None

    @classmethod
    def from_environment(cls) -> "Server":
        uri = _variable("NEO4J_URI").strip() or "bolt://localhost:7687"
        user = _variable("NEO4J_USERNAME") or _variable("NEO4J_USER") or "neo4j"
        return cls(uri, _address(uri), user, _variable("NEO4J_PASSWORD"), _variable("NEO4J_DATABASE") or None)


class Database:
    """Each call is one transaction, and threads may call at once."""

    def __init__(self, session: Callable[[], "Session"]) -> None:
        self._session = session

    def run(self, statement: str, **parameters: object) -> list[list[Any]]:
        def work(transaction: "ManagedTransaction") -> list[list[Any]]:
            return transaction.run(statement, parameters).values()

        with self._session() as session:
            return session.execute_write(work)  # reads too, since a cluster's followers may lag


@contextmanager
def connect(server: Server) -> Iterator[Database]:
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
            connection_timeout=_PATIENCE,
            connection_acquisition_timeout=2 * _PATIENCE,
            max_transaction_retry_time=_PATIENCE,
        )
    except (DriverError, ValueError):
        raise _bad_uri() from None  # the driver's message quotes it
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
        raise GraphifyError(f"{server.address}: {_refusal(server, error.code or '', error.message or '')}") from None
    except DriverError:
        if reached:
            raise GraphifyError(f"{server.address}: the connection was lost; push again to finish") from None
        raise GraphifyError(
            f"{server.address}: no Neo4j answers there; start it, or check the scheme and Bolt port in NEO4J_URI"
        ) from None


def _refusal(server: Server, code: str, message: str) -> str:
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
        raise _bad_uri() from None
    if parts.scheme not in _SCHEMES or not host:
        raise _bad_uri()
    return parts.netloc if port is not None else f"{parts.netloc.rstrip(':')}:7687"


def _bad_uri() -> GraphifyError:
    return GraphifyError("NEO4J_URI: must be like bolt://localhost:7687 or neo4j+s://example.com")
