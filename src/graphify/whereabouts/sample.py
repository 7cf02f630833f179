"""Digests of a few of a vault's notes. They identify it where inodes do not: on another disk, or once restored."""

import os
from _blake2 import blake2b
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from graphify.errors import GraphifyError
from graphify.state_files import DamagedError, read_state_file, write_state_file
from graphify.user_folders import user_folder

SAMPLE_VERSION = 1
_NOTES = 24
_NOTES_PER_FOLDER = 6
_FOLDERS = 60
_BYTES = 4096
# Unrelated vaults have these alike, from `init`, from Obsidian or from a repository's boilerplate.
_COMMON_NAMES = ("template", "home.md", "welcome.md", "graphify", "license", "code_of_conduct", "node_modules")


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
