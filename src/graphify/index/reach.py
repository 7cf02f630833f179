"""What a vault's graph reaches beyond its notes. It holds this machine's paths, so it is kept with the user's state."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from graphify.errors import GraphifyError
from graphify.folders import vault_folder
from graphify.notes.paths import normalise
from graphify.state_files import DamagedError, read_state_file, write_state_file

REACH_VERSION = 1


class Reach(NamedTuple):
    attachments: bool
    joined: dict[str, str]  # folders, by the name that their files' paths start with


def read_reach(root: Path) -> Reach:
    try:
        return read_state_file(_file(root), REACH_VERSION, _parse) or Reach(False, {})
    except DamagedError as error:
        raise GraphifyError(f"{error}; delete it and build again") from error


def _parse(stored: dict[str, Any]) -> Reach:
    return Reach(bool(stored["attachments"]), {name: os.fspath(one) for name, one in stored["joined"].items()})


def node_of_file(root: Path, file: Path) -> str | None:
    """The path that a file has in the graph, if it is in the vault or in a joined folder."""
    for name, folder in {"": str(root), **read_reach(root).joined}.items():
        if file.is_relative_to(folder):
            return normalise(Path(name, file.relative_to(folder)).as_posix())
    return None


def change_reach(root: Path, attachments: bool, join: list[Path], leave: list[Path]) -> None:
    old = read_reach(root)
    joined = {name: folder for name, folder in old.joined.items() if Path(folder) not in leave}
    for folder in leave:
        if str(folder) not in old.joined.values():
            raise GraphifyError(f"{folder}: is not joined to this vault")
    for folder in join:
        if not folder.is_dir():
            raise GraphifyError(f"{folder}: no such folder")
        if folder.is_relative_to(root):
            raise GraphifyError(f"{folder}: is in the vault; `--attachments` reads what is there")
        if str(folder) not in joined.values():
            joined[_free_name(folder, {name.lower() for name in (*joined, *os.listdir(root))})] = str(folder)
    if (new := Reach(attachments, joined)) != old:
        write_state_file(_file(root), REACH_VERSION, new._asdict())


def _free_name(folder: Path, taken: set[str]) -> str:
    name = normalise(folder.name).lstrip(".").replace(":", "-") or "joined"
    names = (name, *(f"{name}-{number}" for number in range(2, len(taken) + 3)))
    return next(one for one in names if one.lower() not in taken)


def _file(root: Path) -> Path:
    return vault_folder("state", root) / "reach.json"
