"""Tell which earlier memories a new statement reverses."""

from typing import NamedTuple

from graphify.memory.memories import Memory
from graphify.memory.neighbours import find_nearby_notes
from graphify.memory.reader import Reader


class Verdict(NamedTuple):
    """What a new statement means for the active memories."""

    duplicate: Memory | None  # says the same
    retires: list[Memory]  # are surely reversed
    unsure: list[Memory]  # may be reversed, or are so only in part
    nearest: list[Memory]  # on the same subject, the closest first; those above are among them


def weigh(reader: Reader, text: str, *, is_retraction: bool = False, project: str | None = None) -> Verdict:
    """Compare a statement with the memories of `project`, by default the reader's. Nothing is written."""
    nearby = find_nearby_notes(reader, text, project or reader.project)
    return Verdict(None if is_retraction else nearby.duplicate, [], nearby.conflicts, nearby.conflicts)
