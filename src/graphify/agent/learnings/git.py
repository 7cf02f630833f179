"""Commit and push our changes to a vault. Git commits whole files, so a note with others' changes is left alone."""

import os
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from graphify.agent.learnings.state import LearningsState, write_state
from graphify.errors import GraphifyError
from graphify.support import feedback
from graphify.support.encoding import losslessly_decoded
from graphify.support.file_access import read_bytes
from graphify.support.git import git_environment, is_in_git
from graphify.support.programs import run_briefly

_TIMEOUT_SECONDS = 120
_NO_PROMPT = {"GIT_TERMINAL_PROMPT": "0", "GIT_ASKPASS": "", "SSH_ASKPASS_REQUIRE": "never", "GCM_INTERACTIVE": "never"}


def record_their_changes(root: Path, state: LearningsState) -> None:
    """Record others' uncommitted changes. A killed run's record stands, as its changes would look foreign."""
    if state.theirs is None and is_in_git(root):
        with suppress(GraphifyError):
            changed = _changed_files(root)
            state.theirs = [path for path in changed if state.uncommitted.get(path) != _digest(root / path)]
            write_state(root, state)


def record_our_changes(root: Path, state: LearningsState, files: Iterable[Path]) -> None:
    """Record the digest of each note that we changed, so that a later change by others shows."""
    if state.theirs is not None:
        for file in files:
            if file.is_relative_to(root):
                path = file.relative_to(root).as_posix()
                state.uncommitted[path] = "" if path in state.theirs else _digest(file)
        state.uncommitted = dict(sorted(state.uncommitted.items()))
        state.theirs = None


def commit_ours(root: Path, state: LearningsState, message: str) -> list[str] | None:
    """Commit our notes and return their paths, or None on failure. What is left is tried again next time."""
    if not is_in_git(root):
        feedback.warn(f"{root}: is not in a git repository, so nothing is pushed")
        return None
    try:
        changes = _changed_files(root)
        state.uncommitted = {path: digest for path, digest in state.uncommitted.items() if path in changes}
        ours = [path for path, digest in state.uncommitted.items() if digest == _digest(root / path)]
        for path in sorted(state.uncommitted.keys() - ours):
            feedback.warn(f"{path}: has other changes besides ours, so it is left for you to commit")
        if ours:
            _commit(root, ours, [path for path in ours if changes[path] == "??"], message)
    except GraphifyError as error:
        feedback.warn(f"the notes are saved but not committed, and the next --push tries again: {error}")
        return None
    state.uncommitted = {path: digest for path, digest in state.uncommitted.items() if path not in ours}
    return ours


def push(root: Path) -> bool:
    """Push, and return whether that worked. A failure is only a warning."""
    try:
        _git(root, "-c", "push.autoSetupRemote=true", "push", "--quiet")
    except GraphifyError as error:
        feedback.warn(f"the push failed, and the commit is kept on this machine: {error}")
        return False
    return True


def _digest(file: Path) -> str:
    with suppress(OSError):
        return blake2b(read_bytes(file), digest_size=8).hexdigest()
    return "missing"


def _changed_files(root: Path) -> dict[str, str]:
    """Return the status letters of each file that differs from the last commit, by its path in the vault."""
    prefix = _git(root, "rev-parse", "--show-prefix").removesuffix("\n")
    rows = _git(root, "--no-optional-locks", "status", "--porcelain", "-z", "-uall", "--no-renames", "--", ".")
    return {row[3:].removeprefix(prefix): row[:2] for row in rows.split("\0") if row}


def _commit(root: Path, paths: Sequence[str], untracked: Sequence[str], message: str) -> None:
    """Commit only `paths`. Whatever else is staged stays staged, and a failure leaves the index as it was."""
    if untracked:
        _git(root, "add", "--intent-to-add", paths=untracked)
    try:
        _git(root, "commit", "--only", "--quiet", "--message", message, paths=paths)
    except GraphifyError:
        with suppress(GraphifyError):
            if untracked:
                _git(root, "rm", "--cached", "--quiet", paths=untracked)
        raise


def pull(root: Path) -> None:
    """Fast-forward the vault. It never merges, which could leave conflict marks in notes."""
    _git(root, "pull", "--ff-only", "--no-rebase", "--no-autostash", "--quiet")


def _git(root: Path, *arguments: str, paths: Sequence[str] = ()) -> str:
    try:
        done = run_briefly(
            ["git", *arguments, *(["--pathspec-from-file=-", "--pathspec-file-nul"] if paths else [])],
            given=os.fsencode("\0".join(f":(literal){path}" for path in paths)),
            folder=root,
            environment=git_environment() | _NO_PROMPT,
            timeout=_TIMEOUT_SECONDS,
            has_terminal=False,  # so ssh and gpg cannot prompt either
        )
    except subprocess.TimeoutExpired as error:
        raise GraphifyError(f"git gave no answer in {_TIMEOUT_SECONDS} seconds") from error
    except OSError as error:
        raise GraphifyError(f"git cannot be run: {error.strerror}") from error
    if done.returncode:
        lines = (done.stderr or done.stdout).decode(errors="replace").split("\n")
        causes = [line for line in lines if line.startswith(("fatal:", "error:", " ! "))] or lines
        raise GraphifyError(" ".join(causes[0].split()) or f"git exited with {done.returncode}")
    return losslessly_decoded(done.stdout)
