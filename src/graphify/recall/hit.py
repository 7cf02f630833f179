"""What recall returns."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Hit:
    path: str
    title: str
    score: float  # the best hit has 1; scores of different queries cannot be compared
    snippet: str
    line: int  # where the snippet starts
    via: list[str]  # node ids from the seed to this note; only the note, if it matched by itself
    superseded_by: str | None = None
