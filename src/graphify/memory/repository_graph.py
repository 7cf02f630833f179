"""A repository joined with its memories: when a command means it, and which notes it shows.

Its index has all the vault's notes, so that a question in the repository still finds those of no project. Its graph,
as it is clustered and exported, has only the repository, the project's notes and the global memories.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from graphify.index.database import Index
from graphify.index.inventory import read_build_scope
from graphify.index.narrowing import viewer
from graphify.memory.memories import GLOBAL, find_memories
from graphify.memory.reader import Reader, note_owners, seen_from
from graphify.support.file_access import patiently
from graphify.support.git import tracked_files
from graphify.support.graph_folders import (
    Repository,
    drop_absent_indexes,
    graph_of,
    key_of,
    record_repository,
    recorded_repositories,
    repositories_folder,
)
from graphify.support.project_bindings import EVERYWHERE, load_bindings, nearest_binding
from graphify.support.projects import find_checkout


def repository_at(root: Path, folder: Path) -> Repository | None:
    """Return the git checkout or set-up project that a folder lies in. A vault is none."""
    folder = Path(os.path.realpath(folder))
    checkout = find_checkout(folder, root)
    if not checkout or not checkout.root.is_dir() or (checkout.root / ".obsidian").is_dir():
        return None
    if folder.is_relative_to(root) and not checkout.root.is_relative_to(root):
        return None
    if not checkout.identity.git and not checkout.identity.has_our_hooks:
        return None
    return Repository(checkout.root, checkout.name, key=key_of(checkout.root))


def built_repository(root: Path, folder: Path) -> Repository | None:
    """Return the repository that a folder lies in, if its graph has been built."""
    recorded = recorded_repositories(root)
    repository = repository_at(root, folder) if recorded else None
    if not repository or repository.key not in {other.key for other in recorded}:
        return None
    if repository not in recorded:  # it has been moved
        record_repository(root, repository)
    return repository


def repository_to_build(root: Path, folder: Path, path: Path | None, *, by_agent: bool) -> Repository | None:
    """Return the repository that `build` means when it is run in `folder`, with or without a `path`."""
    repository = repository_at(root, folder)
    if not repository or (path and Path(os.path.realpath(path.expanduser())) != repository.folder):
        return None
    bindings = load_bindings()
    is_set_up = EVERYWHERE in bindings or nearest_binding(folder, bindings)
    if is_set_up or built_repository(root, folder):
        return repository
    # Without `setup`, the user may only be passing through, or this may be a clone of somebody's notes.
    if path:
        return None if _is_mostly_notes(repository.folder) else repository
    return repository if by_agent else None


def _is_mostly_notes(folder: Path) -> bool:
    files = tracked_files(folder, "**")
    return 2 * sum(file.endswith(".md") for file in files) > len(files)


def drop_graphs(root: Path, folders: list[Path]) -> list[Path]:
    """Delete the graphs of the repositories in these folders, but not their exports.

    Return the folders that are still to be taken out of the vault's own graph.
    """
    graphs = {repository.folder: repository for repository in recorded_repositories(root)}
    graphs |= {found.folder: found for folder in folders if (found := built_repository(root, folder))}
    for folder in graphs.keys() & folders:
        patiently(partial(shutil.rmtree, repositories_folder("state", root) / graphs[folder].key))
    drop_absent_indexes(root)
    joined = read_build_scope(root).joined.values()
    return [folder for folder in folders if folder not in graphs or str(folder) in joined]


@contextmanager
def searching(root: Path, repository: Repository) -> Iterator[None]:
    """Make `read_index` show the repository, and all the notes that its project may see."""
    with graph_of(repository), seen_from(root, repository.folder):
        yield


@contextmanager
def exporting(root: Path, repository: Repository) -> Iterator[None]:
    """Make `read_index` and a build show only the repository, its project's notes and the global memories."""
    token = viewer.set(_ExportViewer(root, repository.folder))
    try:
        with graph_of(repository):
            yield
    finally:
        viewer.reset(token)


class _ExportViewer(NamedTuple):
    """Whoever is handed the repository's exports. A note of no project may be personal, even if it names the code."""

    root: Path
    folder: Path

    def project(self, index: Index) -> str:
        return Reader(self.root, index, self.folder).own_project

    def unseen(self, index: Index) -> dict[int, str]:
        reader = Reader(self.root, index, self.folder)
        shown = {path for path, project in note_owners(reader).values() if project == reader.own_project}
        for memory in find_memories(index, reader.settings):
            if not memory.active:
                shown.discard(memory.path)
            elif memory.project == GLOBAL and memory.path.startswith(f"{reader.settings.memory_folder}/"):
                shown.add(memory.path)
        code = tuple(f"{name}/" for name in read_build_scope(self.root).joined)
        files = index.file_projects()
        return {file: path for file, path, *_ in files if path not in shown and not path.startswith(code)}
