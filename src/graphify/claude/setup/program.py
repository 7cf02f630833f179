"""How Claude Code is to start this very graphify, and how such a command is known again."""

import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

NAME = "graphify"


def this_program() -> list[str]:
    for folder in (sysconfig.get_path("scripts"), os.path.dirname(os.path.abspath(sys.argv[0]))):
        if script := shutil.which(NAME, path=folder):
            return [Path(script).as_posix()]
    # Without -P, a folder called graphify in the project would be imported instead.
    return [Path(sys.executable).as_posix(), "-P", "-m", NAME]


def is_on_path() -> bool:
    """An activated environment does not count, since the next terminal will not have it."""
    found, active = shutil.which(NAME), os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
    return bool(found and is_this(found) and not (active and Path(found).is_relative_to(active)))


def is_this(command: str) -> bool:
    return os.path.realpath(shutil.which(command) or command) == os.path.realpath(this_program()[0])


def is_graphify(words: Sequence[str]) -> bool:
    """Any copy of it, wherever it is or was."""
    if len(words) == 1:
        return bool(re.search(rf"(?:^|[/\\]){NAME}(?i:\.exe)?$", words[0]))
    return list(words[1:]) in (["-m", NAME], ["-P", "-m", NAME])
