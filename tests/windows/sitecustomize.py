"""Python under Wine loads this at its start, to fill gaps that real Windows does not have."""

import nt
import ntpath
import os
import stat

_MORE_DATA = 234


def _final_path(path):
    """Wine 8 cannot give the final path of a file past 260 characters, so ask for that of its folder."""
    try:
        return nt._getfinalpathname(path)
    except OSError as error:
        if error.winerror != _MORE_DATA:
            raise
    folder, name = ntpath.split(path)
    return ntpath.join(_final_path(folder), name)


def _stat(*arguments, **options):
    """On NTFS the top bits of a folder's number count its uses. Wine gives the inode of Linux."""
    status = nt.stat(*arguments, **options)
    if not stat.S_ISDIR(status.st_mode):
        return status
    _, ((mode, number, *rest), named) = status.__reduce__()
    return os.stat_result((mode, number | 1 << 48, *rest), named)


ntpath._getfinalpathname = _final_path
os.stat = _stat
