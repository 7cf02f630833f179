"""Choose which of Claude Code's files an import takes, and for which project."""

import os
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from graphify.agent.importers.history import layout
from graphify.agent.importers.history.layout import Source
from graphify.settings import find_vault
from graphify.support.project_bindings import EVERYWHERE, load_bindings, nearest_binding
from graphify.support.projects import Checkout, find_checkout, former_keys
from graphify.support.repository_identity import path_key, read_or_empty


@dataclass(frozen=True)
class LeftOut:
    """The history of a project that does not use this vault. Importing `path` takes it all the same."""

    folder: str
    path: str
    conversations: int


class Selection(NamedTuple):
    """The files to import, each with the folder that decides its project today."""

    sources: dict[Source, Path]
    left_out: list[LeftOut]


def select(root: Path, path: Path | None, here: Path) -> Selection:
    """Return the history that `path` stands for; by default that of the project in `here`."""
    projects = _Projects(root, here)
    if path is None:
        return projects.own_history()
    if path.is_file():
        return projects.named(_in_file(path, projects))
    is_project = any(os.path.exists(path / name) for name in (".git", ".claude"))
    if not is_project:
        if path.name == "memory" and layout.is_history_folder(path.parent):
            return projects.named([one for one in projects.sources_in(path.parent) if one.kind == "auto memory"])
        if (path / layout.INDEX).is_file() and not layout.is_history_folder(path):
            return projects.named(layout.auto_memory_at(path, cwd=here))
        if layout.is_history_folder(path):
            return projects.named(projects.sources_in(path))
    for folder in (path / "projects", path):
        is_clients = os.path.realpath(folder) == os.path.realpath(layout.projects_folder())
        if is_clients or (not is_project and any(map(layout.is_history_folder, layout.history_folders(folder)))):
            return projects.all_history(folder)
    named = _Projects(root, path)
    return named.own_history() if named.own and named.own.root == named.here else Selection({}, [])


def _in_file(file: Path, projects: "_Projects") -> list[Source]:
    if file.suffix == ".jsonl":
        return [layout.transcript_at(file, default=projects.here)]
    if file.parent.name == "memory" and layout.is_history_folder(file.parent.parent):
        return [source for source in projects.sources_in(file.parent.parent) if source.file == file]
    return []


class _Projects:
    """Tells whose a working folder is, and whether that project uses the vault at `root`."""

    def __init__(self, root: Path, here: Path) -> None:
        self._root = root
        self.here = Path(os.path.realpath(here))
        self.own = find_checkout(self.here, root)
        self._bindings = load_bindings()
        own_folders = [self.own.identity.main, self.own.root] if self.own else []
        self._known = [*own_folders, *(Path(folder) for folder in self._bindings if folder != EVERYWHERE)]
        self._folder_for = cache(self._find_folder)

    def sources_in(self, folder: Path) -> list[Source]:
        return layout.sources_in(folder, likely=self._known)

    def named(self, sources: list[Source]) -> Selection:
        """The user pointed at these, so all are taken."""
        return Selection({source: self._folder_for(source.cwd) for source in sources}, [])

    def own_history(self) -> Selection:
        """Take this project's; outside any project, that of all which use this vault."""
        found = self._all_in(layout.projects_folder())
        is_wanted = self._is_own if self.own else lambda folder: self._vault_of(folder) == self._root
        wanted = set(filter(is_wanted, set(found.values())))
        return Selection({source: folder for source, folder in found.items() if folder in wanted}, [])

    def all_history(self, projects: Path) -> Selection:
        """Take what may go into this vault. One that `setup` gave to certain projects takes no strangers."""
        is_bound = any(Path(binding.vault) == self._root for binding in self._bindings.values())
        allowed = (self._root,) if is_bound else (self._root, None)
        found = self._all_in(projects)
        wanted = {folder for folder in set(found.values()) if self._is_own(folder) or self._vault_of(folder) in allowed}
        others: dict[tuple[Path, Path], int] = {}
        for source, folder in found.items():
            if folder not in wanted:
                key = folder, projects / source.file.relative_to(projects).parts[0]
                others[key] = others.get(key, 0) + (source.kind == "transcript")
        return Selection(
            sources={source: folder for source, folder in found.items() if folder in wanted},
            left_out=[LeftOut(str(folder), str(path), count) for (folder, path), count in others.items()],
        )

    def _all_in(self, projects: Path) -> dict[Source, Path]:
        sources = [source for folder in layout.history_folders(projects) for source in self.sources_in(folder)]
        return self.named(sources).sources

    def _find_folder(self, cwd: Path) -> Path:
        """Return the top of a working folder's checkout. For one that is gone, that may be somewhere else by now."""
        for path in (cwd, *cwd.parents):
            if os.path.exists(path):
                break
            if successor := self._successors.get(path_key(path)):
                return successor
        checkout = find_checkout(cwd, self._root)
        return checkout.root if checkout else cwd

    @cached_property
    def _successors(self) -> dict[str, Path]:
        """The known projects, by the keys of their former paths and of the worktrees that git still lists."""
        successors: dict[str, Path] = {}
        for folder in filter(os.path.isdir, reversed(self._known)):
            if checkout := find_checkout(folder, self._root):
                keys = [*former_keys(checkout.identity, self._root), *map(path_key, _worktrees(checkout))]
                successors |= dict.fromkeys(keys, checkout.root)
        return successors

    def _is_own(self, folder: Path) -> bool:
        checkout = find_checkout(folder, self._root)
        if not self.own or not checkout or set(checkout.keys).isdisjoint(self.own.keys):
            return False
        # Another clone may have been given a vault of its own.
        return checkout.identity.main == self.own.identity.main or self._bound_vault(folder) in (None, self._root)

    def _vault_of(self, folder: Path) -> Path | None:
        vault = self._bound_vault(folder) or find_vault(folder=folder)
        return Path(os.path.realpath(vault)) if vault else None

    def _bound_vault(self, folder: Path) -> Path | None:
        if match := nearest_binding(folder, self._bindings):
            return Path(match.binding.vault)
        gone = (str(path) for path in (folder, *folder.parents) if not os.path.exists(path))
        return next((Path(self._bindings[path].vault) for path in gone if path in self._bindings), None)


def _worktrees(checkout: Checkout) -> list[Path]:
    git = checkout.identity.git
    pointers = git.glob("worktrees/*/gitdir") if git else ()
    return [Path(os.path.normpath(file.parent / read_or_empty(file).strip())).parent for file in pointers]
