"""Where a vault's exports are, and how each was made. It is state and not cache: a purge has to find them all."""

import json
import os
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

from graphify.export import FILES
from graphify.folders import vault_folder
from graphify.graph.algorithms import Method
from graphify.index.reach import Reach, read_reach
from graphify.state_files import DamagedError, read_state_file, write_state_file
from graphify.whereabouts.recognise import moved_along

RECORD_VERSION = 1


class Written(NamedTuple):
    """One export, as we left it."""

    text: bool
    stamp: str
    checksum: int | None = None  # tells it apart once copying has changed its stamp


class Record(NamedTuple):
    """One output folder."""

    root: Path
    folder: Path  # its real path
    method: Method
    reach: Reach
    files: dict[str, Written]  # by name


def records_of(root: Path) -> list[Record]:
    """The vault's output folders, the one that was built last at the end."""
    found = _from_receipts(root)
    for file in sorted(vault_folder("state", root).glob("output-*.json"), key=os.path.getmtime):
        if record := _read(file, root):
            found.pop(record.folder, None)
            found[record.folder] = record
    return list(found.values())


def save_record(record: Record) -> None:
    # A folder in the vault moves with it.
    folder = record.folder.relative_to(record.root) if record.folder.is_relative_to(record.root) else record.folder
    name = f"output-{blake2b(os.fsencode(folder), digest_size=8).hexdigest()}.json"
    fields = {
        "folder": str(folder),
        "method": record.method._asdict(),
        "reach": record.reach._asdict(),
        "files": {name: written._asdict() for name, written in record.files.items()},
    }
    write_state_file(vault_folder("state", record.root) / name, RECORD_VERSION, fields)


def _read(file: Path, root: Path) -> Record | None:
    def parse(stored: dict[str, Any]) -> Record:
        files = {name: Written(**written) for name, written in stored["files"].items()}
        return Record(root, root / stored["folder"], Method(**stored["method"]), Reach(**stored["reach"]), files)

    try:
        return read_state_file(file, RECORD_VERSION, parse)
    except DamagedError:
        return None


def _from_receipts(root: Path) -> dict[Path, Record]:
    """The first release kept only the options of a folder's last build, in the cache."""
    found = {}
    for file in sorted(vault_folder("cache", root).glob("exports-*-v1.json"), key=os.path.getmtime):
        with suppress(OSError, ValueError, TypeError, LookupError, AttributeError):
            receipt = json.loads(file.read_bytes())
            made, folder = receipt["made"], moved_along(root, Path(os.path.realpath(receipt["folder"])))
            with_text = {FILES[form] for form in made["formats"] if made["text"]}
            files = {name: Written(name in with_text, stamp) for name, (_, stamp) in receipt["files"].items()}
            found[folder] = Record(root, folder, Method(*made["method"]), read_reach(root), files)
    return found
