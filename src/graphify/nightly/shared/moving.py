"""Move observations from the buffer to the server. Each is deleted here only after it is committed there."""

import json
import re
from functools import lru_cache
from itertools import islice
from pathlib import Path

from graphify import feedback
from graphify.buffer import Buffer
from graphify.index.database import EACH, each
from graphify.nightly.local_store import LocalStore
from graphify.nightly.shared.connection import Database
from graphify.nightly.shared.searchable import storable
from graphify.observations import Observation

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
        folders = dict(buffer.execute(f"SELECT id, folder FROM observations WHERE id IN {EACH}", [ids]))
        # One that has gone meanwhile was purged, or moved by another flush.
        rows = [_row(place, one, folders[one.id]) for place, one in enumerate(batch) if one.id in folders]
        db.run(_INSERT, space=space, rows=json.dumps(rows, ensure_ascii=False))
        moved += buffer.execute(f"DELETE FROM observations WHERE id IN {EACH}", [ids]).rowcount
    return moved


def _row(place: int, one: Observation, folder: str) -> dict[str, object]:
    subject, detail = (without_local_paths(text, folder) for text in (one.subject, one.detail))
    one = one._replace(session=one.session[:_MAX_SESSION], subject=subject, detail=detail)
    return {"place": place} | {
        name: storable(value) if isinstance(value, str) else value for name, value in one._asdict().items()
    }


def without_local_paths(text: str, folder: str) -> str:
    """The project's folder and the home folder mean nothing on another machine, and may say who the user is."""
    if len(Path(folder).parts) > 1 and folder in text:
        text = _path(folder).sub(lambda found: "" if found["inside"] else ".", text)
    if len((home := Path.home()).parts) > 1 and str(home) in text:
        text = _path(str(home)).sub(r"~\g<inside>", text)
    return text


@lru_cache(maxsize=256)
def _path(folder: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w.~-]){re.escape(folder)}(?![\w-]|\.\w)(?P<inside>[/\\](?=[\w.]))?")
