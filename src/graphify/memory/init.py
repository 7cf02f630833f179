"""Lay out a vault from `vault_templates/`, adding only what is missing."""

from collections.abc import Iterator
from importlib.resources import files as package_files
from importlib.resources.abc import Traversable
from pathlib import Path
from string import Template

from graphify.errors import GraphifyError
from graphify.memory.existing_links import ExistingLinks
from graphify.memory.files import Files
from graphify.memory.templates import template_folders
from graphify.settings import vault_settings
from graphify.support import feedback

_IGNORE_FILE = ".graphifyignore"


def init(root: Path) -> list[str]:
    """Create the missing folders and files, and return their paths. It takes no lock, since it changes no note."""
    try:
        root.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GraphifyError(f"{root}: cannot be made a folder: {error.strerror}") from error
    files = Files(root, set())
    settings = vault_settings(root)
    own = (settings.wiki_folder, settings.journal_folder, settings.memory_folder, settings.projects_folder)
    added = []
    for folder in sorted((*own, settings.inbox_folder, settings.research_folder, settings.reports_folder, "30-people")):
        if not files.exists(folder):
            files.make_folder(files.locate(folder))
            added.append(f"{folder}/")

    shipped = package_files("graphify.vault_templates")
    folders = template_folders(files, settings)
    templates = next((folder for folder in folders if files.exists(folder)), folders[-1])
    links = ExistingLinks(files.root)
    names = settings._asdict() | {"templates_folder": templates, "tables": _path_for(files, links, "Memories.base")}
    # Wheels leave out names that start with a dot, so those are spelled `dot-`.
    vault_files = _files_in(shipped / "vault", "")
    laid_out = {path.replace("dot-", "."): Template(text).substitute(names) for path, text in vault_files}
    for usual, text in (laid_out | dict(_files_in(shipped / "templates", f"{templates}/"))).items():
        # A settings folder that several vaults share by a link is not this vault's to fill.
        is_shared = not (root / usual).resolve().is_relative_to(files.root)
        path = _path_for(files, links, usual)
        if not is_shared and not files.exists(path) and files.create(path, text):
            added.append(path)
    if _ignore_templates(files, templates):
        added.append(f"{_IGNORE_FILE}: /{templates}/")
    return added


def _path_for(files: Files, links: ExistingLinks, usual: str) -> str:
    """Return where the file is, in any case or under another name, or else where it would take over no link."""
    if usual.startswith(".") or files.exists(usual):
        return usual
    spelled = next((file.name for file in files.root.iterdir() if file.name.lower() == usual.lower()), None)
    return spelled or files.other_name(usual) or links.free_path(usual)


def _ignore_templates(files: Files, folder: str) -> bool:
    """Add a line to an ignore file of the user's, unless it names the folder. Templates would show as notes."""

    def change(text: str) -> str:
        if any(line.strip().strip("!/*") == folder for line in text.split("\n")):
            return text
        gap = "\n" if text and not text.endswith("\n") else ""
        return f"{text}{gap}/{folder}/\n"

    try:
        return files.edit(_IGNORE_FILE, change)
    except GraphifyError as error:
        feedback.warn(f"the templates in {folder} will show as notes: {error}")
        return False


def _files_in(folder: Traversable, prefix: str) -> Iterator[tuple[str, str]]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _files_in(entry, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry.read_text(encoding="utf-8")
