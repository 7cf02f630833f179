"""Python under Wine loads this at its start, to fill a gap that real Windows does not have."""

import nt
import ntpath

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


ntpath._getfinalpathname = _final_path
