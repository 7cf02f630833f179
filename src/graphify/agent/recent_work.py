"""What is being worked on in a project, by the names of its branch and of the files that changed last."""

import os
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

_FILES = 20
_COMMITS = 3
_TRUNKS = ("main", "master", "develop", "trunk", "HEAD")
_TIMEOUT = 1.5  # seconds


def recent_work(folder: Path) -> Callable[[], list[str]]:
    """Start git, to run while the index catches up. Return a call that waits for the branch and two lists of files."""
    return ThreadPoolExecutor(1).submit(_names, folder).result


def _names(folder: Path) -> list[str]:
    head, *rows = _git(folder, "status", "--porcelain", "--branch", "--no-renames", "-z").split("\0")
    if not head:
        return []
    branch = head.removeprefix("## ").removeprefix("No commits yet on ").partition("...")[0].partition(" ")[0]
    committed = _git(folder, "log", f"-{_COMMITS}", "--format=", "--name-only", "--no-show-signature", "-z").split("\0")
    return ["" if branch in _TRUNKS else branch, _stems([row[3:] for row in rows]), _stems(committed)]


def _stems(files: list[str]) -> str:
    return " ".join([os.path.splitext(file)[0] for file in files if not file.startswith(".")][:_FILES])


def _git(folder: Path, *arguments: str) -> str:
    """Return git's output, or "" outside a repository. It takes no lock, and starts no program of the repository's."""
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments]
    with suppress(OSError, subprocess.TimeoutExpired):
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TIMEOUT)
        return done.stdout.decode(errors="replace")
    return ""
