"""Paths: their repository, and their length, drives and junctions on Windows. Every hook loads this."""

import os
import stat
import sys
from pathlib import Path
from typing import TypeVar

_P = TypeVar("_P", str, Path)

_LONG = 220  # of Windows' 260 characters, this leaves room for a draft beside a file, or for settings in a folder
_EXTENDED = "\\\\?\\"
_EXTENDED_SHARE = "\\\\?\\UNC\\"


def long_path(path: _P) -> _P:
    """Spell a path so that Windows takes it even past 260 characters, which by default it does not."""
    if sys.platform == "win32":
        whole = os.path.abspath(path)
        if len(whole.encode("utf-16-le", errors="surrogatepass")) >= 2 * _LONG and not whole.startswith(_EXTENDED):
            return type(path)(_EXTENDED_SHARE + whole[2:] if whole.startswith("\\\\") else _EXTENDED + whole)
    return path


def usual_path(path: Path) -> Path:
    """Undo `long_path`, to compare a path with others or to show it."""
    if str(path).startswith(_EXTENDED):
        return Path(str(path).replace(_EXTENDED_SHARE, "\\\\", 1).removeprefix(_EXTENDED))
    return path


def real_path(path: str | Path) -> Path:
    """Return the path with its links followed, however long it is."""
    return usual_path(Path(os.path.realpath(long_path(os.fspath(path)))))


def nearest_spelling(path: str | Path, start: str | Path = ".") -> str:
    """Return the way from `start` to the path, or the whole path if it is on another drive."""
    try:
        return os.path.relpath(path, start)
    except ValueError:
        return os.path.abspath(path)


def shell_word(path: str | Path) -> str:
    """Quote a path for a command that the user is told to run. On Windows, that may be in any of its three shells."""
    from shlex import quote

    word = os.fspath(path)
    if sys.platform == "win32" and set(word).isdisjoint("$`"):
        word = word.replace("\\", "/")
        return word if quote(word) == word else f'"{word}"'  # the Command Prompt knows no single quotes
    return quote(word)


def is_linked_folder(entry: os.DirEntry[str]) -> bool:
    """Whether a folder is a symbolic link, or a junction: the link to a folder that Windows lets any user make."""
    if sys.platform == "win32" and entry.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT:
        return True
    return entry.is_symlink()


def repository_top(folder: Path) -> Path | None:
    """Return the top of the git checkout that a folder lies in. The home folder is none."""
    return next((root for root in below_home(folder) if (root / ".git").exists()), None)


def below_home(folder: Path) -> list[Path]:
    """Return the folder and its parents, without the home folder and those above it."""
    home = Path(os.path.realpath(os.path.expanduser("~")))
    return [path for path in (folder, *folder.parents) if path != home and path not in home.parents]
