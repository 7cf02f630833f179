"""The store that several machines share, and the flush that moves observations into it."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from graphify.agent.observations import Observation
from graphify.automation.nightly.local_store import LocalStore, project_finder, screen_buffer
from graphify.automation.nightly.store import KEPT, Result
from graphify.automation.postgres import connection
from graphify.automation.postgres.connection import PostgresConnection, connect, is_configured, lock_key
from graphify.automation.postgres.erasing import erase_pending
from graphify.automation.postgres.searchable import embed_missing, memory_row, storable
from graphify.index.refresh import check_folder
from graphify.models.embeddings import Embedder
from graphify.support import feedback
from graphify.support.buffer import Buffer, using_buffer
from graphify.support.locks import LockedError, locked
from graphify.support.sql import EACH, each

_PAGE = 2000
_OURS = "space = %(space)s"
_ADD_RESULTS = """
INSERT INTO graphify.results (space, id, project, time, kept, result, settled)
SELECT %(space)s, id, project, time, kept, result, %(now)s
FROM json_to_recordset(%(rows)s::json) AS given (id text, project text, time float8, kept bool, result text)
"""
_ADD_MEMORIES = """
INSERT INTO graphify.memories
SELECT (SELECT number FROM graphify.results WHERE space = %(space)s AND id = given.id),
    %(space)s, project, day, type, tags, english, words::tsvector || to_tsvector('english', to_stem)
FROM json_to_recordset(%(rows)s::json)
    AS given (id text, project text, day text, type text, tags text[], english bool, words text, to_stem text)
"""
_BATCH = 500
_MAX_SESSION = 200  # characters; it is part of an index's key
# Ids are taken in order, so that two flushes of the same rows cannot wait for each other.
_INSERT = """
WITH given AS (
    SELECT * FROM json_to_recordset(%(rows)s::json) AS given (
        place int, id text, session text, time float8, project text, tool text, subject text, detail text, failed bool
    )
), new AS (
    INSERT INTO graphify.received SELECT %(space)s, id FROM given ORDER BY id ON CONFLICT DO NOTHING RETURNING id
)
INSERT INTO graphify.observations (space, id, session, time, project, tool, subject, detail, failed)
SELECT %(space)s, id, session, time, project, tool, subject, detail, failed FROM given
WHERE id IN (SELECT id FROM new) ORDER BY place
"""


@contextmanager
def open_shared(root: Path) -> Iterator["SharedStore"]:
    """Connect to the server, and join the vault's space."""
    address = connection.server_address()
    space = connection.space_to_join(root)
    with connect(address) as db:
        connection.record_joining(root)
        yield SharedStore(db, space)


class SharedStore:
    """The `NightlyStore` in one space of the server."""

    def __init__(self, db: PostgresConnection, space: str) -> None:
        self._db = db
        self._space = space

    def take_turn(self) -> bool:
        """Try to lock the space for a nightly run. The lock ends with the connection, so a killed run frees it."""
        return bool(self._db.one("SELECT pg_try_advisory_lock(%(key)s)", key=lock_key(f"nightly {self._space}")))

    def flush(self, local: LocalStore, buffer: Buffer) -> int:
        """Move observations here and return how many. Each leaves the buffer only after it is committed here."""
        erase_pending(self._db, self._space, buffer)
        moved = 0
        waiting = feedback.track(local.waiting(), "Moving observations", local.count_waiting())
        while batch := list(islice(waiting, _BATCH)):
            ids = each(observation.id for observation in batch)
            there = {key for (key,) in buffer.execute(f"SELECT id FROM observations WHERE id IN {EACH}", [ids])}
            # One that has gone meanwhile was purged, or moved by another flush.
            rows = [_row(place, observation) for place, observation in enumerate(batch) if observation.id in there]
            self._run(_INSERT, rows=json.dumps(rows, ensure_ascii=False))
            moved += buffer.execute(f"DELETE FROM observations WHERE id IN {EACH}", [ids]).rowcount
        return moved

    def embed_missing(self, embedder: Embedder) -> int:
        """Embed the space's memories that have no vector yet."""
        return embed_missing(self._db, self._space, embedder)

    def waiting(self) -> Iterator[Observation]:
        query = (
            "SELECT number, id, session, time, project, tool, subject, detail, failed FROM graphify.observations"
            f" WHERE {_OURS} AND processed IS NULL AND (session, time, number) > (%(session)s, %(time)s, %(number)s)"
            f" ORDER BY session, time, number LIMIT {_PAGE}"
        )
        number, session, when = 0, "", float("-inf")
        while rows := self._run(query, session=session, time=when, number=number):
            number, _, session, when = rows[-1][:4]
            yield from (Observation._make(row[1:]) for row in rows)

    def count_waiting(self) -> int:
        return int(self._run(f"SELECT count(*) FROM graphify.observations WHERE {_OURS} AND processed IS NULL")[0][0])

    def settle(self, results: Sequence[Result]) -> None:
        rows = [
            {
                "id": result.id,
                "project": result.project,
                "time": result.time,
                "kept": result.outcome in KEPT,
                "result": result.as_json(),
            }
            for result in results
        ]
        memories = [memory_row(result, result.summary) for result in results if result.summary]
        now = time.time()
        ids = [own_id for result in results for own_id in result.observations]
        with self._db.transaction():
            self._run(_ADD_RESULTS, rows=json.dumps(rows), now=now)
            self._run(_ADD_MEMORIES, rows=json.dumps(memories))
            mark = f"UPDATE graphify.observations SET processed = %(now)s WHERE {_OURS} AND id = ANY(%(ids)s)"
            self._run(mark, now=now, ids=ids)

    def recent(self, project: str, limit: int) -> list[Result]:
        last = "kept AND project = %(project)s ORDER BY number DESC LIMIT %(most)s"
        return self._results(last, project=project, most=limit)[::-1]

    def unwritten(self, limit: int) -> list[Result]:
        return self._results("kept AND path IS NULL ORDER BY time, id LIMIT %(most)s", most=limit)

    def written(self, results: Sequence[Result]) -> None:
        paths = {result.id: result.path for result in results}
        update = f"UPDATE graphify.results SET path = %(paths)s::jsonb ->> id WHERE {_OURS} AND id = ANY(%(ids)s)"
        self._run(update, paths=json.dumps(paths), ids=list(paths))

    def for_report(self, day: str) -> list[Result]:
        finished = "reported IS NULL AND (path IS NOT NULL OR NOT kept)"
        self._run(f"UPDATE graphify.results SET reported = %(day)s WHERE {_OURS} AND {finished}", day=day)
        return self._results("reported = %(day)s ORDER BY time, id", day=day)

    def prune(self, before: float) -> None:
        """Delete old observations and dropped results. The memories stay, for `recall --shared`."""
        self._run(f"DELETE FROM graphify.observations WHERE {_OURS} AND processed < %(before)s", before=before)
        done = "NOT kept AND settled < %(before)s AND reported IS NOT NULL"
        self._run(f"DELETE FROM graphify.results WHERE {_OURS} AND {done}", before=before)

    def _results(self, where: str, **values: object) -> list[Result]:
        rows = self._run(f"SELECT result, path FROM graphify.results WHERE {_OURS} AND {where}", **values)
        return [Result.from_json(*row) for row in rows]

    def _run(self, statement: str, **values: object) -> list[Any]:
        return self._db.run(statement, space=self._space, **values)


def _row(place: int, observation: Observation) -> dict[str, object]:
    observation = observation._replace(session=observation.session[:_MAX_SESSION])
    row = {name: storable(value) if isinstance(value, str) else value for name, value in observation._asdict().items()}
    return {"place": place} | row


@dataclass(frozen=True)
class Flushed:
    """How many observations were moved. `local`: no Postgres is configured. `busy`: another run is at work."""

    status: Literal["flushed", "local", "busy"]
    moved: int = 0


def flush(root: Path) -> Flushed:
    """Move the buffer's observations to the server, outside the nightly run."""
    check_folder(root)
    if not is_configured(root):
        return Flushed("local")
    try:
        with locked(root, "nightly", timeout=0), open_shared(root) as shared, using_buffer(root) as buffer:
            screen_buffer(buffer)
            return Flushed("flushed", shared.flush(LocalStore(buffer, project_finder(root)), buffer))
    except LockedError:
        return Flushed("busy")
