"""Where the maps go: into the vault, or for a folder that is none, into a copy of it under the output folder."""

import os
from pathlib import Path
from typing import NamedTuple

from graphify.notes.exports import COPY_FOLDER, OUTPUT_FOLDER
from graphify.notes.obsidian_settings import config_folders
from graphify.notes.paths import normalise
from graphify.settings import vault_settings
from graphify.support.graph_folders import graphed_repository


class MapLocation(NamedTuple):
    """Where the maps are written."""

    vault: Path
    folder: str  # the generated folder, as a path in that vault
    is_copy: bool

    @property
    def path(self) -> Path:
        """The generated folder on disk."""
        return self.vault / self.folder

    def files(self) -> list[str]:
        """Return the files in the generated folder, whoever wrote them, by their paths in the vault."""
        return visible_files(self.vault, self.folder)


def place_for(root: Path, out: Path) -> MapLocation:
    """Return where this vault's maps go. Those of a repository's graph never go into the vault."""
    folder = normalise(vault_settings(root).generated_folder)
    if config_folders(root) and not graphed_repository.get():
        return MapLocation(root, folder, is_copy=False)
    out = Path(os.path.realpath(out))
    if out.is_relative_to(root) and OUTPUT_FOLDER not in out.relative_to(root).parts:
        out /= OUTPUT_FOLDER  # which no scan enters, or the copies would be read back as notes
    return MapLocation(out / COPY_FOLDER, folder, is_copy=True)


def visible_files(vault: Path, folder: str = "") -> list[str]:
    """Return the sorted paths of the files below a folder, except hidden ones."""
    found = []
    for parent, folders, names in os.walk(vault / folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        inside = Path(parent).relative_to(vault)
        found += [(inside / name).as_posix() for name in names if not name.startswith(".")]
    return sorted(found)
