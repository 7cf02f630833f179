"""The files and folders that are protected."""

import os

from graphify.support.credentials import is_credential_file

_HOMES = ("/home", "/Users")
_EVERYTHING = ("*", "**", ".*", "*.*", ".[!.]*", ".[^.]*", ".??*")


def write_refusal(path: str, cwd: str) -> str | None:
    """Return why a file may not be changed, or None if it may."""
    file = absolute(path, cwd)
    # `.env*` takes in `.env`, and a harmless name may be a link to a key.
    if not any(map(is_credential_file, (file.rstrip("*"), _resolved(file)))):
        return None
    return (
        f"{path[-200:]} holds credentials or keys, so it is not to be changed. Tell the user what it needs and let them"
        " make the change. Placeholders can go in a template such as .env.example."
    )


def removal_refusal(path: str, cwd: str) -> str | None:
    """Return why a folder may not be removed with all that is in it, or None if it may."""
    folder = absolute(path, cwd)
    home = os.path.normpath(os.path.expanduser("~"))
    while os.path.basename(folder) in _EVERYTHING:
        folder = os.path.dirname(folder)
    parent = os.path.dirname(folder)
    holds_home = (home + os.sep).startswith(folder + os.sep)
    if holds_home or folder in (parent, "/root", *_HOMES) or parent in _HOMES:
        return f"this would erase all of {folder[-200:]}. Remove the folders that you mean by their own paths."
    return None


def absolute(path: str, cwd: str) -> str:
    """Return a path as seen from `cwd`, without following links."""
    return os.path.normpath(os.path.join(cwd, path)).replace("//", "/")


def _resolved(file: str) -> str:
    try:
        return os.path.realpath(file) if os.path.lexists(file) else file
    except (OSError, ValueError):
        return file
