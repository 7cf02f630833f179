"""Find the state folder of the vault at a path. Every hook does this, so the usual case reads one small file."""

import os
from pathlib import Path

from graphify.support.vault_identity import records
from graphify.support.vault_identity.records import VaultRecord, default_folder_name, folder_id

_last_names: dict[str, str] = {}  # by path, so that a moved vault's record is searched for only once


def folder_name(root: Path) -> str:
    """Return the name of the vault's state and cache folders. A new or newly moved vault is recorded."""
    path = str(root)
    identity = folder_id(path)
    record = records.read_record(_last_names.get(path) or default_folder_name(path))
    if record and record.path == path and identity in (record.identity, None):
        return record.name

    path = os.path.realpath(path)
    known = records.all_records()
    if identity is None:
        record = _last_seen_at(path, known)
        return record.name if record else default_folder_name(path)
    # The recorded path may be another spelling of this one: by case, by Unicode form or through a mount.
    same = (other for other in known if other.identity == identity == folder_id(other.path))
    record = next((other for other in same if os.path.realpath(other.path) == other.path), None)
    if record is None:
        from graphify.support.vault_identity.moves import record_arrival

        record = record_arrival(path, identity, known)
    _last_names[str(root)] = record.name
    return record.name


def current_path(root: Path) -> Path:
    """Return where a vault that is missing from `root` has since been seen, or else `root`."""
    path = os.path.expanduser(root)
    if os.path.exists(path):
        return root
    record = _last_seen_at(os.path.realpath(path), records.all_records())
    return Path(record.path) if record and os.path.isdir(record.path) else root


def former_paths(root: Path) -> list[Path]:
    """Return where the vault was before, earliest first."""
    record = records.read_record(folder_name(root))
    return [Path(path) for path in record.former_paths] if record else []


def path_after_move(root: Path, path: Path) -> Path:
    """Return where a stored path is today, if it was inside the vault before the vault moved."""
    for former in reversed(former_paths(root)):
        if path.is_relative_to(former) and not path.is_relative_to(root):
            moved = root / path.relative_to(former)
            if moved.exists():
                return moved
    return path


def _last_seen_at(path: str, known: list[VaultRecord]) -> VaultRecord | None:
    current = [record for record in known if record.path == path]
    former = [record for record in known if path in record.former_paths]
    return next(iter(current + former), None)
