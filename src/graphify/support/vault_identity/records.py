"""Each vault's record: where it is, where it was, and what the file system knows its folder by."""

import os
import stat
import sys
from _blake2 import blake2b  # what hashlib exports, without loading OpenSSL in every hook
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from graphify.support.state_files import DamagedError, read_state_file, write_state_file
from graphify.support.user_folders import user_folder

_FS_IOC_GETVERSION = 0x80087601
_AT_FDCWD = -100
_STATX_BTIME = 0x800
RECORD_VERSION = 1
_FILE = "vault.json"

arrivals: list[Path] = []  # the vaults that this process has found at a new place, where jobs may be waiting


class FolderId(NamedTuple):
    """What the file system knows a folder by, whatever its path is."""

    device: int  # may change whenever the disk is mounted
    inode: int  # may be given to a new folder once this one is deleted
    birth: str  # tells those two folders apart; empty if the file system does not say

    def matches(self, other: "FolderId | None") -> bool:
        """Whether `other` is the same folder, perhaps on a disk that was mounted anew."""
        return other is not None and (self.inode, self.birth) == (other.inode, other.birth)


def folder_id(path: str) -> FolderId | None:
    """Return the id of the folder at this path, or None if there is no folder."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    if not stat.S_ISDIR(status.st_mode):
        return None
    return FolderId(device=status.st_dev, inode=status.st_ino, birth=_birth(path, status))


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
        """Ask `statx`, which Python does not wrap. This is the second choice, since ctypes is slow to import."""
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            answer = ctypes.create_string_buffer(256)
            failed = ctypes.CDLL(None).statx(_AT_FDCWD, os.fsencode(path), 0, _STATX_BTIME, answer)
            if not failed and int.from_bytes(answer.raw[:4], sys.byteorder) & _STATX_BTIME:
                return answer.raw[80:92].hex()  # stx_btime
        return ""

elif sys.platform == "win32":

    def _birth(path: str, status: os.stat_result) -> str:
        """NTFS counts the uses of a file's number in its top bits. Elsewhere, go by the time of creation."""
        if uses := status.st_ino >> 48:
            return str(uses)
        created = getattr(status, "st_birthtime", status.st_ctime)
        is_made_up = created == status.st_mtime  # a file system that keeps no such time gives the last change
        return "" if is_made_up and status.st_ino else str(created)

else:

    def _birth(path: str, status: os.stat_result) -> str:
        return str(getattr(status, "st_birthtime", ""))


class VaultRecord(NamedTuple):
    """The contents of `vault.json` in a vault's state folder."""

    name: str  # of its state and cache folders, which never changes
    path: str
    identity: FolderId | None
    former_paths: tuple[str, ...] = ()


def default_folder_name(path: str) -> str:
    """Return the name for the folders of a vault that is first seen at this path."""
    return f"{os.path.basename(path)[:40]}-{blake2b(os.fsencode(path), digest_size=6).hexdigest()}"


def read_record(name: str) -> VaultRecord | None:
    """Return a state folder's record, or None if missing or damaged: the vault it is named for then takes it."""

    def parse(stored: dict[str, Any]) -> VaultRecord:
        return VaultRecord(
            name=name,
            path=os.fspath(stored["path"]),
            identity=FolderId(**stored["identity"]) if stored["identity"] else None,
            former_paths=tuple(map(os.fspath, stored["former_paths"])),
        )

    try:
        return read_state_file(user_folder("state") / name / _FILE, RECORD_VERSION, parse)
    except DamagedError:
        return None


def all_records() -> list[VaultRecord]:
    """Return the record of every known vault."""
    files = sorted(user_folder("state").glob(f"*/{_FILE}"))
    return [record for file in files if (record := read_record(file.parent.name))]


def write_record(record: VaultRecord) -> None:
    """Store a record, creating its state folder so that only the user can read it."""
    user_folder("state").mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = user_folder("state") / record.name
    folder.mkdir(mode=0o700, exist_ok=True)
    identity = record.identity._asdict() if record.identity else None
    fields = {"path": record.path, "identity": identity, "former_paths": record.former_paths}
    write_state_file(folder / _FILE, RECORD_VERSION, fields)
