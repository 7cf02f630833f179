"""What the hooks tell the user about the project itself: that it has moved, or has no vault."""

import os
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.support.folders import user_folder
from graphify.support.project_bindings import load_bindings, nearest_binding
from graphify.support.projects import find_checkout
from graphify.support.repository_identity import RepositoryIdentity, disk_key, path_key


def follow_project(folder: Path) -> str:
    """Bring the project's binding up to date. Return what to tell the user if it has moved."""
    match = nearest_binding(folder, load_bindings())
    if not match or not (match.kinship == "moved" or match.project == str(match.root)):
        return ""
    if match.kinship == "same" and set(RepositoryIdentity(match.root).quick_keys()) <= set(match.binding.keys):
        return ""
    from graphify.interfaces.claude.setup.moves import follow

    if not (move := follow(match.root)):
        return ""
    tools = " Its MCP tools are back from the next conversation on." if move.with_server else ""
    return f"graphify: this project has moved from {move.old}, and its memory has followed.{tools}"


def memory_is_off(folder: Path, cause: str) -> str:
    """Return the notice that no vault was found, or "" if it has been given for this folder."""
    told = _told_file(folder)
    if told.exists():
        return ""
    notice = f"graphify: memory is off here. {cause}{_advice(folder)}"
    user_folder("state").mkdir(mode=0o700, parents=True, exist_ok=True)
    told.parent.mkdir(exist_ok=True)
    told.touch()
    return notice


def memory_is_on(folder: Path) -> None:
    """Forget that the user was told, so that they are told again if the vault is lost once more."""
    _told_file(folder).unlink(missing_ok=True)


def _told_file(folder: Path) -> Path:
    return user_folder("state") / "told" / f"{path_key(folder)}-{disk_key('folder', folder) or ''}"


def _advice(folder: Path) -> str:
    from graphify.interfaces.claude.setup.moves import lost_projects

    if not (checkout := find_checkout(folder, vault=Path(os.devnull))):
        return ""
    if checkout.identity.git and not checkout.identity.git.exists():
        return "\nIf this worktree's main checkout has moved, run `git worktree repair` there instead."
    if not checkout.identity.has_our_hooks:
        return ""
    try:
        lost = lost_projects(checkout.root)
    except GraphifyError:  # which is the cause
        return ""
    missing = f" Missing: {', '.join(lost[-3:])}." if lost else ""
    return f"\nIf it is a copy of a project and is to share its memory, add `--same-as` and that one's path.{missing}"
