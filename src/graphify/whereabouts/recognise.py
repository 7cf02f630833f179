"""Find the state folder of the vault at a path. Every hook does this, so the usual case reads one small file."""

import os
from pathlib import Path

from graphify.whereabouts.records import Record, all_records, identity_of, read_record, usual_name

_last_names: dict[str, str] = {}  # by path, so that a moved vault's record is searched for only once


def folder_name(root: Path) -> str:
    """The name of the vault's state and cache folders. A vault that is new, or newly moved, is recorded."""
    path = str(root)
    identity = identity_of(path)
    record = read_record(_last_names.get(path) or usual_name(path))
    if record and record.path == path and identity in (record.identity, None):
        return record.name

    path = os.path.realpath(path)
    records = all_records()
    if identity is None:
        record = _last_seen_at(path, records)
        return record.name if record else usual_name(path)
    # The recorded path may be another spelling of this one: by case, by Unicode form or through a mount.
    record = next((one for one in records if one.identity == identity and _still_leads_there(one)), None)
    if record is None:
        from graphify.whereabouts.moves import record_arrival

        record = record_arrival(path, identity, records)
    _last_names[str(root)] = record.name
    return record.name


def present_path(root: Path) -> Path:
    """Where a vault that is missing from `root` has since been seen; otherwise `root` itself."""
    path = os.path.expanduser(root)
    if os.path.exists(path):
        return root
    record = _last_seen_at(os.path.realpath(path), all_records())
    return Path(record.path) if record and os.path.isdir(record.path) else root


def former_paths(root: Path) -> list[Path]:
    """Where the vault was before, earliest first."""
    record = read_record(folder_name(root))
    return [Path(path) for path in record.former_paths] if record else []


def moved_along(root: Path, path: Path) -> Path:
    """Where a stored path is today, if it was inside the vault before the vault moved."""
    for former in reversed(former_paths(root)):
        if path.is_relative_to(former) and not path.is_relative_to(root):
            moved = root / path.relative_to(former)
            if moved.exists():
                return moved
    return path


def _last_seen_at(path: str, records: list[Record]) -> Record | None:
    here = [one for one in records if one.path == path]
    return next(iter(here or [one for one in records if path in one.former_paths]), None)


def _still_leads_there(record: Record) -> bool:
    return identity_of(record.path) == record.identity and os.path.realpath(record.path) == record.path
