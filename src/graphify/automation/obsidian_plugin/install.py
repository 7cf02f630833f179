"""Put the plugin's files into a vault, and take them out. No other plugin and no setting is touched."""

import os
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Literal

from graphify.automation.obsidian_plugin.program import forget_vault, record_file, record_program
from graphify.errors import GraphifyError
from graphify.notes.obsidian_settings import config_folders, plugin_list, read_plugin_settings, vault_top
from graphify.support import feedback
from graphify.support.atomic import write_atomically
from graphify.support.file_access import delete_file
from graphify.support.folders import check_folder

PLUGIN_ID = "graphify"
_AUTHOR = "obsidian-graphify"  # in the manifest, where it tells our plugin from another of the same id
_MANIFEST = "manifest.json"
# The manifest is written first and removed last, so a folder that was left half done is still known to be ours.
_FILES = (_MANIFEST, "main.js", "styles.css")

Status = Literal["installed", "updated", "unchanged", "removed", "not installed"]


@dataclass(frozen=True, kw_only=True)
class PluginChange:
    """What installing or removing the Obsidian plugin did."""

    status: Status
    folders: list[Path]  # the plugin's, one in each of the vault's config folders
    enabled: bool  # whether Obsidian's settings have it switched on
    record: Path  # the file that tells the plugin how to start graphify


def change_plugin(action: str, root: Path) -> PluginChange:
    """Install the plugin in a vault, or remove it."""
    if action not in ("install", "remove"):
        raise ValueError("action must be install or remove")
    check_folder(root)
    configs = config_folders(root)
    status, folders = _install(root, configs) if action == "install" else _remove(root, configs)
    lists = [plugin_list(config / "community-plugins.json") for config in configs]
    enabled = any(isinstance(listed, list) and PLUGIN_ID in listed for listed in lists)
    return PluginChange(status=status, folders=folders, enabled=enabled, record=record_file())


def _install(root: Path, configs: list[Path]) -> tuple[Status, list[Path]]:
    """Write to every config folder, since only the app knows which of them this computer uses."""
    if not configs and (top := vault_top(root)):
        raise GraphifyError(f"{root}: is inside the Obsidian vault {top}; pass that as --vault")
    folders = [config / "plugins" / PLUGIN_ID for config in configs or [root / ".obsidian"]]
    for folder in folders:
        if reason := _why_not_ours(folder):
            raise GraphifyError(f"{folder}: {reason}; move it away, and run this again")
    is_new = not any(map(_is_ours, folders))
    record_program(root)
    changed = [_write_files(folder) for folder in folders]
    if is_new:
        return "installed", folders
    return "updated" if any(changed) else "unchanged", folders


def _write_files(folder: Path) -> bool:
    """Write the files that differ from the shipped ones, and return whether any did."""
    folder.mkdir(parents=True, exist_ok=True)
    changed = False
    for name in _FILES:
        content = files("graphify.exporters").joinpath("obsidian-plugin", name).read_bytes()
        file = folder / name
        if not file.is_file() or file.read_bytes() != content:
            write_atomically(file, [content])
            changed = True
    return changed


def _remove(root: Path, configs: list[Path]) -> tuple[Status, list[Path]]:
    removed = []
    for folder in (config / "plugins" / PLUGIN_ID for config in configs):
        if reason := _why_not_ours(folder):
            feedback.warn(f"{folder}: {reason}, and is left as it is")
        elif _is_ours(folder):
            for name in reversed(_FILES):
                delete_file(folder / name)
            with suppress(OSError):  # whatever else someone put there stays
                folder.rmdir()
                folder.parent.rmdir()
            removed.append(folder)
    forget_vault(root)
    return "removed" if removed else "not installed", removed


def _is_ours(folder: Path) -> bool:
    manifest = read_plugin_settings(folder / _MANIFEST)
    return manifest.get("id") == PLUGIN_ID and manifest.get("author") == _AUTHOR


def _why_not_ours(folder: Path) -> str:
    """Return why nothing there may be changed, or "" if it may."""
    if folder.is_symlink():
        return "is a link to another folder"
    if folder.exists() and not folder.is_dir():
        return "is a file, not a folder"
    has_plugin = any(os.path.lexists(folder / name) for name in (*_FILES, "data.json"))
    return "holds another plugin of the same name" if has_plugin and not _is_ours(folder) else ""
