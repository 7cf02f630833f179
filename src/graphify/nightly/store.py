"""What the nightly run reads and records, and what it asks of the store that holds it."""

import json
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Literal, NamedTuple, Protocol

from graphify.observations import Observation

Outcome = Literal["note", "digest", "dropped", "duplicate"]
KEPT = ("note", "digest")


class Summary(NamedTuple):
    title: str
    text: str
    facts: Sequence[str]
    tags: Sequence[str]
    importance: float
    type: str = "fact"
    earlier: Sequence[str] = ()  # the ids of observations that it draws on, in chunks before its own


class Result(NamedTuple):
    """What became of a chunk. Its id is the memory's, and comes from the chunk's first observation."""

    id: str
    project: str
    time: float
    observations: Sequence[str]
    outcome: Outcome
    summary: Summary | None  # only if it is kept
    path: str | None = None  # of the note that has it

    @property
    def day(self) -> str:
        return date.fromtimestamp(self.time).isoformat()

    def as_json(self) -> str:
        return json.dumps(self._asdict() | {"summary": self.summary and self.summary._asdict()})

    @classmethod
    def from_json(cls, text: str, path: str | None) -> "Result":
        stored = json.loads(text)
        return cls(**stored | {"summary": stored["summary"] and Summary(**stored["summary"]), "path": path})


class Store(Protocol):
    """A chunk is settled in one transaction, and written to the vault afterwards. So a run may stop anywhere."""

    def waiting(self) -> Iterator[Observation]:
        """Those not processed, by conversation and time. They are read in pages, and may be settled meanwhile."""

    def count_waiting(self) -> int: ...

    def settle(self, results: Sequence[Result]) -> None:
        """Record these, and mark their observations as processed."""

    def recent(self, project: str, most: int) -> list[Result]:
        """The last that were kept, oldest first."""

    def unwritten(self, most: int) -> list[Result]:
        """Those that are kept and have no path yet, oldest first."""

    def written(self, results: Sequence[Result]) -> None:
        """Record their paths."""

    def for_report(self, day: str) -> list[Result]:
        """Give this day to those that are finished and in no report yet. Returns all of the day's, oldest first."""

    def prune(self, before: float) -> None:
        """Delete the observations that were processed before that time, and the results that were reported."""
