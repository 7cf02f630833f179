"""Erase a purged memory on the server too: at once if it answers, and else at the next flush."""

from collections.abc import Sequence
from pathlib import Path

from graphify.automation.nightly.store import Result
from graphify.automation.postgres import connection
from graphify.automation.postgres.connection import PostgresConnection, connect, server_address
from graphify.automation.postgres.searchable import storable
from graphify.errors import GraphifyError
from graphify.support import feedback
from graphify.support.buffer import Buffer, using_buffer
from graphify.support.sql import write_meta

_PENDING = "purged:"  # with its id, a key in the buffer's `meta`
_ERASE_OBSERVATIONS = "DELETE FROM graphify.observations WHERE space = %(space)s"
_ERASE_BY_TEXT = f"{_ERASE_OBSERVATIONS} AND (strpos(subject, %(text)s) > 0 OR strpos(detail, %(text)s) > 0)"


def purge_shared(root: Path, memory: str, texts: Sequence[str]) -> None:
    """Erase on the server a memory purged in the vault, and the observations that hold one of the texts."""
    if not connection.has_joined(root) and not connection.is_configured(root):
        return
    with using_buffer(root) as buffer:
        write_meta(buffer, _PENDING + memory, None)
        try:
            space = connection.space_to_join(root)  # a guess would erase another vault's observations
            with connect(server_address()) as db:
                for text in filter(None, texts):
                    db.run(_ERASE_BY_TEXT, space=space, text=storable(text))
                erase_pending(db, space, buffer)
        except GraphifyError as error:
            feedback.warn(f"the server may still have it, until a `graphify flush` reaches it: {error}")


def purge_only_shared(root: Path, memory: str) -> None:
    """Erase a memory that is on the server but not in this vault."""
    space = connection.usable_space(root)
    with connect(server_address()) as db:
        if not _erase(db, space, memory):
            raise GraphifyError(f"{db.name}: no shared memory has the id {memory!r}")


def pending_purges(buffer: Buffer) -> list[str]:
    """Return the ids of purged memories that the server may still have."""
    rows = buffer.execute("SELECT key FROM meta WHERE key GLOB ?", [f"{_PENDING}*"])
    return [key.removeprefix(_PENDING) for (key,) in rows]


def erase_pending(db: PostgresConnection, space: str, buffer: Buffer) -> None:
    """Erase those memories on the server."""
    for memory in pending_purges(buffer):
        _erase(db, space, memory)
        buffer.execute("DELETE FROM meta WHERE key = ?", [_PENDING + memory])


def _erase(db: PostgresConnection, space: str, memory: str) -> bool:
    """Erase a memory with its vectors and observations. Return whether it was there."""
    with db.transaction():
        erase = "DELETE FROM graphify.results WHERE space = %(space)s AND id = %(id)s RETURNING result"
        if text := db.one(erase, space=space, id=storable(memory)):
            result = Result.from_json(text, None)
            ids = [*result.observations, *(result.summary.earlier if result.summary else ())]
            db.run(f"{_ERASE_OBSERVATIONS} AND id = ANY(%(ids)s)", space=space, ids=ids)
    return bool(text)
