"""Share work among the cores, when there is enough of it to repay starting the processes."""

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import chain
from typing import Any, TypeVar

from graphify.errors import GraphifyError

T = TypeVar("T")
R = TypeVar("R")

_NOTES_PER_WORKER = 400
# Without this a new Python imports from the current folder first, and would run a `random.py` that lies there.
_SAFE_PATH = "PYTHONSAFEPATH"


class Workers:
    """A process pool. Work runs in this process until `expect` learns of enough notes; or always, if `alone`."""

    def __init__(self, alone: bool = False) -> None:
        self.count = 1
        self._alone = alone
        self._pool: Any = None

    def expect(self, notes: int) -> None:
        """Start the processes, if so many notes repay it."""
        wanted = notes // _NOTES_PER_WORKER
        if self._pool is None and not self._alone and min(os.cpu_count() or 1, wanted) > 1:
            # Some sandboxes have no semaphores. There one core does the work.
            with suppress(ImportError, NotImplementedError, OSError):
                self._start_pool(wanted)

    def _start_pool(self, wanted: int) -> None:
        # Unlike multiprocessing, loky neither forks a threaded caller nor runs the caller's script again.
        from multiprocessing import current_process

        import loky

        count = min(loky.cpu_count(), wanted)
        if count == 1 or current_process().daemon:  # a daemon, such as a worker of the caller's, may have no children
            return
        with _safe_path():
            pool = loky.ProcessPoolExecutor(count, initializer=_prepare, env={_SAFE_PATH: "1"})
            pool.submit(int)  # the first task starts the processes
        self.count = count
        self._pool = pool

    def map(self, work: Callable[[Sequence[T]], list[R]], items: Sequence[T], batch: int) -> Iterator[R]:
        """Run `work` on batches of the items. Other cores start at once, and the results come in order."""
        batches = [items[at : at + batch] for at in range(0, len(items), batch)]
        return chain.from_iterable(self._pool.map(work, batches) if self._pool else map(work, batches))

    def start(self, work: Callable[[], R]) -> Callable[[], R]:
        """Begin `work` on another core. Returns the call that waits for it, or does it if there is no other core."""
        return work if self._pool is None else self._pool.submit(work).result


def _prepare() -> None:
    gc.set_threshold(1_000_000)  # the work makes millions of objects and almost no cycles
    for name in ("index.parsing", "notes.parse"):
        import_module(f"graphify.{name}")
    gc.freeze()


@contextmanager
def _safe_path() -> Iterator[None]:
    """Set `PYTHONSAFEPATH` for loky's helper processes, which get their environment only from ours."""
    was_set = _SAFE_PATH in os.environ
    os.environ.setdefault(_SAFE_PATH, "1")
    try:
        yield
    finally:
        if not was_set:
            os.environ.pop(_SAFE_PATH, None)


@contextmanager
def workers() -> Iterator[Workers]:
    """Yield a pool of workers, and end its processes afterwards."""
    pool = Workers()
    try:
        yield pool
    except RuntimeError as error:
        from concurrent.futures import BrokenExecutor  # slow to import

        if not isinstance(error, BrokenExecutor):
            raise
        raise GraphifyError("a worker process was killed, perhaps for lack of memory; nothing was lost") from error
    finally:
        if pool._pool:
            pool._pool.shutdown(kill_workers=True)
