"""Find an Obsidian vault's settings, and read those of a plugin. One that is missing or damaged stops nothing."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from graphify.errors import GraphifyError
from graphify.notes.paths import normalise
from graphify.settings import read_settings_file
from graphify.support import feedback

_APP_FILES = ("app.json", "appearance.json", "core-plugins.json", "workspace.json")


def config_folders(root: Path) -> list[Path]:
    """Return the vault's `.obsidian`, and the folders that "Override config folder" has put in its place."""

    def is_config(folder: Path) -> bool:
        app_files = sum(os.path.isfile(folder / name) for name in _APP_FILES)
        return app_files > 1 or (folder.name.startswith(".obsidian") and app_files > 0)

    usual = root / ".obsidian"
    found = {usual} if os.path.isdir(usual) else set()
    with suppress(OSError):  # a folder above the vault may allow no listing
        found.update(filter(is_config, (root / name for name in os.listdir(root) if name.startswith("."))))
    return sorted(found)


def plugin_list(file: Path) -> object:
    """Return what a file of enabled plugins holds, or None if it cannot be used."""
    try:
        return json.loads(read_settings_file(file))
    except (GraphifyError, ValueError, RecursionError):
        return None


def vault_top(root: Path) -> Path | None:
    """Return the nearest folder at or above `root` that has an `.obsidian`."""
    return next((folder for folder in (root, *root.parents) if (folder / ".obsidian").is_dir()), None)


def path_from_top(root: Path, top: Path) -> str:
    """Return what goes before a path from `root` to make it one from `top`: nothing, or folders ending in a slash."""
    return "" if top == root else normalise(root.relative_to(top).as_posix()) + "/"


def read_plugin_settings(file: Path, lost: str = "") -> dict[str, Any]:
    """Return a JSON settings file, or nothing if it cannot be used. With `lost`, warn that those are then not used."""
    try:
        settings = json.loads(read_settings_file(file) or "{}")
    except GraphifyError as error:
        problem = str(error)
    except (ValueError, RecursionError):
        problem = f"{file}: is not valid JSON"
    else:
        return settings if isinstance(settings, dict) else {}
    if lost:
        feedback.warn(f"{problem}; its {lost} are not used")
    return {}
