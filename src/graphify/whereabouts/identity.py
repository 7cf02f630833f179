"""What the file system knows a folder by, whatever its path is."""

import os
import stat
import sys
from contextlib import suppress
from typing import NamedTuple

_FS_IOC_GETVERSION = 0x80087601
_AT_FDCWD = -100
_STATX_BTIME = 0x800


class Identity(NamedTuple):
    device: int  # may change whenever the disk is mounted
    inode: int  # may be given to a new folder once this one is deleted
    birth: str  # tells those two folders apart; empty if the file system does not say

    def matches(self, other: "Identity | None") -> bool:
        return other is not None and (self.inode, self.birth) == (other.inode, other.birth)


def identity_of(path: str) -> Identity | None:
    """None unless there is a folder at this path."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    if not stat.S_ISDIR(status.st_mode):
        return None
    return Identity(device=status.st_dev, inode=status.st_ino, birth=_birth(path, status))


if sys.platform == "linux":

    def _birth(path: str, status: os.stat_result) -> str:
        return _generation(path) or _creation_time(path)

    def _generation(path: str) -> str:
        """The number that ext4, XFS and Btrfs give each new use of an inode."""
        import fcntl

        with suppress(OSError):
            folder = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
            try:
                return fcntl.ioctl(folder, _FS_IOC_GETVERSION, bytes(8)).rstrip(b"\0").hex()
            finally:
                os.close(folder)
        return ""

    def _creation_time(path: str) -> str:
        """Python has no `statx`. This is the second choice, since ctypes is slow to import."""
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            answer = ctypes.create_string_buffer(256)
            failed = ctypes.CDLL(None).statx(_AT_FDCWD, os.fsencode(path), 0, _STATX_BTIME, answer)
            if not failed and int.from_bytes(answer.raw[:4], sys.byteorder) & _STATX_BTIME:
                return answer.raw[80:92].hex()  # stx_btime
        return ""

else:

    def _birth(path: str, status: os.stat_result) -> str:
        created = status.st_ctime if sys.platform == "win32" else ""
        return str(getattr(status, "st_birthtime", created))
