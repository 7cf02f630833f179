"""One run at a time for a vault. The system frees the lock of a run that is killed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from graphify.folders import vault_folder


@contextmanager
def nightly_turn(root: Path, patience: float = 0) -> Iterator[bool]:
    """Yields False if another run has the turn."""
    lock = FileLock(vault_folder("state", root) / "nightly.lock", timeout=patience)
    try:
        lock.acquire()
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()
