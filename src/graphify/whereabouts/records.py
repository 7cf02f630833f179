"""The file in each vault's state folder that says where the vault is, and where it was."""

import os
from _blake2 import blake2b  # what hashlib exports, without loading OpenSSL in every hook
from pathlib import Path
from typing import Any, NamedTuple

from graphify.state_files import DamagedError, read_state_file, write_state_file
from graphify.user_folders import user_folder
from graphify.whereabouts.identity import Identity

RECORD_VERSION = 1
_FILE = "vault.json"

arrivals: list[Path] = []  # the vaults that this process has found at a new place, where jobs may be waiting


class Record(NamedTuple):
    name: str  # of its state and cache folders, which never changes
    path: str
    identity: Identity | None
    former_paths: tuple[str, ...] = ()


def usual_name(path: str) -> str:
    """The name for the folders of a vault that is first seen at this path."""
    return f"{os.path.basename(path)[:40]}-{blake2b(os.fsencode(path), digest_size=6).hexdigest()}"


def read_record(name: str) -> Record | None:
    """None if it is missing or damaged. The folder then goes to the vault whose path it is named for."""

    def parse(stored: dict[str, Any]) -> Record:
        return Record(
            name=name,
            path=os.fspath(stored["path"]),
            identity=Identity(**stored["identity"]) if stored["identity"] else None,
            former_paths=tuple(map(os.fspath, stored["former_paths"])),
        )

    try:
        return read_state_file(user_folder("state") / name / _FILE, RECORD_VERSION, parse)
    except DamagedError:
        return None


def all_records() -> list[Record]:
    files = sorted(user_folder("state").glob(f"*/{_FILE}"))
    return [record for file in files if (record := read_record(file.parent.name))]


def write_record(record: Record) -> None:
    user_folder("state").mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = user_folder("state") / record.name
    folder.mkdir(mode=0o700, exist_ok=True)
    identity = record.identity._asdict() if record.identity else None
    fields = {"path": record.path, "identity": identity, "former_paths": record.former_paths}
    write_state_file(folder / _FILE, RECORD_VERSION, fields)
