"""The nightly run's data (chunks of observations, summaries and results), and the interface of its stores."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import groupby
from typing import Literal, NamedTuple, Protocol

from graphify.agent.observations import Observation
from graphify.agent.observations.summaries import Summary as Summary

MAX_CHUNK = 20
GAP = 60.0  # seconds
_MAX_STRETCH = 100  # chunks that are in memory at once
Chunk = list[Observation]
Outcome = Literal["note", "digest", "dropped", "duplicate"]
KEPT = ("note", "digest")


class Stretch(NamedTuple):
    """Chunks that follow each other in one conversation."""

    chunks: list[Chunk]
    growing: int  # the observations after them, in a chunk that may get more


def stretches(observations: Iterable[Observation], quiet_since: float) -> Iterator[Stretch]:
    """Group observations by conversation and time. A last chunk is closed if it is full or quiet since that time."""
    for _, group in groupby(observations, lambda observation: (observation.session, observation.project)):
        chunks: list[Chunk] = []
        for observation in group:
            if not chunks or len(chunks[-1]) == MAX_CHUNK or observation.time - chunks[-1][-1].time > GAP:
                if len(chunks) == _MAX_STRETCH:
                    yield Stretch(chunks, 0)
                    chunks = []
                chunks.append([])
            chunks[-1].append(observation)
        is_growing = len(chunks[-1]) < MAX_CHUNK and chunks[-1][-1].time > quiet_since
        yield Stretch(chunks[:-1], len(chunks[-1])) if is_growing else Stretch(chunks, 0)


class Result(NamedTuple):
    """What became of a chunk or a repair. Its id is the memory's, and comes from its first observation."""

    id: str
    project: str
    time: float
    observations: Sequence[str]
    outcome: Outcome
    summary: Summary | None  # only if it is kept
    path: str | None = None  # of the note that has it

    @property
    def day(self) -> str:
        """The local date on which the chunk ended."""
        return date.fromtimestamp(self.time).isoformat()

    def as_json(self) -> str:
        """Return the result as the stores keep it."""
        return json.dumps(self._asdict() | {"summary": self.summary and self.summary._asdict()})

    @classmethod
    def from_json(cls, text: str, path: str | None) -> "Result":
        """Read a stored result, and give it the path of its note."""
        stored = json.loads(text)
        return cls(**stored | {"summary": stored["summary"] and Summary(**stored["summary"]), "path": path})


class NightlyStore(Protocol):
    """Holds observations and results. A chunk is settled in one transaction and written later, so a run may stop."""

    def waiting(self) -> Iterator[Observation]:
        """Yield unprocessed observations by conversation and time. They are paged, and may be settled meanwhile."""

    def count_waiting(self) -> int:
        """Return the number of unprocessed observations."""

    def settle(self, results: Sequence[Result]) -> None:
        """Record the results, and mark their observations as processed."""

    def recent(self, project: str, limit: int) -> list[Result]:
        """Return a project's last kept results, oldest first."""

    def unwritten(self, limit: int) -> list[Result]:
        """Return the kept results that have no note yet, oldest first."""

    def written(self, results: Sequence[Result]) -> None:
        """Record the paths of the results' notes."""

    def for_report(self, day: str) -> list[Result]:
        """Assign finished, unreported results to this day. Return all of the day's, oldest first."""

    def prune(self, before: float) -> None:
        """Delete the observations that were processed before that time, and the results that were reported."""
