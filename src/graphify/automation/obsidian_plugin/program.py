"""Record how to start graphify, for a plugin that has none of the shell's environment.

The plugin's `program.ts` reads this file. It is never inside a vault, so no synced or cloned vault can name a program.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from graphify.errors import GraphifyError
from graphify.support.file_access import delete_file
from graphify.support.state_files import DamagedError, read_state_file, write_state_file
from graphify.support.user_folders import FOLDER_VARIABLES

RECORD_VERSION = 1


def record_file() -> Path:
    """Return the record's path. It is the same on every system, and no variable moves it: the plugin sees none."""
    return Path.home() / ".local" / "state" / "graphify" / "obsidian-plugin.json"


def record_program(root: Path) -> None:
    """Record this Python, the variables that say where our files are, and that this vault has the plugin."""
    file = record_file()
    if Path(os.path.realpath(file)).is_relative_to(root):
        raise GraphifyError(f"{root}: holds {file}, which says what program to run and must not be synced with a vault")
    vaults = {*_stored().get("vaults", ()), str(root)}
    record = {"python": os.path.abspath(sys.executable), "variables": _variables(), "vaults": sorted(vaults)}
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_state_file(file, RECORD_VERSION, record)
    file.chmod(0o600)


def forget_vault(root: Path) -> None:
    """Take the vault off the record. The record goes with the last one."""
    record = _stored()
    if vaults := [vault for vault in record.get("vaults", ()) if vault != str(root)]:
        write_state_file(record_file(), RECORD_VERSION, record | {"vaults": vaults})
    else:
        delete_file(record_file())


def _stored() -> dict[str, Any]:
    def parse(stored: dict[str, Any]) -> dict[str, Any]:
        return stored | {"vaults": list(map(str, stored["vaults"]))}

    with suppress(DamagedError):
        return read_state_file(record_file(), RECORD_VERSION, parse) or {}
    return {}


def _variables() -> dict[str, str | None]:
    """Return the shell's values, none of them a secret. None unsets one: a Flatpak has XDG folders of its own."""
    variables: dict[str, str | None] = {"HOME": str(Path.home())}
    for name in FOLDER_VARIABLES:
        variables[name] = _absolute(os.environ[name]) if os.environ.get(name) else None
    search_path = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    variables["PYTHONPATH"] = os.pathsep.join(map(_absolute, search_path)) or None
    variables["GRAPHIFY_NO_MODEL"] = os.environ.get("GRAPHIFY_NO_MODEL")
    return variables


def _absolute(path: str) -> str:
    return str(Path(path).expanduser().absolute())
