"""Date the periodic notes by the vault's own formats, which parsing one file cannot know."""

import json

from graphify.index.database import Index
from graphify.notes.dates import note_date
from graphify.notes.periodic import Calendar


def date_notes(index: Index, calendar: Calendar, after: int) -> bool:
    """Set the date of the notes whose id is above `after`. Returns whether any date changed."""
    rows = index.execute(
        "SELECT id, path, date, properties FROM files JOIN details USING (id)"
        " WHERE id > ? AND kind IN ('note', 'canvas')",
        [after],
    )
    changes = []
    for file_id, path, stored, properties in rows.fetchall():
        day = note_date(path, json.loads(properties), by_format=calendar.date_of(path))
        if day != stored:
            changes.append((day, file_id))
    index.executemany("UPDATE files SET date = ? WHERE id = ?", changes)
    return bool(changes)
