"""Keep each community's layout from one build to the next, since an edit changes the links of only a few.

A layout is stored under a digest of all that it depends on, so it is the same as one that is worked out anew.
"""

from collections.abc import Callable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

import orjson

from graphify import __version__

_VERSION = 2  # raise it with any change to how `layout.py` seats a community

Pairs = list[tuple[int, int]]  # the members that are linked, by their numbers


class SeatingCache:
    """Which seat each member of a community has. The file holds only numbers, and losing it costs only time."""

    def __init__(self, file: Path | None = None) -> None:
        self._file = file
        self._stored: dict[str, list[int]] = {}
        self._used: dict[str, list[int]] = {}
        if file:
            with suppress(OSError, ValueError, TypeError):
                stored = dict(orjson.loads(file.read_bytes()))
                self._stored = {key: seats for key, seats in stored.items() if _is_whole(seats)}

    def seats(self, count: int, pairs: Pairs, work_out: Callable[[int, Pairs], list[int]]) -> list[int]:
        """Return the seat of each of `count` members: as stored, or else from `work_out`."""
        key = blake2b(orjson.dumps([_VERSION, __version__, count, pairs]), digest_size=16).hexdigest()
        stored = self._stored.get(key, [])
        self._used[key] = stored if len(stored) == count else work_out(count, pairs)
        return self._used[key]

    def save(self) -> None:
        """Store the layouts that were asked for, and no others."""
        if self._file and self._used != self._stored:
            with suppress(OSError):  # half a file is not JSON, and so counts as none
                self._file.write_bytes(orjson.dumps(self._used))


def _is_whole(seats: list[int]) -> bool:
    return set(map(type, seats)) == {int} and sorted(seats) == list(range(len(seats)))
