"""Read, replace and delete files that other programs use too. Every hook loads this, so it imports little.

Windows refuses to replace, rename or delete a file while someone has it open in the usual way, as an editor, a sync
client or a virus scanner often has for a moment. So we wait for their reads, and ours stand in nobody's way.
"""

import io
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

from graphify.support.paths import long_path

_T = TypeVar("_T")

_PATIENCE = 5.0  # seconds
# Windows' codes for a file that is in use: access denied, a sharing or lock violation, and a mapped file.
_IN_USE = (5, 32, 33, 1224)


def open_to_read(path: str | Path, buffering: int = -1) -> io.BufferedReader:
    """Open a file to read its bytes. Others may replace, rename or delete it meanwhile."""
    if sys.platform == "win32":
        from graphify.support.windows_files import open_shared

        return cast(io.BufferedReader, open(long_path(path), "rb", buffering=buffering, opener=open_shared))
    return cast(io.BufferedReader, open(path, "rb", buffering=buffering))


def read_bytes(path: str | Path) -> bytes:
    """Like `Path.read_bytes`, through `open_to_read`."""
    with open_to_read(path, buffering=0) as file:
        return file.read()


def read_text(path: str | Path, encoding: str = "utf-8", errors: str = "strict") -> str:
    """Like `Path.read_text`, through `open_to_read`."""
    with io.TextIOWrapper(open_to_read(path), encoding=encoding, errors=errors) as file:
        return file.read()


def patiently(action: Callable[[], _T]) -> _T:
    """Run `action`, and again for a few seconds while Windows says that a file is in use."""
    deadline = time.monotonic() + _PATIENCE
    pause = 0.002
    while True:
        try:
            return action()
        except OSError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
            if time.monotonic() > deadline:
                error.strerror = "another program has it open, or it is protected"
                raise
        time.sleep(pause)
        pause = min(2 * pause, 0.05)


def refuse_while_written(path: Path) -> None:
    """On Windows, raise the error that `patiently` waits out if another program is in the middle of a save."""
    if sys.platform == "win32":
        from graphify.support.windows_files import check_no_writer

        check_no_writer(long_path(path))


def replace_now(source: Path, target: Path) -> None:
    """Put `source` in the place of `target` in one step, without waiting for anyone."""
    try:
        long_path(source).replace(long_path(target))
    except PermissionError:
        if sys.platform == "win32":
            from graphify.support.windows_files import replace_while_open

            if replace_while_open(long_path(source), long_path(target)):
                return
        raise


def replace_file(source: Path, target: Path) -> None:
    """Put `source` in the place of `target` in one step."""
    patiently(lambda: replace_now(source, target))


def rename_file(source: Path, target: Path) -> None:
    """Give a file or a folder a name that is free."""
    patiently(lambda: long_path(source).rename(long_path(target)))


def delete_file(path: Path) -> None:
    """Delete a file, if it is there."""
    patiently(lambda: long_path(path).unlink(missing_ok=True))
