"""Whether a summary repeats one of its project's last memories."""

from collections import deque
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from graphify.errors import GraphifyError
from graphify.index.database import Index, with_index
from graphify.memory.duplicates import same
from graphify.memory.memories import memories_of
from graphify.memory.reader import Reader
from graphify.memory.reading import said_in
from graphify.nightly.store import Store, Summary
from graphify.settings import vault_settings

if TYPE_CHECKING:
    from graphify.models.embeddings import Embedder, Vectors

LAST = 50


class _Known(NamedTuple):
    text: str
    facts: frozenset[str]


class Repeats:
    """Only the text makes a duplicate: vectors cannot tell a rule from its opposite, or one file from another."""

    def __init__(self, root: Path, store: Store, embedder: "Embedder | None", problem: Callable[[str], None]) -> None:
        self._root, self._store, self._embedder, self._problem = root, store, embedder, problem
        self._settings = vault_settings(root)
        self._last: dict[str, deque[_Known]] = {}
        self._vector = lru_cache(maxsize=4096)(self._embed)

    def judge(self, project: str, summary: Summary) -> Literal["duplicate", "similar", "new"]:
        """A duplicate adds nothing. Any other summary counts among the last from now on."""
        if project not in self._last:
            self._last[project] = deque(with_index(self._root, lambda index: self._known(index, project)), LAST)
        last = self._last[project]
        with_its_text = [known for known in last if same(summary.text, known.text)]
        if any(known.facts.issuperset(summary.facts) for known in with_its_text):
            return "duplicate"
        is_similar = bool(with_its_text) or any(self._is_close(summary.text, known.text) for known in last)
        last.append(_Known(summary.text, frozenset(summary.facts)))
        return "similar" if is_similar else "new"

    def _is_close(self, text: str, other: str) -> bool:
        """If the embedder fails, `problem` is told and nothing is close."""
        if self._embedder:
            try:
                return float(self._vector(text) @ self._vector(other)) > self._settings.dedupe_similarity
            except GraphifyError as error:
                self._embedder = None
                self._problem(f"Repeats were found by their text, and not by vectors: {error}")
        return False

    def _embed(self, text: str) -> "Vectors":
        assert self._embedder
        vector: Vectors = self._embedder.passages([text])[0]
        return vector

    def _known(self, index: Index, project: str) -> list[_Known]:
        """The vault's memories, and the summaries that are in a digest or on their way to the vault."""
        reader, results = Reader(self._root, index, self._root), self._store.recent(project, LAST)
        made = {result.id for result in results}
        own = [
            one for one in memories_of(index, self._settings, project) if one.project == project and one.id not in made
        ]
        dated = []
        for memory in sorted(own, key=lambda one: one.created or "")[-LAST:]:
            text, _, facts = said_in(reader, memory).partition("\n\n- ")
            dated.append((memory.created or "", _Known(text, frozenset(facts.split("\n- ")))))
        for result in results:
            if result.summary:
                dated.append((result.day, _Known(result.summary.text, frozenset(result.summary.facts))))
        return [known for _, known in sorted(dated, key=lambda pair: pair[0])]
