"""Tell whether a change to a file is one that an entry forbids, by whichever link or worktree the file is reached."""

import os
import unicodedata
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from graphify.memory.forbids.entries import Entry
from graphify.support.paths import nearest_spelling
from graphify.support.repository_identity import RepositoryIdentity

_KINDS = {"edit": ("write", "delete"), "edit existing": ("write", "delete"), "delete": ("delete",)}


class Change(NamedTuple):
    """What a call does to one file or folder."""

    kind: str  # write, delete or commit
    path: str  # absolute, as it was spelled
    by_hand: bool = True  # and not by a program that may be its generator


class ProjectFiles:
    """The files of the project at `root`. `folder` is where the conversation began, which may be further down."""

    def __init__(self, root: Path, folder: Path) -> None:
        self._root = str(root)
        self._starts = list(dict.fromkeys([".", nearest_spelling(folder, root)]))
        self._places: dict[Change, list[tuple[str, str | None]]] = {}

    def is_forbidden(self, change: Change, entry: Entry) -> bool:
        """Tell whether an entry rules a change out."""
        if change.kind not in _KINDS.get(entry.action, (entry.action,)) or (entry.is_direct and not change.by_hand):
            return False
        if entry.action == "edit existing" and not os.path.lexists(change.path):
            return False
        pattern = os.path.expanduser(entry.target.strip("\"'"))
        if change not in self._places:
            self._places[change] = [(path, self.checkout_of(path)) for path in _spellings(change)]
        return any(self._fits(change, path, top, pattern) for path, top in self._places[change])

    def checkout_of(self, path: str) -> str | None:
        """Return the top of the project's checkout or worktree that holds a path, or None."""
        for folder in map(str, (Path(path), *Path(path).parents)):
            is_worktree = folder != self._root and os.path.exists(os.path.join(folder, ".git"))
            if folder == self._root or (is_worktree and _main(folder) == _main(self._root)):
                return folder
        return None

    def is_in_another_repository(self, cwd: str) -> bool:
        """Tell whether a folder belongs to some other project."""
        folder = Path(os.path.realpath(cwd))
        others = (path for path in (folder, *folder.parents) if path != Path.home())
        return not self.checkout_of(str(folder)) and any(os.path.exists(path / ".git") for path in others)

    def _fits(self, change: Change, path: str, top: str | None, pattern: str) -> bool:
        drive, from_root = os.path.splitdrive(pattern)
        if os.path.isabs(pattern) and _is_at(change, path, drive + os.sep, from_root):
            return True
        # A leading slash may also mean the project's top, as in .gitignore.
        for start in self._starts:
            if _is_at(change, path, os.path.normpath(os.path.join(top or self._root, start)), pattern):
                return True
        if not top or f"{os.sep}.git{os.sep}" in path or pattern.startswith(("/", "./")):
            return False
        parts = _parts(pattern)
        is_wild = "*" in parts[0]
        if not is_wild and os.path.lexists(os.path.join(top, parts[0])):
            return False  # the rule means that one, and no namesake further down
        is_short_form = is_wild or len(parts) == 1 or os.path.lexists(path)
        return is_short_form and _matches(["**", *parts], _parts(path.removeprefix(top)))


def _main(checkout: str) -> Path:
    return RepositoryIdentity(Path(checkout)).main


def _spellings(change: Change) -> list[str]:
    """Return a path as it was spelled and with its links followed. To delete a link leaves its target alone."""
    spelled = os.path.normpath(change.path)
    folder, name = os.path.split(change.path)
    in_real_folder = os.path.normpath(os.path.join(os.path.realpath(folder), name))
    followed = [os.path.realpath(change.path)] if change.kind == "write" else []
    return list(dict.fromkeys([spelled, in_real_folder, *followed]))


def _is_at(change: Change, path: str, folder: str, pattern: str) -> bool:
    """Tell whether a change reaches the pattern, taken from `folder`. Deleting a folder deletes what is in it."""
    wanted = _parts(pattern)
    fixed = next((at for at, part in enumerate(wanted) if "*" in part), len(wanted))
    start = os.path.normpath(os.path.join(folder, *wanted[:fixed]))
    given = _parts(path)
    may_have_links = fixed and os.path.lexists(os.path.join(folder, wanted[0]))
    for base in map(_parts, {start, os.path.realpath(start) if may_have_links else start}):
        if given[: len(base)] == base and _matches(wanted[fixed:], given[len(base) :]):
            return True
        if change.kind == "delete" and len(given) <= len(base) and _is_above(given, base):
            return True
    return False


def _is_above(given: list[str], base: list[str]) -> bool:
    """Tell whether a path, which may have the shell's wildcards, is `base` or a folder that holds it."""
    return all(
        part == name or ("*" in part and fnmatchcase(name, part) and name.startswith(".") == part.startswith("."))
        for part, name in zip(given, base, strict=False)
    )


def _matches(pattern: list[str], parts: list[str]) -> bool:
    """Tell whether a path is, or is under, what a pattern names. `**` stands for any number of folders."""
    reached = {0}
    for wanted in pattern:
        if wanted == "**":
            reached = set(range(min(reached, default=len(parts) + 1), len(parts) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(parts) and _is_named(parts[at], wanted)}
    return bool(reached)


def _is_named(name: str, pattern: str) -> bool:
    """Only `*` is a wildcard: brackets are part of a name, as in `pages/[id].tsx`."""
    return fnmatchcase(name, pattern.replace("[", "[[]")) if "*" in pattern else name == pattern


def _parts(path: str) -> list[str]:
    return [
        part for part in unicodedata.normalize("NFC", os.path.normcase(path)).split(os.sep) if part not in ("", ".")
    ]
