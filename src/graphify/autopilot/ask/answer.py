"""What `ask` returns."""

from typing import NamedTuple

from graphify.notes.paths import place_in

NO_ANSWER = "The vault has no answer to that."


class Citation(NamedTuple):
    path: str
    line: int
    quote: str


class Statement(NamedTuple):
    text: str
    citations: list[Citation]


class Answer(NamedTuple):
    statements: list[Statement]  # none if the vault has no answer
    model: str | None = None  # that wrote them; quotes have none

    @property
    def citations(self) -> list[Citation]:
        return list(dict.fromkeys(one for statement in self.statements for one in statement.citations))

    @property
    def text(self) -> str:
        """Each statement ends with the numbers of its citations. Prose is one paragraph, and each quote its own."""
        marks = {one: f"[{number}]" for number, one in enumerate(self.citations, 1)}
        parts = [f"{text} {''.join(marks[one] for one in citations)}" for text, citations in self.statements]
        return (" " if self.model else "\n\n").join(parts) or NO_ANSWER

    def as_json(self) -> dict[str, object]:
        citations = [one._asdict() | {"location": place_in(one.path, one.line)} for one in self.citations]
        return {"answered": bool(self.statements), "answer": self.text, "citations": citations, "model": self.model}
