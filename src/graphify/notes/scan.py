"""List the files of a vault as Obsidian does, each with a stamp that changes when the file does."""

import os
import sys
import time
from collections import deque
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from graphify.errors import GraphifyError
from graphify.notes.exclusions import PACKAGES, Exclusions, GitIgnoreRules
from graphify.notes.exports import EXPORT_NAMES, OUTPUT_FOLDER, is_export
from graphify.notes.paths import ATTACHMENT as ATTACHMENT
from graphify.notes.paths import kind_of, normalise
from graphify.notes.stamps import UNSETTLED as UNSETTLED
from graphify.notes.stamps import stamp_from
from graphify.support.credentials import is_credential_file, is_in_credential_folder
from graphify.support.paths import is_linked_folder, long_path, real_path

EXCLUDED = "excluded"
# File times are coarse, so a file saved this recently could change again and keep its stamp.
_SETTLING_NS = 2_000_000_000
FileEntries = list[tuple[str, "os.DirEntry[str]"]]  # each file with its path from the root


class Listing(NamedTuple):
    """The files that Obsidian lists, and the paths that could not be read."""

    stamps: dict[str, str]  # by vault path
    respelled: dict[str, str]  # the name on disk, where it differs from the vault path
    problems: dict[str, str]


def scan(
    root: Path, ignored: GitIgnoreRules | None = None, only: Container[str] | None = None
) -> tuple[Listing, FileEntries]:
    """Return what Obsidian lists, and the files that are neither notes nor canvases.

    This runs before every answer, so it reads no note and makes few calls a file. `only` is as in `walk_folders`.
    """
    exclusions = Exclusions(root)
    listing = Listing(stamps={}, respelled={}, problems={})
    others = FileEntries()
    stamps = listing.stamps
    recently = recent_times()
    for folder, files in walk_folders(root, exclusions, listing.problems, ignored, only=only):
        holds_credentials = is_in_credential_folder(folder)
        has_rules = exclusions.has_rules_in(normalise(folder))
        while files:
            on_disk, entry = files.pop()  # an entry keeps its file's status, and holding thousands takes time
            if entry.name in EXPORT_NAMES and is_export(entry.path):
                continue
            path = on_disk if on_disk.isascii() else normalise(on_disk)
            kind = "note" if on_disk.endswith(".md") else kind_of(on_disk)
            is_text = kind in ("note", "canvas")
            is_excluded = holds_credentials or (has_rules and exclusions.excludes(path))
            if not is_excluded and entry.is_symlink():
                is_excluded = is_credential_file(os.path.realpath(entry)) or exclusions.excludes_target(entry)
            if not is_text and not is_excluded:
                others.append((path, entry))
            if kind is None and not exclusions.all_file_types:
                continue
            if path in stamps and not _replaces_duplicate(listing, path, on_disk):
                continue
            if path != on_disk:
                listing.respelled[path] = on_disk
            if is_excluded:
                stamps[path] = EXCLUDED
            else:
                stamps[path] = stamp_of(entry, recently) if is_text else ATTACHMENT
    for path in [path for path in listing.problems if exclusions.excludes(path)]:
        del listing.problems[path]
    return listing, others


def _replaces_duplicate(listing: Listing, path: str, on_disk: str) -> bool:
    """Of two files with one vault path the same one is read, whichever the disk lists first."""
    listing.problems[path] = "two files have this name, spelled in different Unicode forms; one is skipped"
    if on_disk > listing.respelled.get(path, path):
        return False
    listing.respelled.pop(path, None)
    return True


def recent_times() -> tuple[int, int]:
    """Return the times between which a file counts as saved just now, in nanoseconds."""
    now = time.time_ns()
    # The time may lie ahead: the file was saved during this scan, or on a server whose clock runs fast.
    return now - _SETTLING_NS, now + _SETTLING_NS


def stamp_of(entry: os.DirEntry[str], recently: tuple[int, int]) -> str:
    """Return a text that changes when the file does, or `UNSETTLED` if the file was saved `recently`."""
    try:
        stat = entry.stat()
    except OSError:
        return "unreadable"
    start, end = recently
    if start < stat.st_ctime_ns < end or start < stat.st_mtime_ns < end:
        return UNSETTLED
    return stamp_from(stat)


def modified_in(stamp: str) -> int:
    """Return when the file with this stamp was saved, in nanoseconds; 0 if the stamp does not say."""
    if stamp == UNSETTLED:
        return sys.maxsize
    parts = stamp.split()
    return int(parts[2]) if len(parts) > 2 else 0


def permissions_in(stamps: Iterable[str]) -> set[tuple[int, int]]:
    """Return the distinct modes and group ids of the files that have these stamps. All must have settled."""
    pairs = (start.split(":") for start in {stamp.partition(" ")[0] for stamp in stamps})
    return {(int(mode), int(group)) for mode, group in pairs}


def walk_folders(
    root: Path,
    exclusions: Exclusions,
    problems: dict[str, str],
    ignored: GitIgnoreRules | None,
    *,
    left_out: str = "",
    only: Container[str] | None = None,
) -> Iterator[tuple[str, FileEntries]]:
    """Yield each folder's path and files, less what Obsidian hides or git ignores. `exclusions` learns on the way.

    `left_out` is a folder's path in lower case. A folder that cannot be read is added to `problems`. With `only`,
    just the files and folders with those paths are looked at.
    """
    entered = [root]
    unwanted = {OUTPUT_FOLDER, *(PACKAGES if ignored else ())}
    folders = deque([("", str(root), False)])
    while folders:
        prefix, folder, is_link = folders.popleft()
        try:
            entries = list(os.scandir(long_path(folder)))
        except OSError as error:
            if not prefix:
                raise GraphifyError(f"{root}: cannot be read: {error.strerror}") from error
            if not exclusions.excludes(normalise(prefix)) and not exclusions.is_generated(normalise(prefix)):
                problems[normalise(prefix)] = f"this folder cannot be read: {error.strerror}"
            continue
        if not exclusions.enter(normalise(prefix), folder, entries, is_link):
            continue
        files, subfolders = [], []
        for entry in ignored.wanted(prefix, entries) if ignored else entries:
            if entry.name[0] == "." or (only is not None and normalise(prefix + entry.name) not in only):
                continue
            if entry.is_file(follow_symlinks=False) or not os.path.isdir(long_path(entry.path)):
                files.append((prefix + entry.name, entry))
            elif entry.name not in unwanted and normalise(prefix + entry.name).lower() != left_out:
                subfolders.append(entry)
        for entry in sorted(subfolders, key=lambda entry: entry.name):
            if is_linked_folder(entry):
                # Like Obsidian, follow a link only to somewhere new. That also rules out loops.
                target = real_path(entry.path)
                if any(target.is_relative_to(seen) or seen.is_relative_to(target) for seen in entered):
                    continue
                entered.append(target)
            folders.append((f"{prefix}{entry.name}/", long_path(entry.path), is_linked_folder(entry)))
        del entries  # so that the caller can let go of each file when it is done
        yield prefix, files
