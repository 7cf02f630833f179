"""Fill recall's tables on another core during a build, so that the first question need not wait."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from graphify.index.database import Index, with_index
from graphify.index.refresh import refresh_search
from graphify.index.workers import Workers
from graphify.support.graph_folders import graphed_repository


class SearchFill:
    """One build's update of the full-text tables. With no other core, `finish` does all of it."""

    def __init__(self, index: Index, root: Path, workers: Workers) -> None:
        self._index = index
        self._root = root
        self._workers = workers
        self._wait: Callable[[], None] | None = None

    def start_early(self) -> None:
        """Start a first fill before the texts are committed, as the workers have nothing else to do until then."""
        if self._can_start() and self._index.read_meta("searchable") is None:
            texts = self._index.execute("SELECT type, blocks FROM texts JOIN files USING (id)").fetchall()
            self._wait = self._workers.start(partial(_fill_after_commit, self._root, texts))

    def start(self) -> None:
        """Start, if that has not happened yet."""
        if self._can_start():
            self._wait = self._workers.start(partial(with_index, self._root, refresh_search))

    def finish(self) -> None:
        """Return once the tables are up to date. Call it outside any transaction."""
        if self._wait:
            self._wait()
        refresh_search(self._index)  # more may have been indexed since an early start

    def _can_start(self) -> bool:
        # For a repository's graph, another process would not know which index is meant.
        return self._wait is None and self._workers.count > 1 and not graphed_repository.get()


def _fill_after_commit(root: Path, texts: list[tuple[str | None, str]]) -> None:
    from graphify.index.search import paragraphs_in

    prepared = {text: paragraphs_in(*text) for text in texts}

    def fill(index: Index) -> None:
        with index.transaction(writing=True):  # waits for the build's own
            refresh_search(index, prepared)

    with_index(root, fill)
