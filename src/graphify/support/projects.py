"""Find the checkout, and so the project, that a folder belongs to."""

import os
from pathlib import Path
from typing import NamedTuple

from graphify.support.repository_identity import RepositoryIdentity

_MARKERS = (".claude", "pyproject.toml", "package.json", "go.mod", "Cargo.toml", "pom.xml")


class Checkout(NamedTuple):
    """A project's top folder, and the identity by which it is recognised."""

    root: Path
    identity: RepositoryIdentity

    @property
    def name(self) -> str:
        """The folder's name; for a worktree, the main one's."""
        name = self.identity.main.name
        return name.removesuffix(".git") if self.identity.git else name

    @property
    def keys(self) -> list[str]:
        """The keys of its path and remote. Two folders that share either are one project."""
        return [key for key in (self.identity.path_key, self.identity.remote_key) if key]


def find_checkout(folder: Path, vault: Path) -> Checkout | None:
    """Return a folder's checkout; None in the home folder, and in the vault unless that lies inside a repository."""
    home = Path(os.path.realpath(Path.home()))
    folders = [path for path in (folder, *folder.parents) if path != home and path not in home.parents]
    for root in folders:
        if root != vault and (root / ".git").exists():
            return Checkout(root, RepositoryIdentity(root))
    if not folders or folder.is_relative_to(vault):
        return None
    root = next((path for path in folders if any((path / marker).exists() for marker in _MARKERS)), folder)
    return Checkout(root, RepositoryIdentity(root))
