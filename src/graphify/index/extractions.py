"""Store the relations that an agent or a model extracted. A build cannot find them again, so they are kept as state."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from graphify.errors import GraphifyError
from graphify.support.graph_folders import graph_folder
from graphify.support.state_files import DamagedError, read_state_file, write_state_file

EXTRACTIONS_VERSION = 1
_WAIT_SECONDS = 60


class ExtractedRelation(NamedTuple):
    """A relation, or only a mention of `target` if it has no `type`. An end is a node id, or `concept:` and a name."""

    file: str
    quote: str  # its fingerprint, never its text
    source: str
    type: str
    target: str


class Extractions(NamedTuple):
    """All that was extracted from a vault's files."""

    items: list[ExtractedRelation]
    read: dict[str, str]  # a digest of each file's text, as it was when it was read
    unfinished: dict[str, list[str]]  # for a file of which a model has read only some parts, their digests

    def drop(self, path: str) -> int:
        """Remove what came from a file, and return how many relations that was."""
        count = sum(item.file == path for item in self.items)
        self.items[:] = [item for item in self.items if item.file != path]
        self.read.pop(path, None)
        self.unfinished.pop(path, None)
        return count

    def move(self, old: str, new: str) -> None:
        """Follow a file that was renamed."""
        self.read[new] = self.read.pop(old)
        if old in self.unfinished:
            self.unfinished[new] = self.unfinished.pop(old)
        for number, item in enumerate(self.items):
            moved = {end: new for end in ("file", "source", "target") if getattr(item, end) == old}
            self.items[number] = item._replace(**moved)

    def erase(self, path: str) -> None:
        """Remove what came from a file, and also the relations that only lead to it."""
        self.drop(path)
        self.items[:] = [item for item in self.items if path not in (item.source, item.target)]


def extractions_stamp(root: Path) -> str:
    """Return a text that changes whenever the stored extractions do; "" if there are none."""
    try:
        status = os.stat(_file(root))
    except FileNotFoundError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ino}"


def read_extractions(root: Path) -> Extractions:
    """Return the stored extractions."""
    try:
        return read_state_file(_file(root), EXTRACTIONS_VERSION, _parse) or Extractions([], {}, {})
    except DamagedError as error:
        raise GraphifyError(f"{error}; restore it, or delete it to start again") from error


def _parse(stored: dict[str, Any]) -> Extractions:
    items = [ExtractedRelation(*map(os.fspath, row)) for row in stored["items"]]
    if not all(re.fullmatch(r"\w+-[1-9][0-9]{0,3}-\w+", item.quote) for item in items):
        raise ValueError("a quote's mark is damaged")
    unfinished = {path: list(parts) for path, parts in dict(stored.get("unfinished", {})).items()}
    return Extractions(items, dict(stored["read"]), unfinished)


@contextmanager
def changing_extractions(root: Path) -> Iterator[Extractions]:
    """Lock the extractions and save any change. Never wait for the index in here: its writer may wait for this."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(_file(root).with_suffix(".lock"), timeout=_WAIT_SECONDS):
            old = read_extractions(root)
            yield (new := Extractions([*old.items], {**old.read}, {**old.unfinished}))
            if new != old:
                write_state_file(_file(root), EXTRACTIONS_VERSION, new._asdict())
    except Timeout as error:
        raise GraphifyError(f"{_file(root)}: another graphify is still changing it") from error


def _file(root: Path) -> Path:
    return graph_folder("state", root) / "claims.json"
