"""Who may read an export: nobody who cannot read all the notes that it is made from."""

import os
import re
import stat
from collections.abc import Collection, Iterator
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.export import FILES
from graphify.git import ask_git, is_in_git, keep_out_of_git, tracked_files, untrack_command
from graphify.index.database import Index
from graphify.index.reach import read_reach
from graphify.notes.exports import COPY_FOLDER, EDITED, OUTPUT_FOLDER

_OWNER, _GROUP, _OTHERS = stat.S_IRWXU, stat.S_IRWXG, stat.S_IRWXO
_DRAFTS = ".graphify-*.tmp"
_COMMENT = "# Added by graphify build: these files quote personal notes."
_GLOB_SIGNS = re.compile(r"[\\*?\[]")


def widest_mode(index: Index, root: Path, out: Path) -> int:
    """The permission bits that what is written to `out` may have at most: 0o777, 0o770 or 0o700."""
    mode = _OWNER | _GROUP | _OTHERS
    if os.name != "posix":
        return mode
    group = os.stat(next(one for one in (out, *out.parents) if one.exists()))
    new_group = group.st_gid if group.st_mode & stat.S_ISGID else os.getegid()
    for path in _files_and_folders(index, root, Path(os.path.realpath(out))):
        try:
            status = os.stat(path)
        except OSError:  # gone meanwhile, or spelled in another Unicode form
            return _OWNER
        needed = 0o111 if stat.S_ISDIR(status.st_mode) else 0o444
        if not status.st_mode & needed & _OTHERS:
            mode &= ~_OTHERS
            if status.st_gid != new_group:
                return _OWNER
        if not status.st_mode & needed & _GROUP:
            return _OWNER
    return mode


def _files_and_folders(index: Index, root: Path, out: Path) -> Iterator[str]:
    """The files that are quoted and the folders around them, but for those that guard `out` too."""
    joined = read_reach(root).joined
    seen = {str(folder) for folder in out.parents} - {str(root)}
    for path in index.paths(hidden=False, read=True).values():
        first, _, rest = path.partition("/")
        file = os.path.join(joined[first], rest) if first in joined else os.path.join(root, path)
        yield file
        folder = os.path.dirname(file)
        while folder not in seen:
            seen.add(folder)
            yield folder
            folder = os.path.dirname(folder)


def holds_only_ours(folder: Path) -> bool:
    """Whether this is a folder for the exports alone, and not one that they share with the user's files."""
    ours = {*FILES.values(), COPY_FOLDER, OUTPUT_FOLDER, ".gitignore"}
    return folder.name == OUTPUT_FOLDER or all(
        name.partition(EDITED)[0] in ours or name.startswith(".graphify-") for name in os.listdir(folder)
    )


def ignore_exports(folder: Path, names: Collection[str]) -> list[str]:
    """Make git ignore these files and folders in `folder`. Returns a warning if it tracks some of them already.

    A name that the folder's `.gitignore` lists after a `!` is one that the user shares.
    """
    own = folder / ".gitignore"
    try:
        lines = os.fsdecode(own.read_bytes()).splitlines() if own.is_file() else []
        shared = {line[1:].strip().strip("/") for line in lines if line.startswith("!")}
        names = [] if "*" in shared else [name for name in names if name not in shared]
        patterns = [f"/{name}" for name in (*names, _DRAFTS)]
        is_ours = any(line.startswith("# Written by graphify") for line in lines)
        if not is_ours and (os.path.lexists(own) or not holds_only_ours(folder)) and _exclude(folder, patterns, names):
            patterns = []
        if patterns and not own.is_symlink():
            keep_out_of_git(folder, patterns)
    except OSError as error:
        raise GraphifyError(f"{error.filename or own}: cannot be written: {error.strerror}") from error
    globs = [glob for name in names for glob in (name, f"{name}/**")]
    tracked = sorted({path.partition("/")[0] for path in tracked_files(folder, *globs)}) if names else []
    if not tracked:
        return []
    command = untrack_command(os.path.relpath(folder / name) for name in tracked)
    return [f"{folder}: git tracks exports here, which quote your notes; untrack them with: {command}"]


def _exclude(folder: Path, patterns: list[str], names: list[str]) -> bool:
    """Use the clone's `info/exclude`, which leaves the user's `.gitignore` as it is. False if that does not do it."""
    found = ask_git(folder, "rev-parse", "--git-path", "info/exclude", "--show-prefix") if is_in_git(folder) else None
    if not found or found.count("\n") != 2:
        return False
    path, prefix, _ = found.split("\n")
    file = folder / path
    old = os.fsdecode(file.read_bytes()) if file.is_file() else ""
    way = _GLOB_SIGNS.sub(r"\\\g<0>", "/" + prefix).rstrip("/")
    if missing := [way + pattern for pattern in patterns if way + pattern not in old.splitlines()]:
        file.parent.mkdir(exist_ok=True)
        gap = "\n" if old and not old.endswith("\n") else ""
        with file.open("ab") as stream:
            stream.write(os.fsencode(gap + "\n".join([_COMMENT, *missing]) + "\n"))
    # A rule such as `!*.json` in a `.gitignore` outranks that file.
    return len((ask_git(folder, "check-ignore", "--no-index", "--", *names) or "").splitlines()) == len(names)
