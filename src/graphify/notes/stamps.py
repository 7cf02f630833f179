"""A file's stamp is a text that changes when the file does."""

import os

UNSETTLED = "unsettled"


def stamp_from(stat: os.stat_result) -> str:
    """Return the stamp of a file that has settled."""
    # Renaming a folder changes no time in it, so only the inode tells apart two files that were saved together.
    return f"{stat.st_mode}:{stat.st_gid} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns} {stat.st_ino}"


def has_changed(file: str, stamp: str) -> bool:
    """Tell whether a file may have changed since it had this stamp. One that was never read has not."""
    if " " not in stamp:
        return stamp == UNSETTLED
    try:
        return stamp_from(os.stat(file)) != stamp
    except OSError:
        return True
