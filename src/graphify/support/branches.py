"""Ask git about a checkout's branches: which one is checked out, what it was called, and which are still open."""

import re
from pathlib import Path
from typing import NamedTuple

from graphify.support.git import ask_git
from graphify.support.repository_identity import read_or_empty

MAIN_BRANCHES = ("main", "master")
DETACHED = "HEAD"
_RENAMED = re.compile(r"(?i)branch: renamed refs/heads/(\S+) to ")


class BranchHistory(NamedTuple):
    """What the reflog says of a branch."""

    former_names: list[str]  # the latest first
    created: str  # when, in seconds; "" if that is unknown, or if it began in another clone
    has_commits: bool


def current_branch(checkout: Path) -> str:
    """Return the branch that is checked out or being rebased, else `detached_name`. Without git, return ""."""
    name = ask_git(checkout, "branch", "--show-current") if (checkout / ".git").exists() else None
    if name is None:
        return ""
    return name.strip() or rebased_branch(checkout) or detached_name(checkout)


def rebased_branch(checkout: Path) -> str:
    """Return the branch that a rebase is under way on, or ""."""
    names = [read_or_empty(_git_folder(checkout) / state / "head-name") for state in ("rebase-merge", "rebase-apply")]
    return next((name.removeprefix("refs/heads/").strip() for name in names if name.startswith("refs/heads/")), "")


def detached_name(checkout: Path) -> str:
    """Return what stands for the branch while there is none: `HEAD`, or in a linked worktree `HEAD of NAME`."""
    folder = _git_folder(checkout)
    return f"{DETACHED} of {folder.name}" if folder.parent.name == "worktrees" else DETACHED


def history_of(checkout: Path, branch: str) -> BranchHistory:
    """Return a branch's history, which is empty if the branch is gone."""
    reflog = ["reflog", "show", "--no-show-signature", "--date=unix", "--format=%gd %gs", f"refs/heads/{branch}", "--"]
    log = ask_git(checkout, *reflog) or ""
    first = re.search(r"@\{(\d+)\} branch: Created from (\S+)\n\Z", log)
    created = first[1] if first and not first[2].endswith(f"/{branch}") else ""
    return BranchHistory(_RENAMED.findall(log), created=created, has_commits="} commit" in log)


def local_branches(checkout: Path, *, merged: bool = False) -> set[str]:
    """Return the names of the local branches; with `merged`, of those that have no commit beyond HEAD."""
    which = ["--merged", "HEAD"] if merged else []
    return set((ask_git(checkout, "for-each-ref", "--format=%(refname:lstrip=2)", *which, "refs/heads") or "").split())


def _git_folder(checkout: Path) -> Path:
    pointer = read_or_empty(checkout / ".git").removeprefix("gitdir:").strip()
    return checkout / (pointer or ".git")
