"""What `ask` returns."""

from dataclasses import dataclass, field
from typing import NamedTuple

from graphify.notes.paths import place_in

NO_ANSWER = "The vault has no answer to that."


@dataclass(frozen=True)
class Citation:
    """A sentence of a note that bears out an answer."""

    path: str
    line: int
    quote: str
    location: str = field(init=False)  # the line in words: `line 12`, `page 3` or `at 1:23`

    def __post_init__(self) -> None:
        object.__setattr__(self, "location", place_in(self.path, self.line))


class Statement(NamedTuple):
    text: str
    citations: list[Citation]


@dataclass(frozen=True)
class Answer:
    """An answer from the notes. Each statement ends with the numbers of its citations, counted from 1."""

    answered: bool
    answer: str
    citations: list[Citation]
    model: str | None  # that wrote it; None if the notes are quoted


def answer_of(statements: list[Statement], model: str | None = None) -> Answer:
    """Number the citations and join the statements: a model's prose as one paragraph, each quote as its own."""
    citations = list(dict.fromkeys(one for statement in statements for one in statement.citations))
    marks = {one: f"[{number}]" for number, one in enumerate(citations, 1)}
    parts = [f"{text} {''.join(marks[one] for one in cited)}" for text, cited in statements]
    text = (" " if model else "\n\n").join(parts)
    return Answer(answered=bool(statements), answer=text or NO_ANSWER, citations=citations, model=model)
