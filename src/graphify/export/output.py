"""The output folder: which of its files are up to date, and which are not ours to replace."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

from graphify.atomic import write_atomically
from graphify.errors import GraphifyError
from graphify.export.counts import COUNTS
from graphify.folders import vault_folder
from graphify.notes.exports import is_export

# The unrelated package graphifyy writes files of the same names as ours, and these beside them.
_OTHER_TOOLS_FILES = (".graphify_root", ".graphify_build_state.json", "manifest.json")
_RECEIPT_VERSION = 1


class Made(NamedTuple):
    """The options of the last build into a folder."""

    formats: list[str]
    method: tuple[str, float]
    text: bool
    obsidian: bool


class Output:
    """Keeps a receipt in the cache of what was written, and from what."""

    def __init__(self, root: Path, folder: Path) -> None:
        self.folder = folder
        name = f"exports-{blake2b(os.fsencode(folder), digest_size=8).hexdigest()}-v{_RECEIPT_VERSION}.json"
        self._receipt_file = vault_folder("cache", root) / name
        try:
            receipt = json.loads(self._receipt_file.read_bytes())
            self._files, self.counts = dict(receipt["files"]), {name: receipt["counts"][name] for name in COUNTS}
        except (OSError, ValueError, TypeError, KeyError):
            self._files, self.counts = {}, {}

    def is_current(self, name: str, inputs: str) -> bool:
        return self._files.get(name) == [inputs, file_stamp(self.folder / name)]

    def check_replaceable(self, names: Iterable[str]) -> None:
        shared = any((self.folder / name).exists() for name in _OTHER_TOOLS_FILES)
        for name in names:
            path = self.folder / name
            if path.is_file() and not is_export(path) and (shared or name not in self._files):
                raise GraphifyError(f"{path}: was not written by this graphify; choose another --out, or pass --force")

    def write(self, name: str, chunks: Iterable[bytes], inputs: str) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise GraphifyError(f"{self.folder}: cannot be made a folder: {error.strerror}") from error
        write_atomically(self.folder / name, chunks)
        self._files[name] = [inputs, file_stamp(self.folder / name)]

    def save_receipt(self, counts: dict[str, Any], made: Made) -> None:
        self.counts = counts
        receipt = {"files": self._files, "counts": counts, "folder": str(self.folder), "made": made._asdict()}
        write_atomically(self._receipt_file, [json.dumps(receipt).encode()])


def earlier_builds(root: Path) -> list[tuple[Path, Made]]:
    builds = []
    for file in sorted(vault_folder("cache", root).glob(f"exports-*-v{_RECEIPT_VERSION}.json")):
        with suppress(OSError, ValueError, TypeError, KeyError):
            receipt = json.loads(file.read_bytes())
            builds.append((Path(receipt["folder"]), Made(**receipt["made"])))
    return builds


def file_stamp(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ino}"
