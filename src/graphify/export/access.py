"""Limit who sees the exports, which quote the notes: by file permissions, and by keeping them out of git."""

import os
import re
import stat
from collections.abc import Collection
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.index.database import Index
from graphify.index.inventory import read_build_scope
from graphify.notes.exports import COPY_FOLDER, EDITED, FILES, OUTPUT_FOLDER
from graphify.notes.scan import permissions_in
from graphify.support.encoding import losslessly_decoded, losslessly_encoded
from graphify.support.git import ask_git, is_in_git, keep_out_of_git, tracked_files, untrack_command
from graphify.support.paths import nearest_spelling


def widest_mode(index: Index, root: Path, out: Path) -> int:
    """Return the widest permissions for `out` (0o777, 0o770 or 0o700): only those who can read every note."""
    mode = stat.S_IRWXU | stat.S_IRWXG | stat.S_IRWXO
    if os.name != "posix":
        return mode
    nearest = os.stat(next(folder for folder in (out, *out.parents) if folder.exists()))
    new_group = nearest.st_gid if nearest.st_mode & stat.S_ISGID else os.getegid()
    try:
        permissions = _permissions(index, root, Path(os.path.realpath(out)))
    except OSError:  # gone meanwhile, or spelled in another Unicode form
        return stat.S_IRWXU
    for own_mode, group in permissions:
        needed = 0o111 if stat.S_ISDIR(own_mode) else 0o444
        if not own_mode & needed & stat.S_IRWXO:
            mode &= ~stat.S_IRWXO
            if group != new_group:
                return stat.S_IRWXU
        if not own_mode & needed & stat.S_IRWXG:
            return stat.S_IRWXU
    return mode


def _permissions(index: Index, root: Path, out: Path) -> set[tuple[int, int]]:
    """Return the modes and groups of the quoted files and their folders, except the folders that also hold `out`."""
    joined = read_build_scope(root).joined

    def on_disk(path: str) -> Path:
        first, _, rest = path.partition("/")
        return Path(joined[first], rest) if first in joined else root / path

    stamps = index.stamps(hidden=False, read=True)
    folders = set(map(on_disk, {path.rpartition("/")[0] for path in stamps}))
    folders.update([parent for folder in folders for parent in folder.parents])
    folders -= set(out.parents) - {root}
    # The scan has just noted each file's permissions, unless the file was being saved.
    unsettled = [path for path, stamp in stamps.items() if not stamp[:1].isdecimal()]
    for path in unsettled:
        del stamps[path]
    statuses = map(os.stat, [*folders, *map(on_disk, unsettled)])
    return permissions_in(stamps.values()) | {(status.st_mode, status.st_gid) for status in statuses}


def holds_only_ours(folder: Path) -> bool:
    """Return whether the folder holds only exports, and none of the user's files."""
    ours = {*FILES.values(), COPY_FOLDER, OUTPUT_FOLDER, ".gitignore"}
    names = [] if folder.name == OUTPUT_FOLDER else os.listdir(folder)
    return all(name.partition(EDITED)[0] in ours or name.startswith(".graphify-") for name in names)


def ignore_exports(folder: Path, names: Collection[str]) -> list[str]:
    """Make git ignore these files and folders in `folder`. Returns a warning if it tracks some of them already.

    A name that the folder's `.gitignore` lists after a `!` is one that the user shares.
    """
    gitignore = folder / ".gitignore"
    try:
        lines = losslessly_decoded(gitignore.read_bytes()).splitlines() if gitignore.is_file() else []
        shared = {line[1:].strip().strip("/") for line in lines if line.startswith("!")}
        names = [] if "*" in shared else [name for name in names if name not in shared]
        patterns = [f"/{name}" for name in (*names, ".graphify-*.tmp")]
        is_ours = any(line.startswith("# Written by graphify") for line in lines)
        is_users = not is_ours and (os.path.lexists(gitignore) or not holds_only_ours(folder))
        if is_users and _exclude(folder, patterns, names):
            patterns = []
        if patterns and not gitignore.is_symlink():
            keep_out_of_git(folder, patterns)
    except OSError as error:
        raise GraphifyError(f"{error.filename or gitignore}: cannot be written: {error.strerror}") from error
    globs = [glob for name in names for glob in (name, f"{name}/**")]
    tracked = sorted({path.partition("/")[0] for path in tracked_files(folder, *globs)}) if names else []
    if not tracked:
        return []
    command = untrack_command(nearest_spelling(folder / name) for name in tracked)
    return [f"{folder}: git tracks exports here, which quote your notes; untrack them with: {command}"]


def _exclude(folder: Path, patterns: list[str], names: list[str]) -> bool:
    """Ignore through the clone's `info/exclude`, which spares the user's `.gitignore`. Return whether that worked."""
    found = ask_git(folder, "rev-parse", "--git-path", "info/exclude", "--show-prefix") if is_in_git(folder) else None
    if not found or found.count("\n") != 2:
        return False
    path, prefix, _ = found.split("\n")
    file = folder / path
    old = losslessly_decoded(file.read_bytes()) if file.is_file() else ""
    escaped_prefix = re.sub(r"[\\*?\[]", r"\\\g<0>", "/" + prefix).rstrip("/")
    rules = [escaped_prefix + pattern for pattern in patterns]
    if missing := [rule for rule in rules if rule not in old.splitlines()]:
        file.parent.mkdir(exist_ok=True)
        gap = "\n" if old and not old.endswith("\n") else ""
        comment = "# Added by graphify build: these files quote personal notes."
        with file.open("ab") as stream:
            stream.write(losslessly_encoded(gap + "\n".join([comment, *missing]) + "\n"))
    # A rule such as `!*.json` in a `.gitignore` outranks that file.
    return len((ask_git(folder, "check-ignore", "--no-index", "--", *names) or "").splitlines()) == len(names)
