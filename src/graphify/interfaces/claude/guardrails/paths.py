"""The files that are protected, and how a command's words name them."""

import os
from collections.abc import Iterator

from graphify.support.credentials import is_credential_file
from graphify.support.decisions import Decision

ALLOW_LIST_NAME = "allowed-commands.json"
CHANGES_ALLOW_LIST = "this would change the list of commands that the guardrails let through, which is yours to decide."


def write_decision(path: str, cwd: str) -> Decision | None:
    """Return why a file may not be changed unasked, or None if it may."""
    file = absolute(path, cwd)
    # `.env*` takes in `.env`, and a harmless name may be a link to a key.
    names = (file.rstrip("*"), resolved(file))
    if any(os.path.basename(name).lower() == ALLOW_LIST_NAME for name in names):
        return Decision("ask", CHANGES_ALLOW_LIST)
    if not any(map(is_credential_file, names)):
        return None
    return Decision(
        "deny",
        f"{path[-200:]} holds credentials or keys, so it is not to be changed. Tell the user what it needs and let them"
        " make the change. Placeholders can go in a template such as .env.example.",
    )


def absolute(path: str, cwd: str) -> str:
    """Return a path as seen from `cwd`, without following links."""
    return os.path.normpath(os.path.join(cwd, path)).replace("//", "/")


def resolved(path: str) -> str:
    """Return where a path leads, or the path itself if nothing is there."""
    try:
        return os.path.realpath(path) if os.path.lexists(path) else path
    except (OSError, ValueError):
        return path


def is_within(path: str, folder: str) -> bool:
    """Whether an absolute path is the folder or lies in it. Case counts only where it does on the disk."""
    start = folder.rstrip(os.sep) + os.sep
    own_start = (path + os.sep)[: len(start)]
    if own_start == start or own_start.lower() != start.lower():
        return own_start == start
    return os.path.exists(own_start) and os.path.exists(start) and os.path.samefile(own_start, start)


def upwards(folder: str) -> Iterator[str]:
    """Yield a folder and each one above it."""
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def checkout_of(folder: str) -> str | None:
    """Return the root of the git checkout that a folder lies in."""
    return next((root for root in upwards(resolved(folder)) if os.path.exists(os.path.join(root, ".git"))), None)


def without_braces(words: list[str]) -> list[str]:
    """Expand `.env{,.bak}` to two words. Only one pair of braces is expanded, which is all that is usual."""
    expanded = []
    for word in words:
        before, _, rest = word.partition("{")
        choices, closed, after = rest.partition("}")
        if closed and "," in choices:
            expanded += [before + choice + after for choice in choices.split(",")[:50]]
        else:
            expanded.append(word)
    return expanded
