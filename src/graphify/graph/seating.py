"""Keep each community's layout from one build to the next, since an edit changes the links of only a few.

A layout is stored under a digest of all that it depends on, so it is the same as one that is worked out anew.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from hashlib import blake2b
from pathlib import Path

import orjson

from graphify import __version__
from graphify.index.workers import Workers

_VERSION = 2  # raise it with any change to how `layout.py` seats a community

Pairs = list[tuple[int, int]]  # the members that are linked, by their numbers
_WorkOut = Callable[[int, Pairs], list[int]]  # from the number of members and their pairs to each one's seat


class SeatingCache:
    """Which seat each member of a community has. The file holds only numbers, and losing it costs only time."""

    def __init__(self, file: Path | None = None) -> None:
        self._file = file
        self._stored: dict[str, list[int]] = {}
        self._used: dict[str, list[int]] = {}
        self._wait_for_worker: Callable[[], dict[str, list[int]]] = dict
        if file:
            with suppress(OSError, ValueError, TypeError):
                stored = dict(orjson.loads(file.read_bytes()))
                self._stored = {key: seats for key, seats in stored.items() if _is_whole(seats)}

    def work_ahead(self, communities: Iterable[tuple[int, Pairs]], work_out: _WorkOut, workers: Workers) -> None:
        """Have another core work out the seats that are not stored, for `seats` to take later."""
        wanted = {_key(count, pairs): (count, pairs) for count, pairs in communities}
        missing = {key: community for key, community in wanted.items() if key not in self._stored}
        self._wait_for_worker = cache(workers.start(partial(_work_out_all, missing, work_out)))

    def seats(self, count: int, pairs: Pairs, work_out: _WorkOut) -> list[int]:
        """Return the seat of each of `count` members: as stored or worked out ahead, or else from `work_out`."""
        key = _key(count, pairs)
        known = self._stored.get(key) or self._wait_for_worker().get(key, [])
        self._used[key] = known if len(known) == count else work_out(count, pairs)
        return self._used[key]

    def save(self) -> None:
        """Store the layouts that were asked for, and no others."""
        if self._file and self._used != self._stored:
            with suppress(OSError):  # half a file is not JSON, and so counts as none
                self._file.write_bytes(orjson.dumps(self._used))


def _key(count: int, pairs: Pairs) -> str:
    return blake2b(orjson.dumps([_VERSION, __version__, count, pairs]), digest_size=16).hexdigest()


def _work_out_all(communities: dict[str, tuple[int, Pairs]], work_out: _WorkOut) -> dict[str, list[int]]:
    return {key: work_out(count, pairs) for key, (count, pairs) in communities.items()}


def _is_whole(seats: list[int]) -> bool:
    return set(map(type, seats)) == {int} and sorted(seats) == list(range(len(seats)))
