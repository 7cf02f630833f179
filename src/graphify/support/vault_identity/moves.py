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
from operator import attrgetter
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.support.file_access import open_to_read, read_text
from graphify.support.project_bindings import read_bindings, rebind
from graphify.support.state_files import DamagedError, read_state_file, write_state_file
from graphify.support.user_folders import user_folder
from graphify.support.vault_identity import records
from graphify.support.vault_identity.records import FolderId, VaultRecord, default_folder_name, folder_id

SAMPLE_VERSION = 1
_SAMPLE_SIZE = 24
_NOTES_PER_FOLDER = 6
_MAX_FOLDERS = 60
# Unrelated vaults have these alike, from `init`, from Obsidian or from a repository's boilerplate.
_COMMON_NAMES = ("template", "home.md", "welcome.md", "graphify", "license", "code_of_conduct", "node_modules")


def record_arrival(path: str, identity: FolderId, known: list[VaultRecord]) -> VaultRecord:
    """Update or create the record of the vault at `path`, and return it."""
    record = _match_by_inode(path, identity, known) or _match_by_notes(path, identity, known)
    record = record or _unrecorded_vault(path, {other.name for other in known})
    for other in known:
        if other.path == path and other != record:
            # A path where nothing is. Projects stay bound to it, so their notes wait and do not go to the newcomer.
            _move(other, f"{other.path} (replaced, {other.name.rpartition('-')[2]})")

    if record and record.path != path:
        record = _move(record._replace(identity=identity), path)
        records.arrivals.append(Path(path))
    else:
        record = record or VaultRecord(_free_name(path, identity), path, identity)
        record = record._replace(identity=identity)
        with suppress(GraphifyError, OSError):  # on a full disk the vault can still be read
            records.write_record(record)
    store_sample(record.name, path)
    return record


def _match_by_inode(path: str, identity: FolderId, known: list[VaultRecord]) -> VaultRecord | None:
    """Find the vault that was renamed to `path`, or whose disk was mounted anew."""
    for record in known:
        if not identity.matches(record.identity):
            continue
        if record.path == path:
            return record
        at_old_path = folder_id(record.path)
        if identity.matches(at_old_path) and at_old_path != identity:  # this one is a snapshot of it
            continue
        is_certain = identity.birth and identity == record.identity
        if is_certain or _are_alike(_stored_sample(record.name), _take_sample(path)):
            return record
    return None


def _match_by_notes(path: str, identity: FolderId, known: list[VaultRecord]) -> VaultRecord | None:
    """Find the vault that was restored at `path` or moved from another disk. If it still exists, this is a copy."""
    sample = _take_sample(path) if known else set()
    for record in sorted(known, key=lambda record: record.path != path):
        stored = _stored_sample(record.name)
        # Some network and FAT disks number their folders anew at each mount, and give no time of birth.
        if record.path == path and not identity.birth and (stored & sample or not stored):
            return record
        if _are_alike(stored, sample) and _is_gone(record, seen_at=path):
            return record
    return None


def _is_gone(record: VaultRecord, seen_at: str) -> bool:
    """Whether the recorded folder has ceased to exist, as far as can be told."""
    if record.identity is None:
        return False
    if seen_at != record.path and os.path.isdir(record.path):
        if record.identity.matches(folder_id(record.path)):
            return False
        if _are_alike(_stored_sample(record.name), _take_sample(record.path)):
            return False
    if any(_contains_folder(os.path.dirname(place), record.identity) for place in {record.path, seen_at}):
        return False
    if seen_at in (record.path, *record.former_paths):
        return True
    # A vault whose disk is unplugged has not gone.
    above = next(filter(None, (folder_id(str(folder)) for folder in Path(record.path).parents)), None)
    return above is not None and above.device == record.identity.device


def _contains_folder(folder: str, identity: FolderId) -> bool:
    """Whether that very folder is in this one, under any name."""
    with suppress(OSError), os.scandir(folder) as entries:
        same_inode = [entry.path for entry in entries if entry.inode() == identity.inode]
        return bool(identity.birth) and any(folder_id(path) == identity for path in same_inode)
    return False


def _move(record: VaultRecord, path: str) -> VaultRecord:
    rebind(old=record.path, new=path)  # first, so that a run which is cut short is repeated
    former = tuple(place for place in dict.fromkeys([*record.former_paths, record.path]) if place not in (path, ""))
    moved = record._replace(path=path, former_paths=former)
    records.write_record(moved)
    return moved


def _free_name(path: str, identity: FolderId) -> str:
    """Return the first unused name. A folder with no record yet is taken over with all that is in it."""
    names = (default_folder_name(path) + (f".{number}" if number > 1 else "") for number in count(1))
    return next(name for name in names if not (taken := records.read_record(name)) or taken[1:3] == (path, identity))


def _is_distinctive(path: str) -> bool:
    """Whether a note or folder of this name helps to tell one vault from another."""
    return not path.startswith(".") and not any(common in path.lower() for common in _COMMON_NAMES)


def store_sample(name: str, root: str) -> None:
    """Store the vault's present sample in the state folder of this name. A full disk leaves the last one."""
    with suppress(GraphifyError):
        file = user_folder("state") / name / "sample.json"
        write_state_file(file, SAMPLE_VERSION, {"notes": sorted(_take_sample(root))})


def _stored_sample(name: str) -> set[str]:
    with suppress(DamagedError):
        file = user_folder("state") / name / "sample.json"
        return read_state_file(file, SAMPLE_VERSION, lambda stored: set(stored["notes"])) or set()
    return set()


def _are_alike(first: set[str], second: set[str]) -> bool:
    """Whether two samples share at least half of their notes."""
    return bool(first) and 2 * len(first & second) >= max(len(first), len(second))


def _take_sample(root: str) -> set[str]:
    digests = set(islice(_note_digests(root), _SAMPLE_SIZE))
    if not digests:  # a vault with no notes of its own is known by the moment at which it was laid out
        with suppress(OSError):
            digests.add(str(os.stat(os.path.join(root, ".graphify", "config.toml")).st_mtime_ns))
    return digests


def _note_digests(root: str) -> Iterator[str]:
    """Yield a digest of each note's name and start, from the top folders down."""
    folders = deque([root])
    for _ in range(_MAX_FOLDERS):
        if not folders:
            return
        with suppress(OSError), os.scandir(folders.popleft()) as listing:
            entries = sorted(listing, key=attrgetter("name"))
            subfolders = [entry for entry in entries if entry.is_dir(follow_symlinks=False)]
            folders.extend(entry.path for entry in subfolders if _is_distinctive(entry.name))
            files = (entry for entry in entries if entry.name.endswith(".md") and entry.is_file())
            notes = (entry for entry in files if _is_distinctive(entry.name))
            for note in islice(notes, _NOTES_PER_FOLDER):
                with open_to_read(note.path) as file:
                    yield blake2b(os.fsencode(note.name) + b"\0" + file.read(4096), digest_size=6).hexdigest()


def _unrecorded_vault(path: str, recorded: set[str]) -> VaultRecord | None:
    """Recognise by its indexed notes a vault that moved while it had no record, as in graphify 0.1."""
    own_name = default_folder_name(path)
    if own_name not in recorded and (user_folder("state") / own_name / "buffer.sqlite").exists():
        return None  # it has a state folder where it is
    bound_vaults: dict[str, str] = {}
    with suppress(GraphifyError):
        bound_vaults = {default_folder_name(vault): vault for vault in read_bindings().values()}
    for index in sorted(user_folder("cache").glob("*/index.sqlite")):
        name = index.parent.name
        if name in recorded or name == own_name:
            continue
        old_path = bound_vaults.get(name, "")
        has_left = bool(old_path) and not os.path.exists(old_path) and os.path.isdir(os.path.dirname(old_path))
        notes = _indexed_notes(index)
        found = sum(
            _is_same_file(Path(path, note), stamp) or (has_left and _has_text(Path(path, note), digest))
            for note, stamp, digest in notes
        )
        if found and 2 * found >= len(notes):
            return VaultRecord(name=name, path=old_path, identity=None)
    return None


def _indexed_notes(index: Path) -> list[tuple[str, str, str]]:
    import sqlite3

    with suppress(sqlite3.Error), closing(sqlite3.connect(index, timeout=0.2)) as db:
        rows = db.execute("SELECT path, stamp, digest FROM files WHERE kind = 'note' AND NOT hidden LIMIT 200")
        return [row for row in rows if _is_distinctive(row[0])][:_SAMPLE_SIZE]
    return []


def _is_same_file(file: Path, stamp: str) -> bool:
    with suppress(OSError, ValueError):
        status = file.stat()
        inode = 0 if os.name == "nt" else status.st_ino  # as in the stamp
        identity = (status.st_size, status.st_mtime_ns, status.st_ctime_ns, inode)
        is_unchanged = tuple(map(int, stamp.split()[-4:])) == identity
        return is_unchanged and status.st_nlink == 1 and not file.is_symlink()
    return False


def _has_text(file: Path, digest: str) -> bool:
    with suppress(OSError, ValueError):
        if file.is_file() and file.stat().st_size <= 1_000_000:
            text = unicodedata.normalize("NFC", read_text(file, encoding="utf-8-sig"))
            return blake2b(f"\0{text}".encode(), digest_size=16).hexdigest() == digest
    return False
