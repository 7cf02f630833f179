"""Which project a folder belongs to."""

import os
from pathlib import Path
from typing import NamedTuple

from graphify.identity import Identity

_MARKERS = (".claude", "pyproject.toml", "package.json", "go.mod", "Cargo.toml", "pom.xml")


class Checkout(NamedTuple):
    root: Path
    identity: Identity

    @property
    def name(self) -> str:
        """Of the folder; for a worktree, of the main one."""
        name = self.identity.main.name
        return name.removesuffix(".git") if self.identity.git else name

    @property
    def keys(self) -> list[str]:
        """Two folders that exist side by side are one project if they share any of these."""
        return [key for key in (self.identity.path_key, self.identity.remote_key) if key]


def find_checkout(folder: Path, vault: Path) -> Checkout | None:
    """None in the home folder, and in the vault unless that lies inside a repository."""
    home = Path(os.path.realpath(Path.home()))
    folders = [one for one in (folder, *folder.parents) if one != home and one not in home.parents]
    for root in folders:
        if root != vault and (root / ".git").exists():
            return Checkout(root, Identity(root))
    if not folders or folder.is_relative_to(vault):
        return None
    root = next((one for one in folders if any((one / marker).exists() for marker in _MARKERS)), folder)
    return Checkout(root, Identity(root))
