"""Let a server's threads read and write one vault, so that no reader waits for a long write.

They take turns, since they would only fight over Python's lock: a scan that has to win it back at every file takes
many times as long. Work that outlasts its turn goes on in the background. Readers then use the index as it was, less
the files that have changed since.
"""

from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from hashlib import blake2b
from itertools import count
from pathlib import Path
from threading import Lock, Thread
from time import process_time
from typing import NamedTuple, TypeVar

from graphify.automation.mission_control.outside import ServedReader, outside_paths
from graphify.index.changes import changes_since_indexing
from graphify.index.database import Index, is_index_locked, with_index
from graphify.index.refresh import read_index
from graphify.memory.writer import is_vault_locked

T = TypeVar("T")
_MOMENT = 0.3  # seconds; enough for a hook's write to end
_MOMENTS_A_TURN = 13
_IDLE = 0.015  # seconds of CPU time in a moment


class _View(NamedTuple):
    """What may be served of one revision of the index."""

    indexed: str
    outside: frozenset[str]
    edited: frozenset[str] = frozenset()
    lag: str = ""  # a digest of what the index has not caught up with


class Turns:
    """Runs what the threads ask of a vault, one at a time."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._lock = Lock()
        self._writing = Lock()
        self._clock = count(1)
        self._scanned = 0  # when the last scan began
        self._update: Future[_View] | None = None  # the last one, which may have outlasted its turn
        self._whole: _View | None = None  # of the last update
        self._view: _View | None = None

    def read(self, question: Callable[[ServedReader], T]) -> T:
        """Answer from the vault as it is now. One scan serves all who were waiting when it began."""
        arrived = next(self._clock)
        with self._lock:
            while True:
                if self._scanned < arrived:
                    began = next(self._clock)
                    self._view = self._catch_up()
                    self._scanned = began
                if answers := with_index(self._root, lambda index: self._answer(index, question)):
                    return answers[0]
                # The index is new, as after an upgrade, so there is nothing to go on with.
                if self._update:
                    wait([self._update])
                self._scanned = 0

    def write(self, work: Callable[[], T]) -> T:
        """Do work that changes the vault. While it waits for another writer, the readers go on."""
        with self._writing:
            with self._lock:
                is_locked = is_vault_locked(self._root) or is_index_locked(self._root)
                result = _start(work)
                self._give_turn(result, is_locked=is_locked)
            return result.result()

    def _catch_up(self) -> _View | None:
        """Bring the index up to date. Return None if that is still under way."""
        is_locked = is_index_locked(self._root)
        if self._update and not is_locked:
            self._give_turn(self._update, is_locked=False)
        if self._update and not self._update.done():
            return None
        update = self._update = _start(lambda: read_index(self._root, self._whole_view))
        self._give_turn(update, is_locked=is_locked)
        return update.result() if update.done() else None

    def _give_turn(self, work: Future[T], *, is_locked: bool) -> None:
        """Wait until the work is done, its turn is over, or it stands waiting for another writer."""
        for _ in range(1 if is_locked else _MOMENTS_A_TURN):
            used = process_time()
            if wait([work], timeout=_MOMENT).done:
                return
            if process_time() - used < _IDLE and is_index_locked(self._root):  # one that came after it began
                return

    def _whole_view(self, index: Index) -> _View:
        revision = index.read_meta("revision") or ""
        if not self._whole or self._whole.indexed != revision:
            self._whole = _View(revision, outside_paths(self._root, index))
        return self._whole

    def _answer(self, index: Index, question: Callable[[ServedReader], T]) -> list[T]:
        """Return the answer in a list, which is empty if the index cannot be searched yet."""
        with index.transaction():
            revision = index.read_meta("revision") or ""
            if not self._view or self._view.indexed != revision:  # another process may have changed it since the scan
                if not index.read_meta("searchable"):
                    return []
                self._view = _lagging_view(self._root, index, revision)
            _, outside, edited, lag = self._view
            return [question(ServedReader(self._root, index, outside, edited=edited, revision=revision + lag))]


def _lagging_view(root: Path, index: Index, revision: str) -> _View:
    outdated, edited = changes_since_indexing(index, root)
    outside = outside_paths(root, index)
    state = (sorted(outdated), sorted(edited.items()), index.read_meta("searchable"))
    is_behind = outdated or index.read_meta("searchable") != revision
    lag = blake2b(ascii(state).encode(), digest_size=4).hexdigest() if is_behind else ""
    return _View(revision, outside | outdated, frozenset(edited.keys() - outside), lag)


def _start(work: Callable[[], T]) -> Future[T]:
    """Start the work in a thread that Ctrl-C does not wait for."""
    result: Future[T] = Future()

    def run() -> None:
        try:
            result.set_result(work())
        except BaseException as error:
            result.set_exception(error)

    Thread(target=copy_context().run, args=[run], daemon=True).start()
    return result
