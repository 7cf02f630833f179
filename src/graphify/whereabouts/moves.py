"""Decide whether a folder that no record fits is a vault that has moved, a copy, or a new one.

Two processes that do this at once come to the same answer, so there is no lock.
"""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.ties import retie
from graphify.whereabouts.identity import Identity, identity_of
from graphify.whereabouts.records import Record, arrivals, read_record, usual_name, write_record
from graphify.whereabouts.sample import are_alike, keep_sample, kept_sample, sample_of
from graphify.whereabouts.unrecorded import unrecorded_vault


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
