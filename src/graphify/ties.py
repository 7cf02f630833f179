"""Which vault `setup` tied to which project. It holds this machine's paths, so it is the user's own file."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from graphify.atomic import write_atomically
from graphify.errors import GraphifyError
from graphify.state_files import DamagedError, read_state_file
from graphify.user_folders import user_folder

TIES_VERSION = 1
EVERYWHERE = ""  # in place of a project's folder, after `setup --user`


def ties_file() -> Path:
    return user_folder("config") / "projects.json"


def read_ties() -> dict[str, str]:
    """Vaults by the real path of their project."""
    try:
        return read_state_file(ties_file(), TIES_VERSION, _parse) or {}
    except DamagedError as error:
        raise GraphifyError(f"{error}; delete it and run `graphify setup`") from error


def _parse(stored: dict[str, Any]) -> dict[str, str]:
    return {folder: os.fspath(vault) for folder, vault in stored["vaults"].items()}


def tied_to(folder: Path, ties: dict[str, str]) -> str | None:
    """The vault of the nearest project at or above `folder`. A worktree has that of its main checkout."""
    real = Path(os.path.realpath(folder))
    for one in (real, *real.parents) if ties else ():
        if vault := ties.get(str(one)) or ties.get(_main_checkout(one)):
            return vault
    return None


def _main_checkout(folder: Path) -> str:
    with suppress(OSError):
        pointer = os.fsdecode((folder / ".git").read_bytes()).removeprefix("gitdir:").strip()
        if (git := Path(os.path.realpath(folder / pointer))).parent.name == "worktrees":
            return str(git.parents[2])
    return str(folder)


def ties_text(ties: dict[str, str]) -> str:
    return json.dumps({"version": TIES_VERSION, "vaults": ties}, indent=2) + "\n"


def write_ties(ties: dict[str, str]) -> None:
    write_atomically(ties_file(), [ties_text(ties).encode()])


def retie(old: str, new: str) -> None:
    """Tie the projects of the vault at `old` to `new`. A damaged file is left for the commands that need it to name."""
    with suppress(DamagedError):
        ties = read_state_file(ties_file(), TIES_VERSION, _parse) or {}
        if old in ties.values():
            write_ties({project: new if vault == old else vault for project, vault in ties.items()})
