"""Find the checkout, and so the project, that a folder belongs to."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from graphify.errors import GraphifyError
from graphify.support.known_folders import FormerIdentity, read_known_folders
from graphify.support.paths import below_home
from graphify.support.project_bindings import Binding, is_in_place, load_bindings, original_path
from graphify.support.project_hooks import hook_options
from graphify.support.repository_identity import RepositoryIdentity, current_keys, has_key, names_a_checkout

_MARKERS = (".claude", "pyproject.toml", "package.json", "go.mod", "Cargo.toml", "pom.xml")
Projects = Mapping[str, Collection[str]]  # the keys in each project's note, by its name


class Checkout(NamedTuple):
    """A project's top folder, and the identity by which it is recognised."""

    root: Path
    identity: RepositoryIdentity

    @property
    def name(self) -> str:
        """The folder's name; for a worktree, the main one's."""
        return self.identity.name

    @property
    def keys(self) -> list[str]:
        """The keys of its path and remote. Two folders that share either are one project."""
        return [key for key in (self.identity.path_key, self.identity.remote_key) if key]


def find_checkout(folder: Path, vault: Path) -> Checkout | None:
    """Return a folder's checkout; None in the home folder, and in the vault unless that lies inside a repository.

    A folder that is gone, or a worktree whose repository is, has the identity that the vault's hooks last saw there.
    """
    checkout = _checkout_on_disk(folder, vault)
    is_orphan = checkout and checkout.identity.git and not os.path.exists(checkout.identity.git)
    if (os.path.exists(folder) and not is_orphan) or not (known := read_known_folders(vault).get(str(folder))):
        return checkout
    if checkout and checkout.identity.is_recorded_in(known.keys):
        return checkout
    root = checkout.root if checkout and is_orphan else folder
    return Checkout(root, FormerIdentity(root, known))


def _checkout_on_disk(folder: Path, vault: Path) -> Checkout | None:
    folders = below_home(folder)
    for root in folders:
        if root != vault and (root / ".git").exists():
            return Checkout(root, RepositoryIdentity(root))
    if not folders or folder.is_relative_to(vault):
        return None
    marked = [path for path in folders if any((path / marker).exists() for marker in _MARKERS)]
    root = marked[0] if marked else folder
    if len(marked) > 1 and not any((root / marker).exists() for marker in _MARKERS[1:]):
        # The client leaves a `.claude` wherever it was started and given a lasting permission.
        root = next((path for path in marked if hook_options(str(path), "SessionStart") is not None), root)
    return Checkout(root, RepositoryIdentity(root))


def known_project(identity: RepositoryIdentity, projects: Projects, vault: Path) -> str | None:
    """Return which of the vault's projects this checkout is, if any. The surer signs come first."""
    bindings = _bindings()
    for binding in bindings.values():
        is_own = binding.inherited and identity.is_recorded_in(binding.keys)
        if is_own and (name := _project_with(binding.inherited, projects, by_path=True)):
            return name
    own = [name for name, keys in projects.items() if identity.is_recorded_in(keys)]
    if own:
        return next((name for name in own if identity.remote_key in projects[name]), own[0])

    bound = bindings.get(str(identity.root))
    is_restored = bound and not identity.git and is_in_place(str(identity.root), bound)
    if bound and is_restored and (name := _project_with([*bound.keys, *bound.inherited], projects, by_path=False)):
        return name

    seen = _seen_checkouts(bindings, vault)
    for folder, keys in seen:
        kinship = identity.kinship(folder, keys)
        if kinship and (name := _project_with({*keys, *current_keys(folder, keys)}, projects, folder != identity.main)):
            return name
    for name, keys in projects.items():
        if identity.remote_key in keys or identity.key_as_remote in keys:
            # Had one of its checkouts here still this remote, it would have been found. So that was its template.
            if not any(_share_a_checkout(keys, theirs) for _, theirs in seen):
                return name
        elif identity.matches(keys):
            return name
    return known_project(identity.source, projects, vault) if identity.source else None


def former_keys(identity: RepositoryIdentity, vault: Path) -> set[str]:
    """Return the keys that this checkout had before it was moved."""
    bindings = _bindings()
    former = [keys for folder, keys in _seen_checkouts(bindings, vault) if identity.kinship(folder, keys) == "moved"]
    former += [binding.inherited for binding in bindings.values() if identity.is_recorded_in(binding.keys)]
    return {key for keys in former for key in keys}


def _bindings() -> dict[str, Binding]:
    with suppress(GraphifyError):  # whoever needs them to find the vault reports it
        return load_bindings()
    return {}


def _seen_checkouts(bindings: Mapping[str, Binding], vault: Path) -> list[tuple[Path, Collection[str]]]:
    """Return where each checkout that was set up or worked in on this machine was, and its keys."""
    seen = [(original_path(project), tuple(binding.keys)) for project, binding in bindings.items() if project]
    seen += [(Path(known.main), tuple(known.keys)) for known in read_known_folders(vault).values()]
    return list(dict.fromkeys(seen))


def _project_with(keys: Collection[str], projects: Projects, by_path: bool) -> str | None:
    """Return the project of the checkout with these keys. Earlier releases stored only its path and remote."""
    for name, stored in projects.items():
        if _share_a_checkout(keys, stored):
            return name
    for name, stored in projects.items() if by_path else ():
        shared = set(keys).intersection(stored)
        has_surer_keys = names_a_checkout(keys) and names_a_checkout(stored)
        has_other_remote = names_a_checkout(keys) and has_key(stored, "remote") and not has_key(shared, "remote")
        if has_key(shared, "path") and not has_surer_keys and not has_other_remote:
            return name
    return None


def _share_a_checkout(keys: Collection[str], others: Collection[str]) -> bool:
    return names_a_checkout(set(keys).intersection(others))
