"""Whether a summary says what one of its project's last memories says."""

from collections import deque
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from graphify.errors import GraphifyError
from graphify.index.database import Index, with_index
from graphify.memory.duplicates import compare
from graphify.memory.memories import memories_of
from graphify.memory.reader import Reader
from graphify.memory.reading import said_in
from graphify.nightly.store import Store
from graphify.settings import vault_settings

if TYPE_CHECKING:
    from graphify.models.embeddings import Embedder, Vectors

LAST = 50


class Repeats:
    """By vectors if there is an embedder, and else by the text. If it fails, `problem` is told and the text decides."""

    def __init__(self, root: Path, store: Store, embedder: "Embedder | None", problem: Callable[[str], None]) -> None:
        self._root, self._store, self._embedder, self._problem = root, store, embedder, problem
        self._settings = vault_settings(root)
        self._last: dict[str, deque[str]] = {}
        self._vector = lru_cache(maxsize=4096)(self._embed)

    def is_new(self, project: str, text: str) -> bool:
        """If so, it counts among the last from now on."""
        if project not in self._last:
            self._last[project] = deque(with_index(self._root, lambda db: self._known(db, project)), LAST)
        if is_new := not any(self._is_same(text, other) for other in self._last[project]):
            self._last[project].append(text)
        return is_new

    def _is_same(self, text: str, other: str) -> bool:
        if self._embedder:
            try:
                return float(self._vector(text) @ self._vector(other)) > self._settings.dedupe_similarity
            except GraphifyError as error:
                self._embedder = None
                self._problem(f"Repeats were found by their text, and not by vectors: {error}")
        if "`" in other and set(text.split("`")[1::2]) - set(other.split("`")[1::2]):  # another file, or another error
            return False
        return compare(text, other, self._settings.duplicate_threshold) == "duplicate"

    def _embed(self, text: str) -> "Vectors":
        assert self._embedder
        vector: Vectors = self._embedder.passages([text])[0]
        return vector

    def _known(self, db: Index, project: str) -> list[str]:
        """The vault's memories, and the summaries that are in a digest or on their way to the vault."""
        reader, results = Reader(self._root, db, self._root), self._store.recent(project, LAST)
        made = {result.id for result in results}
        own = [one for one in memories_of(db, self._settings, project) if one.project == project and one.id not in made]
        # What stands under a summary are its facts.
        known = [
            (one.created or "", said_in(reader, one).partition("\n\n- ")[0])
            for one in sorted(own, key=lambda one: one.created or "")[-LAST:]
        ]
        known += [(result.day, result.summary.text) for result in results if result.summary]
        return [text for _, text in sorted(known, key=lambda pair: pair[0])]
