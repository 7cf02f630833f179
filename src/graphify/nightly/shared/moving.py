"""Move observations from the buffer to the server. Each is deleted here only after it is committed there."""

import json
from itertools import islice

from graphify import feedback
from graphify.buffer import Buffer
from graphify.nightly.local_store import LocalStore
from graphify.nightly.shared.connection import Database
from graphify.nightly.shared.searchable import storable
from graphify.observations import Observation
from graphify.sql import EACH, each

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


def move_observations(db: Database, space: str, local: LocalStore, buffer: Buffer) -> int:
    moved, waiting = 0, feedback.track(local.waiting(), "Moving observations", local.count_waiting())
    while batch := list(islice(waiting, _BATCH)):
        ids = each(one.id for one in batch)
        there = {key for (key,) in buffer.execute(f"SELECT id FROM observations WHERE id IN {EACH}", [ids])}
        # One that has gone meanwhile was purged, or moved by another flush.
        rows = [_row(place, one) for place, one in enumerate(batch) if one.id in there]
        db.run(_INSERT, space=space, rows=json.dumps(rows, ensure_ascii=False))
        moved += buffer.execute(f"DELETE FROM observations WHERE id IN {EACH}", [ids]).rowcount
    return moved


def _row(place: int, one: Observation) -> dict[str, object]:
    one = one._replace(session=one.session[:_MAX_SESSION])
    return {"place": place} | {
        name: storable(value) if isinstance(value, str) else value for name, value in one._asdict().items()
    }
