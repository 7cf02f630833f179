"""Where graphify keeps its own files: for the user, and for each vault."""

from pathlib import Path
from typing import Literal

from graphify.errors import GraphifyError
from graphify.support.user_folders import user_folder
from graphify.support.vault_identity.recognise import folder_name

__all__ = ["check_folder", "user_folder", "vault_folder"]


def vault_folder(kind: Literal["cache", "state"], root: Path) -> Path:
    """Return one vault's cache or state folder, created so that only the user can read it.

    It stays the vault's when the vault is moved, and is the same for every spelling of its path.
    """
    parent = user_folder(kind)
    parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = parent / folder_name(root)
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def check_folder(root: Path) -> None:
    """Raise `GraphifyError` unless `root` is a folder."""
    if not root.is_dir():
        raise GraphifyError(f"{root}: {'is a file, not a folder' if root.exists() else 'no such folder'}")
