"""Where requests take turns at the vault.

Threads would only fight over Python's lock, and a scan that has to win it back at every file takes many times as long.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import count, takewhile
from pathlib import Path
from threading import Lock
from typing import TypeVar

from graphify.index.database import Index, read_meta, transaction, with_index
from graphify.index.reading import read_index
from graphify.memory.reader import Reader
from graphify.recall.hit import Hit
from graphify.autopilot.outside import outside_paths

T = TypeVar("T")


def no_project() -> Path:
    """In place of the server's working folder, which must not decide the project."""
    return Path.home()


class View(Reader):
    """`outside` has the paths in the index that may not be served."""

    def __init__(self, root: Path, db: Index, revision: str, outside: frozenset[str]) -> None:
        super().__init__(root, db, no_project())
        self.revision, self.outside = revision, outside

    def serves(self, path: str) -> bool:
        is_known = self.db.execute("SELECT 1 FROM files WHERE path = ? AND NOT hidden", [path]).fetchone()
        return bool(is_known) and path not in self.outside

    def withholds(self, node: str) -> bool:
        """A file that is private or outside, or a symbol in one. Tags and missing notes are neither."""
        path = node if node in self.outside else node.partition("::")[0]
        is_private = self.db.execute("SELECT 1 FROM files WHERE path = ? AND hidden", [path]).fetchone()
        return bool(is_private) or path in self.outside

    def shown(self, hit: Hit) -> Hit:
        """Its way begins after the last node that is withheld, and it names no successor that is."""
        via = list(takewhile(lambda node: not self.withholds(node), reversed(hit.via)))[::-1]
        is_withheld = hit.superseded_by and self.withholds(hit.superseded_by)
        return replace(hit, via=via, superseded_by=None if is_withheld else hit.superseded_by)


class Desk:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._lock, self._clock = Lock(), count(1)
        self._scanned = 0  # when the last scan began
        self._revision: str | None = None
        self._outside: frozenset[str] = frozenset()

    def read(self, question: Callable[[View], T]) -> T:
        """It sees every edit made before the call. One scan serves all who were waiting when it began."""
        arrived = next(self._clock)

        def without_scan(db: Index) -> list[T]:
            with transaction(db):  # another process may have changed the index, or be making it afresh
                is_same = self._revision == read_meta(db, "revision") == read_meta(db, "searchable")
                return [question(self._view(db))] if is_same else []

        with self._lock:
            if self._scanned > arrived and (answers := with_index(self.root, without_scan)):
                return answers[0]
            began = next(self._clock)

            def after_scan(db: Index) -> T:
                view, self._scanned = self._view(db), began
                return question(view)

            return read_index(self.root, after_scan)

    def writing(self) -> AbstractContextManager[object]:
        return self._lock

    def _view(self, db: Index) -> View:
        if (revision := read_meta(db, "revision") or "") != self._revision:
            self._outside, self._revision = outside_paths(self.root, db), revision
        return View(self.root, db, revision, self._outside)
