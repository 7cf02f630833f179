"""Store the relations that an agent or a model extracted. A build cannot find them again, so they are kept as state."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from graphify.errors import GraphifyError
from graphify.folders import vault_folder
from graphify.state_files import DamagedError, read_state_file, write_state_file

CLAIMS_VERSION = 1
_WAIT_SECONDS = 60


class Claim(NamedTuple):
    """An end is a node's id, or `concept:` and a name as it was given. Without a `type`, only `target` is one."""

    file: str
    quote: str  # its mark, never its text
    source: str
    type: str
    target: str


class Claims(NamedTuple):
    items: list[Claim]
    read: dict[str, str]  # a digest of each file's text, as it was when it was read

    def drop(self, path: str) -> int:
        """Returns how many came from that file."""
        count = sum(claim.file == path for claim in self.items)
        self.items[:] = [claim for claim in self.items if claim.file != path]
        self.read.pop(path, None)
        return count

    def move(self, old: str, new: str) -> None:
        self.read[new] = self.read.pop(old)
        self.items[:] = [
            claim._replace(**{end: new for end in ("file", "source", "target") if getattr(claim, end) == old})
            for claim in self.items
        ]

    def erase(self, path: str) -> None:
        """Also those that only lead to the file."""
        self.drop(path)
        self.items[:] = [claim for claim in self.items if path not in (claim.source, claim.target)]


def claims_stamp(root: Path) -> str:
    try:
        status = os.stat(_file(root))
    except FileNotFoundError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ino}"


def read_claims(root: Path) -> Claims:
    try:
        return read_state_file(_file(root), CLAIMS_VERSION, _parse) or Claims([], {})
    except DamagedError as error:
        raise GraphifyError(f"{error}; restore it, or delete it to start again") from error


def _parse(stored: dict[str, Any]) -> Claims:
    items = [Claim(*map(os.fspath, row)) for row in stored["items"]]
    if not all(re.fullmatch(r"\w+-[1-9][0-9]{0,3}-\w+", claim.quote) for claim in items):
        raise ValueError("a quote's mark is damaged")
    return Claims(items, dict(stored["read"]))


@contextmanager
def changing_claims(root: Path) -> Iterator[Claims]:
    """Never wait for the index inside this: whoever is writing to the index may be waiting here."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(_file(root).with_suffix(".lock"), timeout=_WAIT_SECONDS):
            old = read_claims(root)
            yield (new := Claims([*old.items], {**old.read}))
            if new != old:
                write_state_file(_file(root), CLAIMS_VERSION, new._asdict())
    except Timeout as error:
        raise GraphifyError(f"{_file(root)}: another graphify is still changing it") from error


def _file(root: Path) -> Path:
    return vault_folder("state", root) / "claims.json"
