"""Replace a file in one step, so that a reader or a crash never meets half of it."""

import os
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.support.file_access import delete_file, replace_file
from graphify.support.paths import long_path

_widest_mode = ContextVar("widest_mode", default=0o7777)


@contextmanager
def modes_at_most(mode: int) -> Iterator[None]:
    """Limit files written inside the block to these permission bits, from their first byte."""
    token = _widest_mode.set(mode)
    try:
        yield
    finally:
        _widest_mode.reset(token)


def restrict_mode(path: Path) -> None:
    """Remove from a file or folder the permissions that `modes_at_most` rules out."""
    with suppress(OSError):  # it may be gone, or on a file system with no modes
        status = path.lstat()
        mode = stat.S_IMODE(status.st_mode)
        if (excess := mode & 0o777 & ~_widest_mode.get()) and not stat.S_ISLNK(status.st_mode):
            path.chmod(mode & ~excess)


def write_atomically(path: Path, chunks: Iterable[bytes]) -> None:
    """Replace the file with these chunks in one step."""
    with draft_file(path, chunks) as draft:
        replace_file(draft, path)


@contextmanager
def draft_file(path: Path, chunks: Iterable[bytes]) -> Iterator[Path]:
    """Write a complete temporary file beside `path` and yield it, for the caller to move into place."""
    _clear_leftovers(long_path(path).parent)
    # The leading dot hides a leftover from Obsidian and from our own scan.
    draft = long_path(path.with_name(f".graphify-{os.urandom(6).hex()}.tmp"))
    try:
        with open(draft, "xb", buffering=1 << 18, opener=_create) as file:  # an export comes a line at a time
            if sys.platform != "win32":  # where the only mode is read-only, and such a draft could not be deleted
                with suppress(OSError):  # there may be no old file, or no modes on this file system
                    draft.chmod(stat.S_IMODE(path.stat().st_mode) & _widest_mode.get())
            restrict_mode(draft)
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    except OSError as error:
        raise GraphifyError(f"{path}: cannot be written: {error.strerror}") from error
    finally:
        with suppress(OSError):
            delete_file(draft)


def _create(path: str, flags: int) -> int:
    """Give a new file its limit at once: whoever opened it before a `chmod` could read all that follows."""
    return os.open(path, flags, 0o600 | (0o066 & _widest_mode.get()))


@lru_cache(maxsize=256)  # once is enough, and a folder may have thousands of notes
def _clear_leftovers(folder: Path) -> None:
    """Delete the drafts of processes that were killed."""
    with suppress(OSError):
        for draft in folder.glob(f".graphify-{'?' * 12}.tmp"):
            if draft.stat().st_mtime < time.time() - 3600:  # after an hour, nobody is still writing it
                draft.unlink()
