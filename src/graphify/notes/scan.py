"""List the files of a vault, each with a stamp that changes when the file does."""

import os
import time
from pathlib import Path
from typing import NamedTuple

from graphify.credentials import is_credential_file, is_in_credential_folder
from graphify.notes.exclusions import Exclusions
from graphify.notes.exports import EXPORT_NAMES, is_export
from graphify.notes.gitignore import Ignored
from graphify.notes.paths import kind_of, normalise
from graphify.notes.walk import Entries, walk_folders

EXCLUDED = "excluded"
ATTACHMENT = "attachment"
# File times are coarse, so a file saved this recently could change again and keep its stamp.
UNSETTLED = "unsettled"
_SETTLING_NS = 2_000_000_000


class Listing(NamedTuple):
    stamps: dict[str, str]  # by vault path
    respelled: dict[str, str]  # the name on disk, where it differs from the vault path
    problems: dict[str, str]


def scan(root: Path, ignored: Ignored | None = None) -> tuple[Listing, Entries]:
    """What Obsidian lists, and the files that are neither notes nor canvases.

    This runs before every answer, so it reads no note and makes few calls a file.
    """
    exclusions = Exclusions(root)
    listing, others = Listing({}, {}, {}), Entries()
    stamps, now = listing.stamps, time.time_ns()
    for folder, files in walk_folders(root, exclusions, listing.problems, ignored):
        holds_credentials = is_in_credential_folder(folder)
        has_tests = exclusions.has_tests_in(normalise(folder))
        for on_disk, entry in files:
            if entry.name in EXPORT_NAMES and is_export(entry.path):
                continue
            path, kind = normalise(on_disk), "note" if on_disk.endswith(".md") else kind_of(on_disk)
            is_text = kind in ("note", "canvas")
            is_excluded = holds_credentials or (has_tests and exclusions.excludes(path))
            if not is_excluded and entry.is_symlink():
                is_excluded = is_credential_file(os.path.realpath(entry)) or exclusions.excludes_target(entry)
            if not is_text and not is_excluded:
                others.append((path, entry))
            if kind is None and not exclusions.all_file_types:
                continue
            if path in stamps and not _replaces_twin(listing, path, on_disk):
                continue
            if path != on_disk:
                listing.respelled[path] = on_disk
            if is_excluded:
                stamps[path] = EXCLUDED
            else:
                stamps[path] = stamp_of(entry, now) if is_text else ATTACHMENT
    for path in [path for path in listing.problems if exclusions.excludes(path)]:
        del listing.problems[path]
    return listing, others


def _replaces_twin(listing: Listing, path: str, on_disk: str) -> bool:
    """Of two files with one vault path the same one is read, whichever the disk lists first."""
    listing.problems[path] = "two files have this name, spelled in different Unicode forms; one is skipped"
    if on_disk > listing.respelled.get(path, path):
        return False
    listing.respelled.pop(path, None)
    return True


def stamp_of(entry: os.DirEntry[str], now: int) -> str:
    try:
        stat = entry.stat()
    except OSError:
        return "unreadable"
    # The time may lie ahead: the file was saved during this scan, or on a server whose clock runs fast.
    if abs(now - stat.st_ctime_ns) < _SETTLING_NS or abs(now - stat.st_mtime_ns) < _SETTLING_NS:
        return UNSETTLED
    # Renaming a folder changes no time in it, so only the inode tells apart two files that were saved together.
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns} {stat.st_ino}"
