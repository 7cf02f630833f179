"""Which project's hooks Claude Code loads in a folder. A hook asks this first of all, so it imports little.

The client reads `.claude/settings.local.json` in the folder where it starts. It also reads the one at the top of the
repository, but not on Windows, and not if the repository is another user's. Outside git it looks no higher.
"""

import os
import re
from contextlib import suppress

IF_MISSED = "--if-missed"  # marks a hook in the user's settings that stands in for a project's own
GUARDRAILS = "--guardrails"
_PERSONAL = "settings.local.json"


def hook_options(project: str, event: str, *, file: str = _PERSONAL) -> list[str] | None:
    """Return the options of a project's hook for an event, or None if it has none. It may be in either form."""
    text = ""
    with suppress(OSError, ValueError), open(os.path.join(project, ".claude", file), "rb") as settings:
        text = settings.read().decode(errors="replace")
    pattern = rf'[" ]hook[\s",]+{re.escape(event)}\b([\s",]+{GUARDRAILS})?'
    if "graphify" not in text or not (hook := re.search(pattern, text)):
        return None
    return [GUARDRAILS] if hook[1] else []


def missed_options(folder: str, event: str) -> list[str] | None:
    """Return the options of the project's hook that a client started in `folder` misses, or None if it misses none."""
    if hook_options(folder, event) is not None or hook_options(folder, event, file="settings.json") is not None:
        return None
    projects = _projects_around(folder)
    if _is_read_from_below(projects[-1]) and hook_options(projects[-1], event) is not None:
        return None
    found = (hook_options(project, event) for project in projects)
    return next((options for options in found if options is not None), None)


def reaches_subfolders(root: str) -> bool:
    """Tell whether a client that starts in a project's subfolder loads the project's hooks, once those are there."""
    top = _projects_around(root)[-1]
    return _is_read_from_below(top) and (top == root or hook_options(top, "SessionStart") is not None)


def _projects_around(folder: str) -> list[str]:
    """Return a folder and those above it, up to the top of its checkout. A worktree's main checkout comes last."""
    folders = [folder]
    while not os.path.exists(git := os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return folders
        folders.append(folder := os.path.dirname(folder))
    if os.path.isfile(git):
        from pathlib import Path

        from graphify.support.repository_identity import RepositoryIdentity

        if (identity := RepositoryIdentity(Path(folder))).git and not (identity.main / "HEAD").exists():
            folders.append(str(identity.main))
    return folders


def _is_read_from_below(top: str) -> bool:
    git = os.path.join(top, ".git")
    if not hasattr(os, "geteuid") or not os.path.exists(git) or top == os.path.realpath(os.path.expanduser("~")):
        return False
    paths = filter(os.path.lexists, (top, git, os.path.join(top, ".claude")))
    return all(os.lstat(path).st_uid == os.geteuid() for path in paths)
