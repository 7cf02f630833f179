"""Keep waiting jobs and observations with their project, whatever becomes of the folder that they name."""

import os
import re
import time
from pathlib import Path

from graphify.support.buffer import Buffer
from graphify.support.known_folders import KnownFolder, read_known_folders, write_known_folders
from graphify.support.project_bindings import REPLACED
from graphify.support.projects import find_checkout

_KEPT_DAYS = 90  # for which a folder that is gone is remembered


def record_folder(root: Path, buffer: Buffer, folder: Path) -> None:
    """Record which checkout the folder belongs to. Call it before anything is buffered for a folder that is new."""
    if not os.path.isdir(folder):
        return
    set_aside_replaced(root, buffer, only=folder)
    if not (checkout := find_checkout(folder, root)):
        return
    today = int(time.time() // 86400)
    folders = read_known_folders(root)
    folders = {path: known for path, known in folders.items() if today - known.day < _KEPT_DAYS or os.path.isdir(path)}
    identity = checkout.identity
    former = folders.get(str(folder))
    if former and identity.git and not identity.is_recorded_in(former.keys):  # cloned anew, or restored
        folders[_path_aside(str(folder), former)] = former
    folders[str(folder)] = KnownFolder(str(identity.main), checkout.name, identity.quick_keys(), today)
    write_known_folders(root, folders)


def set_aside_replaced(root: Path, buffer: Buffer, only: Path | None = None) -> None:
    """Where another repository has taken a folder's path, give the former one's rows a path at which nothing is."""
    folders = read_known_folders(root)
    if only:
        paths = [str(only)]
    else:
        paths = [path for (path,) in buffer.execute("SELECT folder FROM jobs UNION SELECT folder FROM observations")]
    for path in paths:
        if path not in folders or not os.path.isdir(path):
            continue
        known = folders[path]
        checkout = find_checkout(Path(path), root)
        if checkout and not checkout.identity.matches(known.keys):
            aside = _path_aside(path, known)
            write_known_folders(root, folders | {aside: known})
            _rename_rows(buffer, path, aside)
            folders[aside] = folders.pop(path)
            write_known_folders(root, folders)
            buffer.execute("DELETE FROM meta WHERE key = ?", [f"folder {path}"])


def _path_aside(path: str, known: KnownFolder) -> str:
    return f"{path}{REPLACED}{min(known.keys, default='')[-6:]}"


def _rename_rows(buffer: Buffer, old: str, new: str) -> None:
    """The paths in an observation change too, since they are later made relative to its folder."""
    mention = re.compile(rf"{re.escape(old)}(?![\w.-])")
    buffer.create_function("renamed", 1, lambda text: mention.sub(lambda _: new, text))
    changes = "folder = ?, subject = renamed(subject), detail = renamed(detail)"
    buffer.execute(f"UPDATE observations SET {changes} WHERE folder = ?", [new, old])
    buffer.execute("UPDATE jobs SET folder = ? WHERE folder = ?", [new, old])
