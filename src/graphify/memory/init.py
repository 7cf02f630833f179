"""Make a folder a vault. An empty one is laid out from `vault_templates/`; any other gets only the settings."""

import os
from collections.abc import Iterator
from importlib.resources import files as package_files
from importlib.resources.abc import Traversable
from pathlib import Path
from string import Template

from graphify.errors import GraphifyError
from graphify.memory.existing_links import ExistingLinks
from graphify.memory.files import Files
from graphify.memory.templates import template_folders
from graphify.notes.exports import OUTPUT_FOLDER
from graphify.settings import VaultSettings, vault_settings

_SETTINGS_FILE = ".graphify/config.toml"
_SYSTEM_FILES = ("desktop.ini", "Thumbs.db")  # Windows leaves these in a folder that its owner sees as empty


def init(root: Path, *, dry_run: bool = False) -> list[str]:
    """Create what is missing, and return the paths. It takes no lock, since it changes no note.

    A dry run returns the same paths, or raises the same error, and writes nothing.
    """
    nearest = next(folder for folder in (root, *root.parents) if os.path.lexists(folder))
    if not nearest.is_dir():
        raise GraphifyError(f"{root}: cannot be made a folder: {nearest} is a file")
    files = Files(root, set())
    settings = vault_settings(root)
    if _is_empty(root):
        folders = _starter_folders(settings)
        texts = _starter_files(files, settings)
    else:
        folders = []
        texts = {_SETTINGS_FILE: _shipped("vault")[_SETTINGS_FILE]}
    # A settings folder that several vaults share by a link is not this vault's to fill.
    missing = [path for path in texts if not files.exists(path) and (root / path).resolve().is_relative_to(files.root)]
    for path in (*folders, *missing):
        files.check_writable(path)
    if not dry_run:
        try:
            root.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise GraphifyError(f"{root}: cannot be made a folder: {error.strerror}") from error
        for folder in folders:
            files.make_folder(files.locate(folder))
        missing = [path for path in missing if files.create(path, texts[path])]
    return [*(f"{folder}/" for folder in folders), *missing]


def _is_empty(root: Path) -> bool:
    """Tell whether the owner has put nothing in the folder yet. Settings, such as Obsidian's own, do not count."""
    try:
        names = os.listdir(root) if root.exists() else []
    except OSError as error:
        raise GraphifyError(f"{root}: cannot be read: {error.strerror}") from error
    return all(name.startswith(".") or name in (OUTPUT_FOLDER, *_SYSTEM_FILES) for name in names)


def _starter_folders(settings: VaultSettings) -> list[str]:
    own = (settings.wiki_folder, settings.journal_folder, settings.memory_folder, settings.projects_folder)
    return sorted({*own, settings.inbox_folder, settings.research_folder, settings.reports_folder, "30-people"})


def _starter_files(files: Files, settings: VaultSettings) -> dict[str, str]:
    """Return the text of each file, under a path that takes over no link of a vault around this one."""
    links = ExistingLinks(files.root)
    templates = template_folders(files, settings)[-1]
    names = settings._asdict() | {"templates_folder": templates, "tables": links.free_path("Memories.base")}
    texts = {path: Template(text).substitute(names) for path, text in _shipped("vault").items()}
    texts |= {f"{templates}/{name}": text for name, text in _shipped("templates").items()}
    return {path if path.startswith(".") else links.free_path(path): text for path, text in texts.items()}


def _shipped(folder: str) -> dict[str, str]:
    found = _files_in(package_files("graphify.vault_templates") / folder, "")
    # Wheels leave out names that start with a dot, so those are spelled `dot-`.
    return {path.replace("dot-", "."): text for path, text in found}


def _files_in(folder: Traversable, prefix: str) -> Iterator[tuple[str, str]]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _files_in(entry, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry.read_text(encoding="utf-8")
