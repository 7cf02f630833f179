"""`Vault.deep`: let an agent or a script add concepts and relations."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from graphify.deep import adding, texts


@dataclass(frozen=True)
class Verdicts:
    """How many of the items were accepted, and what was said of each."""

    accepted: int
    refused: int
    items: list[adding.Verdict]


@dataclass(frozen=True)
class Dropped:
    """How many items quoted a file."""

    path: str
    dropped: int


@dataclass(frozen=True)
class Deep:
    """Read files, and add what they say to the graph."""

    root: Path
    viewpoint: Callable[[], AbstractContextManager[None]]
    MAX_INPUT = adding.MAX_INPUT

    def list(self) -> Sequence[texts.Unread]:
        """Return the files that are worth reading, best first."""
        with self.viewpoint():
            return texts.worth_reading(self.root)

    def text(self, file: str, *, part: int = 1) -> texts.Text:
        """Return one part of a file's text, without secrets."""
        with self.viewpoint():
            return texts.text_of(self.root, file, part)

    def add(self, items: bytes) -> Verdicts:
        """Add the `concepts` and `relations` of a JSON object. One whose quote is not in its file is refused."""
        with self.viewpoint():
            verdicts = adding.add(self.root, adding.parse_items(items))
        accepted = sum(verdict.accepted for verdict in verdicts)
        return Verdicts(accepted, len(verdicts) - accepted, verdicts)

    def drop(self, file: str) -> Dropped:
        """Take out all items that quote a file, which may be gone."""
        with self.viewpoint():
            return Dropped(*adding.drop(self.root, file))
