"""A memory holds to the end of its `until` day. That is worked out at each question, since no file changes then."""

from datetime import date

from graphify.index.database import Index
from graphify.notes.last_day import until_of


def expired_memories(index: Index, memory_folder: str, day: str | None = None) -> dict[int, str]:
    """Return the paths, by file id, of the memories that no longer hold on that day, or today."""
    today = date.fromisoformat(day) if day else date.today()
    return {
        note: path
        for note, path, created, written in index.memories_with_until(memory_folder)
        if (until_of(written, created) or today) < today
    }
