"""The per-user folders. Nothing of ours is kept inside a vault, since vaults are synced."""

import os
from hashlib import blake2b
from pathlib import Path
from typing import Literal


def user_folder(kind: Literal["config", "cache", "state"]) -> Path:
    if home := os.environ.get("GRAPHIFY_HOME"):
        return Path(home).expanduser().absolute() / kind
    from platformdirs import PlatformDirs

    folder: Path = getattr(PlatformDirs("graphify", appauthor=False), f"user_{kind}_path")
    return folder


def vault_folder(kind: Literal["cache", "state"], root: Path) -> Path:
    """The folder for one vault's cache or state, created so that only the user can read it."""
    parent = user_folder(kind)
    parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = parent / f"{root.name[:40]}-{blake2b(os.fsencode(root), digest_size=6).hexdigest()}"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder
