"""Who may read an export: nobody who cannot read all the notes that it is made from."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from graphify.index.database import Index
from graphify.index.reach import read_reach

_OWNER, _GROUP, _OTHERS = stat.S_IRWXU, stat.S_IRWXG, stat.S_IRWXO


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
