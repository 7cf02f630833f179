"""Remember which configuration files the edges of code were made with, such as tsconfig.json, and notice a change."""

import json
import posixpath
from collections.abc import Mapping
from typing import TYPE_CHECKING

from graphify.index.database import Index
from graphify.notes.paths import normalise

if TYPE_CHECKING:
    from graphify.sources.code.scripts.config_files import ConfigFiles


def are_outdated(index: Index, folders: Mapping[str, str]) -> bool:
    """Return whether a configuration file has changed since code was linked, or a folder of the graph has moved."""
    if not (seen := index.read_meta("code_configs")):
        return False
    from graphify.sources.code.scripts.config_files import have_changed

    return stored_folders(index) != folders or have_changed(json.loads(seen))


def prepare(index: Index, folders: Mapping[str, str]) -> bool:
    """Tell the linker where the graph's folders are. Return whether it has to run, even if no code has changed."""
    if is_due := are_outdated(index, folders):
        index.write_meta("code", None)
    index.write_meta("folders", json.dumps(folders))
    return is_due


def stored_folders(index: Index) -> dict[str, str]:
    """Return where each joined folder is, by its name. The vault's name is empty."""
    return dict(json.loads(index.read_meta("folders") or "{}"))


def store(index: Index, disk: "ConfigFiles") -> None:
    """Store what the linker has read, and what was wrong with it."""
    folders = stored_folders(index)
    problems = {_shown(path, folders): problem for path, problem in disk.problems.items()}
    index.write_meta("code_configs", json.dumps(disk.seen) if disk.seen else None)
    index.write_meta("code_config_problems", json.dumps(problems))


def stored_problems(index: Index) -> dict[str, str]:
    """Return what is wrong with each configuration file that has a problem, by path."""
    return dict(json.loads(index.read_meta("code_config_problems") or "{}"))


def _shown(path: str, folders: Mapping[str, str]) -> str:
    """Return the path from the nearest folder of the graph, since no export holds an absolute one."""
    ways = [posixpath.join(name, posixpath.relpath(path, folder)) for name, folder in folders.items()]
    return normalise(min(ways, key=lambda way: (way.count("../"), len(way))))
