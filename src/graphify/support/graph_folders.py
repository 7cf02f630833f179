"""Which graph is in use, the vault's own or a repository's, and where its files are kept.

A repository's graph has an index of its own, with the vault's notes and that repository. So the vault's index, which
hooks and the vault's exports use, never holds the code.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Literal, NamedTuple

from graphify.support.folders import user_folder, vault_folder
from graphify.support.repository_identity import disk_key, path_key
from graphify.support.state_files import DamagedError, read_state_file, write_state_file
from graphify.support.vault_identity.recognise import folder_name

REPOSITORIES = "repositories"
RECORD_VERSION = 1
_RECORD = "repository.json"


class Repository(NamedTuple):
    """A checkout that can have a graph of its own."""

    folder: Path  # its top
    name: str  # a worktree has its main checkout's
    key: str  # names its cache and state folders, and stays when it is moved


graphed_repository: ContextVar[Repository | None] = ContextVar("graphed_repository", default=None)


@contextmanager
def graph_of(repository: Repository | None) -> Iterator[None]:
    """Within this block, the index, vectors, communities and exports are the repository's; with None, the vault's."""
    token = graphed_repository.set(repository)
    try:
        yield
    finally:
        graphed_repository.reset(token)


def graph_folder(kind: Literal["cache", "state"], root: Path) -> Path:
    """Return the cache or state folder of the graph that is in use."""
    folder = vault_folder(kind, root)
    if repository := graphed_repository.get():
        folder = folder / REPOSITORIES / repository.key
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def graph_subject(root: Path) -> Path:
    """Return the folder that the graph in use is about: the repository, or else the vault."""
    repository = graphed_repository.get()
    return repository.folder if repository else root


def repositories_folder(kind: Literal["cache", "state"], root: Path) -> Path:
    """Return the folder that has a subfolder for each repository's graph. It may not exist."""
    return user_folder(kind) / folder_name(root) / REPOSITORIES


def record_repository(root: Path, repository: Repository) -> None:
    """Store that the repository has a graph, and where it is now."""
    with graph_of(repository):
        fields = {"folder": str(repository.folder), "name": repository.name}
        write_state_file(graph_folder("state", root) / _RECORD, RECORD_VERSION, fields)


def recorded_repositories(root: Path) -> list[Repository]:
    """Return the repositories that have a graph, each where it was last seen."""
    found = []
    for file in sorted(repositories_folder("state", root).glob(f"*/{_RECORD}")):
        with suppress(DamagedError):  # the next build there writes it again
            if stored := read_state_file(file, RECORD_VERSION, lambda it: (Path(it["folder"]), str(it["name"]))):
                found.append(Repository(*stored, key=file.parent.name))
    return found


def key_of(folder: Path) -> str:
    """Return the key of the repository whose top is this folder."""
    return disk_key("folder", folder) or path_key(folder)


def present_repositories(root: Path) -> list[Repository]:
    """Return the repositories that have a graph, and are still where they were last seen."""
    return [one for one in recorded_repositories(root) if one.folder.is_dir() and key_of(one.folder) == one.key]


def drop_absent_indexes(root: Path) -> None:
    """Delete the caches of graphs whose repository is gone, as worktrees soon are. A moved one is indexed again."""
    from shutil import rmtree

    present = {repository.key for repository in present_repositories(root)}
    for folder in repositories_folder("cache", root).glob("*/"):
        if folder.name not in present:
            rmtree(folder, ignore_errors=True)  # another build may be doing the same
