"""What recall returns."""

from dataclasses import dataclass, field

from graphify.notes.paths import cited, place_in


@dataclass(frozen=True, kw_only=True)
class Hit:
    path: str
    title: str
    score: float  # the best hit has 1; scores of different queries cannot be compared
    snippet: str
    line: int  # where the snippet starts; in a PDF its page, and in a recording its second
    via: list[str]  # node ids from the seed to this note; only the note, if it matched by itself
    superseded_by: str | None = None
    location: str = field(init=False)  # the same in words: `line 12`, `page 3` or `at 1:23`

    def __post_init__(self) -> None:
        object.__setattr__(self, "location", place_in(self.path, self.line))

    def for_prompt(self) -> str:
        """Return the hit as a prompt shows it, and as `budget` counts it."""
        outdated = f" (superseded by {self.superseded_by})" if self.superseded_by else ""
        return f"{cited(self.path, self.line)}{outdated}\n{self.snippet}\n\n"
