"""Find the files under a folder, leaving out what Obsidian does not list and what git ignores."""

import os
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.notes.exclusions import Exclusions
from graphify.notes.exports import OUTPUT_FOLDER
from graphify.notes.gitignore import PACKAGES, Ignored
from graphify.notes.paths import normalise

Entries = list[tuple[str, "os.DirEntry[str]"]]  # each file with its path from the root


def walk_folders(
    root: Path, exclusions: Exclusions, problems: dict[str, str], ignored: Ignored | None, left_out: str = ""
) -> Iterator[tuple[str, Entries]]:
    """Each folder's path, with the files right in it. `exclusions` learns of the vaults on the way.

    `left_out` is a folder's path in lower case. A folder that cannot be read is added to `problems`.
    """
    entered, unwanted = [root], {OUTPUT_FOLDER, *(PACKAGES if ignored else ())}
    folders = deque([("", str(root), False)])
    while folders:
        prefix, folder, is_link = folders.popleft()
        try:
            entries = list(os.scandir(folder))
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
            if entry.name[0] == ".":
                continue
            if entry.is_file(follow_symlinks=False) or not os.path.isdir(entry):
                files.append((prefix + entry.name, entry))
            elif entry.name not in unwanted and normalise(prefix + entry.name).lower() != left_out:
                subfolders.append(entry)
        for entry in sorted(subfolders, key=lambda entry: entry.name):
            if entry.is_symlink():
                # Like Obsidian, follow a link only to somewhere new. That also rules out loops.
                target = Path(entry.path).resolve()
                if any(target.is_relative_to(seen) or seen.is_relative_to(target) for seen in entered):
                    continue
                entered.append(target)
            folders.append((f"{prefix}{entry.name}/", entry.path, entry.is_symlink()))
        yield prefix, files
