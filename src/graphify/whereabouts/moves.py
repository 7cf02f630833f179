"""Decide whether a folder that no record fits is a vault that has moved, a copy, or a new one.

Where inodes cannot tell, as on another disk or after a restore, a sample of digests of its notes does.
Two processes that do this at once come to the same answer, so there is no lock.
"""

import os
import unicodedata
from _blake2 import blake2b
from collections import deque
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import count, islice
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.state_files import DamagedError, read_state_file, write_state_file
from graphify.ties import read_ties, retie
from graphify.user_folders import user_folder
from graphify.whereabouts.records import Identity, Record, arrivals, identity_of, read_record, usual_name, write_record

SAMPLE_VERSION = 1
_NOTES = 24
_NOTES_PER_FOLDER = 6
_FOLDERS = 60
_BYTES = 4096
# Unrelated vaults have these alike, from `init`, from Obsidian or from a repository's boilerplate.
_COMMON_NAMES = ("template", "home.md", "welcome.md", "graphify", "license", "code_of_conduct", "node_modules")
_MAX_BYTES = 1_000_000


def record_arrival(path: str, identity: Identity, records: list[Record]) -> Record:
    """The record of the vault at `path`, brought up to date or newly made."""
    record = _same_folder(path, identity, records) or _same_notes(path, identity, records)
    record = record or unrecorded_vault(path, {one.name for one in records})
    for other in records:
        if other.path == path and other != record:
            _move(other, _place_of_replaced(other))

    if record and record.path != path:
        record = _move(record._replace(identity=identity), path)
        arrivals.append(Path(path))
    else:
        record = record._replace(identity=identity) if record else Record(_free_name(path, identity), path, identity)
        with suppress(GraphifyError, OSError):  # on a full disk the vault can still be read
            write_record(record)
    keep_sample(record.name, path)
    return record


def _same_folder(path: str, identity: Identity, records: list[Record]) -> Record | None:
    """The vault that was renamed to `path`, or whose disk was mounted anew."""
    for record in records:
        if not identity.matches(record.identity):
            continue
        if record.path == path:
            return record
        at_old_path = identity_of(record.path)
        if identity.matches(at_old_path) and at_old_path != identity:  # this one is a snapshot of it
            continue
        is_certain = identity.birth and identity == record.identity
        if is_certain or are_alike(kept_sample(record.name), sample_of(path)):
            return record
    return None


def _same_notes(path: str, identity: Identity, records: list[Record]) -> Record | None:
    """The vault that was restored at `path`, or moved there from another disk. If it still exists, this is a copy."""
    sample = sample_of(path) if records else set()
    for record in sorted(records, key=lambda one: one.path != path):
        kept = kept_sample(record.name)
        # Some network and FAT disks number their folders anew at each mount, and give no time of birth.
        if record.path == path and not identity.birth and (kept & sample or not kept):
            return record
        if are_alike(kept, sample) and _is_gone(record, seen_at=path):
            return record
    return None


def _is_gone(record: Record, seen_at: str) -> bool:
    """Whether the recorded folder has ceased to exist, as far as can be told."""
    if record.identity is None:
        return False
    if seen_at != record.path and os.path.isdir(record.path):
        if record.identity.matches(identity_of(record.path)):
            return False
        if are_alike(kept_sample(record.name), sample_of(record.path)):
            return False
    if any(_holds(os.path.dirname(place), record.identity) for place in {record.path, seen_at}):
        return False
    if seen_at in (record.path, *record.former_paths):
        return True
    # A vault whose disk is unplugged has not gone.
    above = next(filter(None, (identity_of(str(folder)) for folder in Path(record.path).parents)), None)
    return above is not None and above.device == record.identity.device


def _holds(folder: str, identity: Identity) -> bool:
    """Whether that very folder is in this one, under any name."""
    with suppress(OSError), os.scandir(folder) as entries:
        same_inode = [one.path for one in entries if one.inode() == identity.inode]
        return bool(identity.birth) and any(identity_of(path) == identity for path in same_inode)
    return False


def _place_of_replaced(record: Record) -> str:
    """A path where nothing is. Projects stay tied to it, so their notes wait and do not go to the newcomer."""
    return f"{record.path} (replaced, {record.name.rpartition('-')[2]})"


def _move(record: Record, path: str) -> Record:
    retie(old=record.path, new=path)  # first, so that a run which is cut short is repeated
    former = tuple(one for one in dict.fromkeys([*record.former_paths, record.path]) if one not in (path, ""))
    moved = record._replace(path=path, former_paths=former)
    write_record(moved)
    return moved


def _free_name(path: str, identity: Identity) -> str:
    """A folder of the usual name that has no record yet is taken over with all that is in it."""
    names = (usual_name(path) + (f".{number}" if number > 1 else "") for number in count(1))
    return next(name for name in names if not (taken := read_record(name)) or taken[1:3] == (path, identity))


def is_telling(path: str) -> bool:
    """Whether a note or folder of this name helps to tell one vault from another."""
    return not path.startswith(".") and not any(common in path.lower() for common in _COMMON_NAMES)


def keep_sample(name: str, root: str) -> None:
    """Store the vault's present sample in the state folder of this name. A full disk leaves the last one."""
    with suppress(GraphifyError):
        write_state_file(
            user_folder("state") / name / "sample.json", SAMPLE_VERSION, {"notes": sorted(sample_of(root))}
        )


def kept_sample(name: str) -> set[str]:
    with suppress(DamagedError):
        file = user_folder("state") / name / "sample.json"
        return read_state_file(file, SAMPLE_VERSION, lambda stored: set(stored["notes"])) or set()
    return set()


def are_alike(one: set[str], other: set[str]) -> bool:
    """Whether two samples share at least half of their notes."""
    return bool(one) and 2 * len(one & other) >= max(len(one), len(other))


def sample_of(root: str) -> set[str]:
    digests = set(islice(_note_digests(root), _NOTES))
    if not digests:  # a vault with no notes of its own is known by the moment at which it was laid out
        with suppress(OSError):
            digests.add(str(os.stat(os.path.join(root, ".graphify", "config.toml")).st_mtime_ns))
    return digests


def _note_digests(root: str) -> Iterator[str]:
    """Of each note's name and start, from the top folders down."""
    folders = deque([root])
    for _ in range(_FOLDERS):
        if not folders:
            return
        with suppress(OSError), os.scandir(folders.popleft()) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
            folders.extend(one.path for one in entries if one.is_dir(follow_symlinks=False) and is_telling(one.name))
            notes = (one for one in entries if one.name.endswith(".md") and is_telling(one.name) and one.is_file())
            for note in islice(notes, _NOTES_PER_FOLDER):
                with open(note, "rb") as file:
                    yield blake2b(os.fsencode(note.name) + b"\0" + file.read(_BYTES), digest_size=6).hexdigest()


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
