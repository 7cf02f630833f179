"""The few things that we ask of git, in the vault's folder. It never gets to ask anything back."""

import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.git import git_environment

_TIMEOUT_SECONDS = 120
_QUIET = {"GIT_TERMINAL_PROMPT": "0", "GIT_ASKPASS": "", "SSH_ASKPASS_REQUIRE": "never", "GCM_INTERACTIVE": "never"}


def changes(root: Path) -> dict[str, str]:
    """The status letters of each file that differs from the last commit, by its path in the vault."""
    prefix = _git(root, "rev-parse", "--show-prefix").removesuffix("\n")
    rows = _git(root, "--no-optional-locks", "status", "--porcelain", "-z", "-uall", "--no-renames", "--", ".")
    return {row[3:].removeprefix(prefix): row[:2] for row in rows.split("\0") if row}


def commit(root: Path, paths: Sequence[str], untracked: Sequence[str], message: str) -> None:
    """Whatever else is staged stays staged, and a failure leaves the index as it was."""
    if untracked:
        _git(root, "add", "--intent-to-add", paths=untracked)
    try:
        _git(root, "commit", "--only", "--quiet", "--message", message, paths=paths)
    except GraphifyError:
        with suppress(GraphifyError):
            if untracked:
                _git(root, "rm", "--cached", "--quiet", paths=untracked)
        raise


def push(root: Path) -> None:
    _git(root, "-c", "push.autoSetupRemote=true", "push", "--quiet")


def pull(root: Path) -> None:
    """Never a merge, which could leave conflict marks in notes."""
    _git(root, "pull", "--ff-only", "--no-rebase", "--no-autostash", "--quiet")


def _git(root: Path, *arguments: str, paths: Sequence[str] = ()) -> str:
    try:
        done = subprocess.run(
            ["git", *arguments, *(["--pathspec-from-file=-", "--pathspec-file-nul"] if paths else [])],
            input=os.fsencode("\0".join(f":(literal){path}" for path in paths)),
            capture_output=True,
            cwd=root,
            env=git_environment() | _QUIET,
            timeout=_TIMEOUT_SECONDS,
            start_new_session=True,  # with no terminal, ssh and gpg cannot prompt either
        )
    except subprocess.TimeoutExpired as error:
        raise GraphifyError(f"git gave no answer in {_TIMEOUT_SECONDS} seconds") from error
    except OSError as error:
        raise GraphifyError(f"git cannot be run: {error.strerror}") from error
    if done.returncode:
        lines = (done.stderr or done.stdout).decode(errors="replace").split("\n")
        causes = [line for line in lines if line.startswith(("fatal:", "error:", " ! "))] or lines
        raise GraphifyError(" ".join(causes[0].split()) or f"git exited with {done.returncode}")
    return os.fsdecode(done.stdout)
