"""Our own JSON files, each with a `version`. Every hook loads this, so it imports next to nothing."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from graphify.errors import GraphifyError
from graphify.support.atomic import write_atomically
from graphify.support.file_access import read_bytes

_T = TypeVar("_T")


class DamagedError(GraphifyError):
    """The file is not as we wrote it. Its reader decides whether to start afresh."""


def read_state_file(path: Path, version: int, parse: Callable[[dict[str, Any]], _T]) -> _T | None:
    """Return what `parse` makes of the file, or None if there is none. `parse` may trust the shape, and fail.

    A file that is from a later version, or cannot be opened, is a plain error, so that nobody writes over it.
    """
    try:
        stored = json.loads(read_bytes(path))
        if stored["version"] > version:
            raise GraphifyError(f"{path}: is from a newer graphify; upgrade to read it")
        return parse(stored)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise GraphifyError(f"{path}: cannot be read: {error.strerror}") from error
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise DamagedError(f"{path}: is damaged") from error


def write_state_file(path: Path, version: int, fields: dict[str, Any]) -> None:
    """Write the fields and the version atomically, unless the file already says the same."""
    content = json.dumps({"version": version, **fields}).encode()
    if not path.is_file() or read_bytes(path) != content:
        write_atomically(path, [content])
