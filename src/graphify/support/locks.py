"""One process at a time for a job on a vault. The system frees the lock of one that is killed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.support.graph_folders import graph_folder


class LockedError(GraphifyError):
    """Another process has the lock."""


@contextmanager
def locked(root: Path, job: str, timeout: float = -1) -> Iterator[None]:
    """Hold the vault's lock for this job. Wait `timeout` seconds for it, or by default for as long as it takes."""
    from filelock import FileLock, Timeout

    try:
        lock = FileLock(graph_folder("state", root) / f"{job}.lock").acquire(timeout=timeout)
    except Timeout:
        raise LockedError(f"{root}: another `graphify {job}` is at work on this vault") from None
    with lock:
        yield
