"""A file's stamp is a text that changes when the file does."""

import os
import sys

from graphify.support.paths import long_path

UNSETTLED = "unsettled"


def stamp_from(stat: os.stat_result) -> str:
    """Return the stamp of a file that has settled."""
    # Renaming a folder changes no time in it, so only the inode tells apart two files that were saved together.
    # A listing on Windows has no inodes. There the time of creation, which is `st_ctime`, does that job.
    inode = 0 if sys.platform == "win32" else stat.st_ino
    return f"{stat.st_mode}:{stat.st_gid} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns} {inode}"


def has_changed(file: str, stamp: str) -> bool:
    """Tell whether a file may have changed since it had this stamp. One that was never read has not."""
    if " " not in stamp:
        return stamp == UNSETTLED
    try:
        return stamp_from(os.stat(long_path(file))) != stamp
    except OSError:
        return True
