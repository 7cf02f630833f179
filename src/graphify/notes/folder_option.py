"""Read the folder that a user names, as with `--folder`."""

import os
from collections.abc import Mapping
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.notes.paths import normalise
from graphify.support.encoding import valid_unicode


def folder_prefix(root: Path, given: str | os.PathLike[str]) -> str:
    """Return what the paths in a folder start with, in lower case, or raise `GraphifyError` if the vault has none such.

    The folder is named from the vault's top, or else as the shell would name it. Case does not matter.
    """
    text = os.fspath(given)
    prefix = _prefix_in(root, text)
    if prefix is None:
        raise GraphifyError(f"{valid_unicode(text)}: is no folder of the vault {root}")
    return prefix


def folder_prefixes(root: Path, given: str | os.PathLike[str], joined: Mapping[str, str]) -> list[str]:
    """Like `folder_prefix`, for a graph with `joined` folders, by name. `docs` may be a folder of several of them."""
    text = os.fspath(given).replace(os.sep, "/")
    first, _, rest = text.strip("/").partition("/")
    prefixes = []
    for name, top in joined.items():
        prefix = _prefix_in(Path(top), text, from_top=not text.startswith("."))
        if prefix is None and _key(first) == _key(name):
            prefix = _prefix_in(Path(top), rest)
        if prefix is not None:
            prefixes.append(f"{_key(name)}/{prefix}")
    if prefixes:
        in_vault = _prefix_in(root, text)
        return [*prefixes, in_vault] if in_vault else prefixes
    if joined and _prefix_in(root, text) is None:
        raise GraphifyError(f"{valid_unicode(text)}: is no folder of the vault {root}, nor of {', '.join(joined)}")
    return [folder_prefix(root, text)]


def _prefix_in(top: Path, text: str, *, from_top: bool = True) -> str | None:
    below_top = [top / text.strip("/")] if from_top else []
    for folder in (*below_top, Path(os.path.expanduser(text))) if "\0" not in text else ():
        for spelled in (Path(os.path.abspath(folder)), Path(os.path.realpath(folder))):
            if spelled.is_relative_to(top):
                names = [_key(name) for name in spelled.relative_to(top).parts]
                if _has_folder(top, names):
                    return "".join(f"{name}/" for name in names)
    return None


def _has_folder(parent: Path, names: list[str]) -> bool:
    if not names:
        return True
    try:
        children = [child for child in os.listdir(parent) if _key(child) == names[0]]
    except OSError:  # it cannot be read, so none of its notes are known
        return False
    return any(os.path.isdir(parent / child) and _has_folder(parent / child, names[1:]) for child in children)


def _key(name: str) -> str:
    return normalise(valid_unicode(name)).lower()
