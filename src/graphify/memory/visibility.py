"""Which notes an agent may see from a project. Every tool and command that answers an agent goes by this."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from graphify.index.database import Index
from graphify.index.narrowing import viewer
from graphify.memory.filenames import kebab
from graphify.memory.memories import GLOBAL, project_named
from graphify.memory.reader import Reader

SEVERAL = "*"  # the owner of a note that quotes any number of projects, and that none of them may see


def note_owners(reader: Reader) -> dict[int, tuple[str, str]]:
    """The path and the project of each note that belongs to one, by file id. All other notes are everyone's."""
    settings, named = reader.settings, cache(project_named)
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
    """Within it, `read_index` shows only what the folder's project may see; or what `project` may, if one is named."""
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
        own, owners = self.project(index), note_owners(Reader(self.root, index, self.folder))
        return {note: path for note, (path, project) in owners.items() if project != own}
