"""Read a vault from a project's folder, without a lock, and decide which notes that project may see."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cache, cached_property
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from graphify.index.database import Index
from graphify.index.narrowing import viewer
from graphify.memory.filenames import kebab, usual_title
from graphify.memory.files import Files
from graphify.memory.memories import GLOBAL, project_named
from graphify.notes.paths import normalise
from graphify.notes.resolve import folded_name
from graphify.settings import vault_settings
from graphify.support import feedback
from graphify.support.projects import find_checkout, known_project

SEVERAL = "*"  # the owner of a note that quotes any number of projects, and that none of them may see


class Reader:
    """A vault as seen from `folder`, by default the current one, which decides the project."""

    def __init__(self, root: Path, index: Index, folder: Path | None = None) -> None:
        self.root = root
        self.index = index
        self.settings = vault_settings(root)
        self.now = datetime.now()
        self.today = self.now.date().isoformat()
        self.changed: set[Path] = set()  # every file that a writer wrote, moved or erased, in the vault or the project
        self.files = Files(root, self.changed)
        self.checkout = find_checkout(Path(os.path.realpath(folder or ".")), root)

    def catch_up(self) -> None:
        """Bring the index up to date with the notes."""
        from graphify.index.refresh import refresh, refresh_search  # a hook that only reads needs none of these
        from graphify.index.workers import workers

        with workers() as pool:
            for path, problem in sorted(refresh(self.index, self.root, pool).items()):
                feedback.warn(f"{path}: {problem}")
        refresh_search(self.index)

    def read_note(self, path: str) -> str:
        """Return a note's text, or "" if it is missing."""
        return self.files.read(self.on_disk(path)) or ""

    def notes_called(self, title: str) -> list[str]:
        """Return the paths of the notes with this title, in any case."""
        return sorted(self.index.paths(stems=[folded_name(title)]).values())

    def on_disk(self, path: str) -> str:
        """Spell a path as the disk does. The index uses NFC, and a vault that came from a Mac may not."""
        if path.isascii() or self.files.exists(path):
            return path
        found = ""
        for part in path.split("/"):
            names = os.listdir(self.root / found) if (self.root / found).is_dir() else []
            found = os.path.join(found, next((name for name in names if normalise(name) == part), part))
        return found

    @cached_property
    def project(self) -> str:
        """The project to work in. A writer may be given another than the folder's."""
        return self.own_project

    @cached_property
    def own_project(self) -> str:
        """The project of the folder: a known one that matches it, or else a new name."""
        if not self.checkout:
            return GLOBAL
        known = {name: keys for name, (_, keys) in self._projects.items() if keys}
        if known and (name := known_project(self.checkout.identity, known, self.root)):
            return name
        name = kebab(self.checkout.name) or "project"
        marked = f"{name}-{self.checkout.keys[-1][-4:]}"
        choices = chain([name, marked], (f"{marked}-{number}" for number in count(2)))
        return next(choice for choice in choices if choice != GLOBAL and choice not in known)

    def folder_in(self, folder: str, project: str) -> str:
        """Return a project's subfolder of a folder. Global notes have none."""
        return folder if project == GLOBAL else f"{folder}/{project}"

    @cached_property
    def project_notes(self) -> dict[str, str]:
        """The path of each project's note, by the project's name."""
        return {name: path for name, (path, _) in self._projects.items()}

    def note_of_project(self, name: str) -> str | None:
        """Return the path of a project's note, or None if it has none."""
        return self.project_notes.get(name)

    @cached_property
    def _projects(self) -> dict[str, tuple[str, set[str]]]:
        """Each project's note and keys. The note may have been renamed or moved."""
        rows = self.index.project_notes(self.settings.projects_folder)
        return {kebab(name if name and ids else usual_title(path)): (path, _keys_in(ids)) for path, name, ids in rows}


def _keys_in(stored: object) -> set[str]:
    text = str(stored or "")
    return set(map(str, json.loads(text))) if text.startswith('["') else {text} - {"", "[]"}


def note_owners(reader: Reader) -> dict[int, tuple[str, str]]:
    """Return the path and project of each note that belongs to one, by file id. All other notes are everyone's."""
    settings = reader.settings
    named = cache(project_named)
    by_subfolder = (f"{settings.wiki_folder}/", f"{settings.journal_folder}/")
    our_folders = (*by_subfolder, f"{settings.memory_folder}/")
    reports = (f"{settings.reports_folder}/", f"{settings.generated_folder}/")
    project_of_note = {note: name for name, note in reader.project_notes.items()}

    def owner(path: str, kind: str | None, written: str | None) -> str:
        if path in project_of_note:
            return project_of_note[path]
        if written:
            # In the user's own notes, `project` may as well name a holiday or a thesis.
            is_ours = path.startswith(our_folders) or kind in ("tasks", "checkpoint")
            return named(written) if is_ours or named(written) in reader.project_notes else GLOBAL
        if kind == "digest" and (path.startswith(our_folders) or "_digest" in path):
            return SEVERAL
        if kind == "report" and path.startswith(reports):
            return SEVERAL
        for folder in by_subfolder:
            if path.startswith(folder):
                subfolder, slash, _ = path.removeprefix(folder).partition("/")
                if slash and named(subfolder) in reader.project_notes:
                    return named(subfolder)
        return GLOBAL

    owners = ((note, path, owner(path, kind, written)) for note, path, kind, written in reader.index.file_projects())
    return {note: (path, project) for note, path, project in owners if project != GLOBAL}


@contextmanager
def seen_from(root: Path, folder: Path, project: str | None = None) -> Iterator[None]:
    """Make `read_index` show only what `project`, or else the folder's, may see. Every answer to an agent uses it."""
    token = viewer.set(_ProjectViewer(root, folder, project))
    try:
        yield
    finally:
        viewer.reset(token)


class _ProjectViewer(NamedTuple):
    root: Path
    folder: Path
    named: str | None

    def project(self, index: Index) -> str:
        return kebab(self.named) if self.named else Reader(self.root, index, self.folder).own_project

    def unseen(self, index: Index) -> dict[int, str]:
        own = self.project(index)
        owners = note_owners(Reader(self.root, index, self.folder))
        return {note: path for note, (path, project) in owners.items() if project != own}
