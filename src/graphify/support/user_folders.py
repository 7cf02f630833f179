"""The per-user folders. Nothing of ours is kept inside a vault, since vaults are synced."""

import os
import sys
from pathlib import Path
from typing import Literal

# These say where our files are, so a program that starts without the shell's variables must be given them.
FOLDER_VARIABLES = ("GRAPHIFY_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "GRAPHIFY_MODELS")
_XDG = {"config": "~/.config", "cache": "~/.cache", "state": "~/.local/state"}


def user_folder(kind: Literal["config", "cache", "state"]) -> Path:
    """Return the user's config, cache or state folder: in `GRAPHIFY_HOME`, or else where the platform keeps it."""
    if home := os.environ.get("GRAPHIFY_HOME"):
        return Path(home).expanduser().absolute() / kind
    if sys.platform == "linux":  # platformdirs takes a fifth of a hook's time to import
        return Path(os.environ.get(f"XDG_{kind.upper()}_HOME", "").strip() or _XDG[kind]).expanduser() / "graphify"
    from platformdirs import PlatformDirs

    folder: Path = getattr(PlatformDirs("graphify", appauthor=False), f"user_{kind}_path")
    return folder
