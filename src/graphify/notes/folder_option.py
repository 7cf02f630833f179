"""Read the folder that a user names, as with `--folder`."""

import os
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.notes.paths import normalise
from graphify.support.encoding import valid_unicode


def folder_prefix(root: Path, given: str | os.PathLike[str]) -> str:
    """Return what the paths in a folder start with, in lower case, or raise `GraphifyError` if the vault has none such.

    The folder is named from the vault's top, or else as the shell would name it. Case does not matter.
    """
    text = os.fspath(given)
    for folder in (root / text.strip("/"), os.path.expanduser(text)) if "\0" not in text else ():
        for spelled in (Path(os.path.abspath(folder)), Path(os.path.realpath(folder))):
            if spelled.is_relative_to(root):
                names = [_key(name) for name in spelled.relative_to(root).parts]
                if _has_folder(root, names):
                    return "".join(f"{name}/" for name in names)
    raise GraphifyError(f"{valid_unicode(text)}: is no folder of the vault {root}")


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
