"""Which changes in a vault are ours to commit. Git commits whole files, so a note must hold nobody else's."""

from collections.abc import Iterable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from graphify import feedback
from graphify.errors import GraphifyError
from graphify.git import is_in_git
from graphify.learnings import git
from graphify.learnings.state import State, write_state


def note_their_changes(root: Path, state: State) -> None:
    """Before we write. If the last run was killed, its answer stands, since its own changes would now look foreign."""
    if state.theirs is None and is_in_git(root):
        with suppress(GraphifyError):
            state.theirs = [path for path in git.changes(root) if state.uncommitted.get(path) != _digest(root / path)]
            write_state(root, state)


def note_our_changes(root: Path, state: State, files: Iterable[Path]) -> None:
    if state.theirs is not None:
        for file in files:
            if file.is_relative_to(root):
                path = file.relative_to(root).as_posix()
                state.uncommitted[path] = "" if path in state.theirs else _digest(file)
        state.uncommitted, state.theirs = dict(sorted(state.uncommitted.items())), None


def commit_ours(root: Path, state: State, message: str) -> list[str] | None:
    """The paths that were committed, or None if that failed. What is left is tried again next time."""
    if not is_in_git(root):
        feedback.warn(f"{root}: is not in a git repository, so nothing is pushed")
        return None
    try:
        changes = git.changes(root)
        state.uncommitted = {path: digest for path, digest in state.uncommitted.items() if path in changes}
        ours = [path for path, digest in state.uncommitted.items() if digest == _digest(root / path)]
        for path in sorted(state.uncommitted.keys() - ours):
            feedback.warn(f"{path}: has other changes besides ours, so it is left for you to commit")
        if ours:
            git.commit(root, ours, [path for path in ours if changes[path] == "??"], message)
    except GraphifyError as error:
        feedback.warn(f"the notes are saved but not committed, and the next --push tries again: {error}")
        return None
    state.uncommitted = {path: digest for path, digest in state.uncommitted.items() if path not in ours}
    return ours


def push(root: Path) -> bool:
    try:
        git.push(root)
    except GraphifyError as error:
        feedback.warn(f"the push failed, and the commit is kept on this machine: {error}")
        return False
    return True


def _digest(file: Path) -> str:
    with suppress(OSError):
        return blake2b(file.read_bytes(), digest_size=8).hexdigest()
    return "missing"
