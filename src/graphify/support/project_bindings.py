"""Which vault `setup` bound to which project. The file holds this machine's paths, so it is kept per user."""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from graphify.errors import GraphifyError
from graphify.support.atomic import write_atomically
from graphify.support.project_hooks import hook_options
from graphify.support.repository_identity import (
    Kinship,
    RepositoryIdentity,
    has_key,
    names_a_checkout,
    was_renamed,
)
from graphify.support.state_files import DamagedError, read_state_file
from graphify.support.user_folders import user_folder

BINDINGS_VERSION = 1
EVERYWHERE = ""  # in place of a project's folder, after `setup --user`
REPLACED = ".replaced-"  # follows the path of a project that is somewhere else, since another has taken that path


class Binding(NamedTuple):
    """What `setup` recorded for a project."""

    vault: str
    keys: Sequence[str] = ()  # of the repository that was there
    guardrails: bool = False
    inherited: Sequence[str] = ()  # the keys that it had before a move, or those of the project that it joined


class Match(NamedTuple):
    """The binding that holds for the checkout at `root`. It was made for `project`, which may be another folder."""

    root: Path
    project: str
    binding: Binding
    kinship: Kinship

    @property
    def bound_at(self) -> Path:
        """Where the project was when it was bound."""
        return original_path(self.project)

    @property
    def guardrails(self) -> bool:
        """Whether the project has guardrails: by its settings, or as recorded if those are gone."""
        folder = self.root if self.kinship == "moved" else Path(self.project)
        is_there = self.kinship == "moved" or is_in_place(self.project, self.binding)
        if is_there and RepositoryIdentity(folder).has_our_hooks:
            return bool(hook_options(str(folder), "PreToolUse"))
        return self.binding.guardrails


def bindings_file() -> Path:
    """Return the path of the file that holds the bindings."""
    return user_folder("config") / "projects.json"


def load_bindings() -> dict[str, Binding]:
    """Return the bindings, by the project's real path."""
    try:
        return read_state_file(bindings_file(), BINDINGS_VERSION, _parse) or {}
    except DamagedError as error:
        raise GraphifyError(f"{error}; delete it and run `graphify setup`") from error


def read_bindings() -> dict[str, str]:
    """Return the path of each project's vault, by the project's real path."""
    return {project: binding.vault for project, binding in load_bindings().items()}


def _parse(stored: dict[str, Any]) -> dict[str, Binding]:
    return {
        project: Binding(
            vault=os.fspath(vault),
            keys=[str(key) for key in stored.get("keys", {}).get(project, ())],
            guardrails=project in stored.get("guardrails", ()),
            inherited=[str(key) for key in stored.get("inherited", {}).get(project, ())],
        )
        for project, vault in stored["vaults"].items()
    }


def bindings_text(bindings: Mapping[str, Binding]) -> str:
    """Return the file's text."""
    stored = {
        "version": BINDINGS_VERSION,
        "vaults": {project: binding.vault for project, binding in bindings.items()},
        "keys": {project: binding.keys for project, binding in bindings.items() if binding.keys},
        "guardrails": [project for project, binding in bindings.items() if binding.guardrails],
        "inherited": {project: binding.inherited for project, binding in bindings.items() if binding.inherited},
    }
    return json.dumps(stored, indent=2) + "\n"


def write_bindings(bindings: Mapping[str, Binding]) -> None:
    """Store the bindings."""
    write_atomically(bindings_file(), [bindings_text(bindings).encode()])


def nearest_binding(folder: Path, bindings: Mapping[str, Binding]) -> Match | None:
    """Return the binding that holds for the nearest project at or above `folder`."""
    real = Path(os.path.realpath(folder))
    for root in (real, *real.parents) if bindings.keys() - {EVERYWHERE} else ():
        may_be_project = str(root) in bindings or os.path.exists(root / ".git") or os.path.exists(root / ".claude")
        if may_be_project and (match := binding_for(root, bindings)):
            return match
    return None


def binding_for(root: Path, bindings: Mapping[str, Binding]) -> Match | None:
    """Return the checkout's own binding, even from before a move; else its main checkout's; else another clone's."""
    own = bindings.get(str(root))
    identity = RepositoryIdentity(root)
    if own and identity.is_recorded_in(own.keys):
        return Match(root, str(root), own, "same")
    relatives = []
    for project, binding in reversed(list(bindings.items())):  # of two clones, the one that was set up last
        if project != EVERYWHERE and (kinship := identity.kinship(original_path(project), binding.keys)):
            relatives.append(Match(root, project, binding, kinship))
    for match in relatives:
        if match.kinship == "moved":
            return match
    for project in dict.fromkeys([str(root), str(identity.main)]):
        if project in bindings and is_in_place(project, bindings[project]):
            return Match(root, project, bindings[project], "same")
    return min(relatives, key=lambda match: match.kinship != "same", default=None)


def is_in_place(project: str, binding: Binding) -> bool:
    """Whether the repository that was bound is still at its path, and no other has taken that."""
    identity = RepositoryIdentity(Path(project))
    if not binding.keys:
        return identity.has_our_hooks or not identity.clone_key
    if identity.clone_key and not names_a_checkout(binding.keys):  # it was no repository at `setup`
        return identity.has_our_hooks
    if identity.matches(binding.keys):
        return True
    may_be_restored = has_key(binding.keys, "folder") and not identity.git and identity.has_our_hooks
    return may_be_restored and not was_renamed(identity.root, binding.keys)


def original_path(project: str) -> Path:
    """Return the path that a project had before another took it."""
    return Path(project.partition(REPLACED)[0])


def rebind(old: str, new: str) -> None:
    """Rebind the projects of the vault at `old` to `new`. A damaged file is left for other commands to report."""
    with suppress(DamagedError):
        bindings = read_state_file(bindings_file(), BINDINGS_VERSION, _parse) or {}
        if moved := {project: bound._replace(vault=new) for project, bound in bindings.items() if bound.vault == old}:
            write_bindings(bindings | moved)
