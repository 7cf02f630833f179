"""Spell paths without this machine's folders, which mean nothing elsewhere and may say who the user is."""

import os
import re
from functools import lru_cache
from pathlib import Path

from graphify.agent.observations import EDIT_TOOLS, Observation


def with_relative_paths(observation: Observation, folder: str) -> Observation:
    """Return the observation as notes and the shared server get it. `folder` is the project's."""
    spell = file_in_project if observation.tool in EDIT_TOOLS else without_local_paths
    subject = spell(observation.subject, folder)
    return observation._replace(subject=subject, detail=without_local_paths(observation.detail, folder))


def is_in_project(file: str, folder: str) -> bool:
    """Tell whether a file lies in the project's folder, where a relative path starts. Symbolic links are followed."""
    path = os.path.join(folder, os.path.expanduser(file.replace("\0", "")))
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def file_in_project(file: str, folder: str) -> str:
    """Return a file's path from the project's folder. Of a file that lies elsewhere, only the name is given."""
    if not os.path.isabs(file):
        return file
    for path, top in ((file, folder), (os.path.realpath(file), os.path.realpath(folder))):
        if Path(path).is_relative_to(top):
            return Path(path).relative_to(top).as_posix()
    return f"…/{os.path.basename(file)}"


def without_local_paths(text: str, folder: str) -> str:
    """Return the text with paths in the project's folder made relative, and `~` for the home folder."""
    if _may_name(text, folder) and len(Path(folder).parts) > 1:
        text = _path(folder).sub(lambda found: "" if found["inside"] else ".", text)
    for home in _spellings(os.path.expanduser("~")):
        if _may_name(text, home):
            text = _path(home).sub(r"~\g<inside>", text)
    return text


def _may_name(text: str, folder: str) -> bool:
    return os.path.normcase(os.path.basename(folder)) in os.path.normcase(text)


@lru_cache(maxsize=8)
def _spellings(home: str) -> list[str]:
    return [path for path in (os.path.realpath(home), home) if len(Path(path).parts) > 1]


@lru_cache(maxsize=256)
def _path(folder: str) -> re.Pattern[str]:
    spelled = _on_windows(folder) if os.name == "nt" else re.escape(folder)
    return re.compile(rf"(?:file://|(?<![\w.~-])){spelled}(?![\w-]|\.\w)(?P<inside>(?:/|\\\\?)(?=[\w.]))?")


def _on_windows(folder: str) -> str:
    r"""Return a pattern for `C:\Users\Ann`, as tools also print it: `c:/users/ann`, `/c/Users/Ann` or escaped."""
    names = [re.escape(name) for name in re.split(r"[/\\]", folder)]
    if folder[1:2] == ":":
        names[0] = f"(?:/?{folder[0]}:|(?:/mnt)?/{folder[0]})"
    return "(?i:" + r"(?:/|\\\\?)".join(names) + ")"
