"""Recognise a vault that moved while its state folder had no record, as those of graphify 0.1 have none."""

import os
import unicodedata
from _blake2 import blake2b
from contextlib import closing, suppress
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.ties import read_ties
from graphify.user_folders import user_folder
from graphify.whereabouts.records import Record, usual_name
from graphify.whereabouts.sample import is_telling

_NOTES = 24
_MAX_BYTES = 1_000_000


def unrecorded_vault(path: str, recorded: set[str]) -> Record | None:
    """The record that the vault at `path` would have had at its old place, going by the notes in its index."""
    if usual_name(path) not in recorded and (user_folder("state") / usual_name(path) / "buffer.sqlite").exists():
        return None  # it has a state folder where it is
    tied: dict[str, str] = {}
    with suppress(GraphifyError):
        tied = {usual_name(vault): vault for vault in read_ties().values()}
    for index in sorted(user_folder("cache").glob("*/index.sqlite")):
        name = index.parent.name
        if name in recorded or name == usual_name(path):
            continue
        old_path = tied.get(name, "")
        has_left = bool(old_path) and not os.path.exists(old_path) and os.path.isdir(os.path.dirname(old_path))
        notes = _indexed_notes(index)
        found = sum(
            _is_same_file(Path(path, note), stamp) or (has_left and _has_text(Path(path, note), digest))
            for note, stamp, digest in notes
        )
        if found and 2 * found >= len(notes):
            return Record(name=name, path=old_path, identity=None)
    return None


def _indexed_notes(index: Path) -> list[tuple[str, str, str]]:
    import sqlite3

    with suppress(sqlite3.Error), closing(sqlite3.connect(index, timeout=0.2)) as db:
        rows = db.execute("SELECT path, stamp, digest FROM files WHERE kind = 'note' AND NOT hidden LIMIT 200")
        return [row for row in rows if is_telling(row[0])][:_NOTES]
    return []


def _is_same_file(file: Path, stamp: str) -> bool:
    with suppress(OSError, ValueError):
        status = file.stat()
        is_unchanged = stamp == f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
        return is_unchanged and status.st_nlink == 1 and not file.is_symlink()
    return False


def _has_text(file: Path, digest: str) -> bool:
    with suppress(OSError, ValueError):
        if file.is_file() and file.stat().st_size <= _MAX_BYTES:
            text = unicodedata.normalize("NFC", file.read_text(encoding="utf-8-sig"))
            return blake2b(f"\0{text}".encode(), digest_size=16).hexdigest() == digest
    return False
