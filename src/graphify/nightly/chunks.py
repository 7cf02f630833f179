"""Group observations by conversation and time."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from graphify.observations import Observation

MAX_CHUNK = 20
GAP = 60.0  # seconds
_MAX_STRETCH = 100  # chunks that are in memory at once

Chunk = list[Observation]


class Stretch(NamedTuple):
    """Chunks that follow each other in one conversation."""

    chunks: list[Chunk]
    growing: int  # the observations after them, in a chunk that may get more


def stretches(observations: Iterable[Observation], quiet_since: float) -> Iterator[Stretch]:
    """A conversation's last chunk is closed if it is full, or has had nothing since that time."""
    for _, some in groupby(observations, lambda one: (one.session, one.project)):
        chunks: list[Chunk] = []
        for one in some:
            if not chunks or len(chunks[-1]) == MAX_CHUNK or one.time - chunks[-1][-1].time > GAP:
                if len(chunks) == _MAX_STRETCH:
                    yield Stretch(chunks, 0)
                    chunks = []
                chunks.append([])
            chunks[-1].append(one)
        is_growing = len(chunks[-1]) < MAX_CHUNK and chunks[-1][-1].time > quiet_since
        yield Stretch(chunks[:-1], len(chunks[-1])) if is_growing else Stretch(chunks, 0)
