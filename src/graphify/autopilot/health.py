"""What the hooks and the nightly run have been doing."""

import json
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from graphify.buffer import using_buffer
from graphify.hook_log import recent_errors
from graphify.notes.paths import normalise
from graphify.sql import read_meta

# The last row of each, since the page asks every few seconds and `time` has no index.
_LAST_ROWS = [
    f"SELECT time FROM {table} ORDER BY rowid DESC LIMIT 1" for table in ("observations", "jobs", "injections")
]
_ACTIVITY = [*_LAST_ROWS, "SELECT max(time) FROM heard", "SELECT max(time) FROM transcripts"]


def health_of(root: Path, revision: str) -> dict[str, object]:
    with using_buffer(root, patience=5) as buffer:
        times = [time for query in _ACTIVITY for (time,) in buffer.execute(query) if time]
        (observations,) = buffer.execute("SELECT count(*) FROM observations WHERE processed IS NULL").fetchone()
        (jobs,) = buffer.execute("SELECT count(*) FROM jobs").fetchone()
        night = read_meta(buffer, "nightly")
    errors = []
    for time, event, message in reversed(recent_errors()):
        with suppress(ValueError):  # a line that a full disk cut short
            errors.append({"time": datetime.fromisoformat(time).astimezone(), "event": event, "message": message})
    last_activity = datetime.fromtimestamp(max(times)).astimezone() if times else None
    return {
        "vault": normalise(root.name),
        "revision": revision,
        "hooks": {"last_activity": last_activity, "errors": errors},
        "waiting": {"observations": observations, "jobs": jobs},
        "nightly": json.loads(night) if night else None,
    }
