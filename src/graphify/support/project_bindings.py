"""Which vault `setup` bound to which project. The file holds this machine's paths, so it is kept per user."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from graphify.errors import GraphifyError
from graphify.support.atomic import write_atomically
from graphify.support.repository_identity import RepositoryIdentity, has_key, read_or_empty
from graphify.support.state_files import DamagedError, read_state_file
from graphify.support.user_folders import user_folder

BINDINGS_VERSION = 1
EVERYWHERE = ""  # in place of a project's folder, after `setup --user`


def bindings_file() -> Path:
    """Return the path of the file that holds the bindings."""
    return user_folder("config") / "projects.json"


def read_bindings() -> dict[str, str]:
    """Return the path of each project's vault, by the project's real path."""
    try:
        return read_state_file(bindings_file(), BINDINGS_VERSION, _parse_vaults) or {}
    except DamagedError as error:
        raise GraphifyError(f"{error}; delete it and run `graphify setup`") from error


def _parse_vaults(stored: dict[str, Any]) -> dict[str, str]:
    return {folder: os.fspath(vault) for folder, vault in stored["vaults"].items()}


def bound_vault(folder: Path, bindings: dict[str, str]) -> str | None:
    """Return the vault of the nearest project at or above `folder`. A worktree has that of its main checkout."""
    real = Path(os.path.realpath(folder))
    for project in (real, *real.parents) if bindings else ():
        if vault := own_binding(str(project), bindings) or own_binding(_main_checkout(project), bindings):
            return vault
    return None


def own_binding(project: str, bindings: dict[str, str]) -> str | None:
    """Return the vault bound to exactly this project, or None if another repository has since taken its path."""
    if project == EVERYWHERE or project not in bindings:
        return bindings.get(project)
    identity = RepositoryIdentity(Path(project))
    keys = _read_keys().get(project, [])
    if has_key(keys, "clone") or not identity.clone_key:
        is_same = not keys or identity.matches(keys)
    else:  # it was no repository at `setup`, or has no keys; our hooks are in a file that a clone does not bring
        is_same = "graphify" in read_or_empty(Path(project, ".claude", "settings.local.json"))
    return bindings[project] if is_same else None


def _read_keys() -> dict[str, list[str]]:
    """Return, by project, the keys of the repository that was there at `setup`."""

    def parse(stored: dict[str, Any]) -> dict[str, list[str]]:
        return {folder: [str(key) for key in keys] for folder, keys in stored.get("keys", {}).items()}

    with suppress(DamagedError):
        return read_state_file(bindings_file(), BINDINGS_VERSION, parse) or {}
    return {}


def _main_checkout(folder: Path) -> str:
    with suppress(OSError):
        pointer = os.fsdecode((folder / ".git").read_bytes()).removeprefix("gitdir:").strip()
        if (git := Path(os.path.realpath(folder / pointer))).parent.name == "worktrees":
            return str(git.parents[2])
    return str(folder)


def bindings_text(bindings: dict[str, str], set_up: Path | None = None) -> str:
    """Return the file's text. The project `set_up` is being bound now and gets new keys; the others keep theirs."""
    keys = {project: stored for project, stored in _read_keys().items() if project in bindings}
    if set_up:
        keys[str(set_up)] = RepositoryIdentity(set_up).keys_to_store()
    return json.dumps({"version": BINDINGS_VERSION, "vaults": bindings, "keys": keys}, indent=2) + "\n"


def write_bindings(bindings: dict[str, str]) -> None:
    """Store the bindings."""
    write_atomically(bindings_file(), [bindings_text(bindings).encode()])


def rebind(old: str, new: str) -> None:
    """Rebind the projects of the vault at `old` to `new`. A damaged file is left for other commands to report."""
    with suppress(DamagedError):
        bindings = read_state_file(bindings_file(), BINDINGS_VERSION, _parse_vaults) or {}
        if old in bindings.values():
            write_bindings({project: new if vault == old else vault for project, vault in bindings.items()})
