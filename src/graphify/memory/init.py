"""Lay out a vault from `vault_templates/`, adding only what is missing."""

from collections.abc import Iterator
from importlib.resources import files as package_files
from importlib.resources.abc import Traversable
from pathlib import Path
from string import Template

from graphify.errors import GraphifyError
from graphify.memory.files import Files
from graphify.memory.templates import template_folders
from graphify.settings import vault_settings


def init(root: Path) -> list[str]:
    """Returns what it added. It takes no lock, since it only makes files where there are none."""
    try:
        root.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GraphifyError(f"{root}: cannot be made a folder: {error.strerror}") from error
    files, settings = Files(root, set()), vault_settings(root)
    own = (settings.wiki_folder, settings.journal_folder, settings.memory_folder, settings.projects_folder)
    added = []
    for folder in sorted((*own, settings.inbox_folder, settings.research_folder, settings.reports_folder, "30-people")):
        if not files.exists(folder):
            files.locate(folder).mkdir(parents=True, exist_ok=True)
            added.append(f"{folder}/")

    shipped = package_files("graphify.vault_templates")
    folders = template_folders(files, settings)
    templates = next((folder for folder in folders if files.exists(folder)), folders[-1])
    names = settings._asdict() | {"templates_folder": templates}
    # Wheels leave out names that start with a dot, so those are spelled `dot-`.
    laid_out = {
        path.replace("dot-", "."): Template(text).substitute(names) for path, text in _files_in(shipped / "vault", "")
    }
    taken = {path.name.lower() for path in root.iterdir()}
    for path, text in (laid_out | dict(_files_in(shipped / "templates", f"{templates}/"))).items():
        # A settings folder that several vaults share by a link is not this vault's to fill.
        is_shared = not (root / path).resolve().is_relative_to(files.root)
        if path.lower() not in taken and not is_shared and not files.exists(path) and files.create(path, text):
            added.append(path)
    return added


def _files_in(folder: Traversable, prefix: str) -> Iterator[tuple[str, str]]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _files_in(entry, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry.read_text(encoding="utf-8")
