"""The Windows file operations that Python lacks. Use them through `file_access.py`."""

import ctypes
import os
import sys
import time
from ctypes import wintypes
from pathlib import Path

assert sys.platform == "win32"

import msvcrt  # noqa: E402

_GENERIC_READ = 0x80000000
_DELETE = 0x10000
_SHARE_READ_WRITE_DELETE = 7
_SHARE_READ_DELETE = 5
_SHARING_VIOLATION = 32
_OPEN_EXISTING = 3
_INVALID_HANDLE = wintypes.HANDLE(-1).value
_FILE_RENAME_INFO_EX = 22
_REPLACE_IF_EXISTS = 1
_POSIX_SEMANTICS = 2
# How many seconds to keep trying, by error. A file that is being replaced is denied for an instant; one that is being
# saved may give a sharing violation. Either can also last, and then each such file costs a scan this long.
_PATIENCE = {5: 0.05, 32: 0.5}

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateFileW.restype = wintypes.HANDLE
_kernel.CreateFileW.argtypes = [
    wintypes.LPCWSTR,
    wintypes.DWORD,
    wintypes.DWORD,
    wintypes.LPVOID,
    wintypes.DWORD,
    wintypes.DWORD,
    wintypes.HANDLE,
]
_kernel.SetFileInformationByHandle.argtypes = [wintypes.HANDLE, ctypes.c_int, wintypes.LPVOID, wintypes.DWORD]
_kernel.CloseHandle.argtypes = [wintypes.HANDLE]


def open_shared(path: str, flags: int) -> int:
    """An opener for `open`, for reading. Unlike Python's own, it lets others rename and delete the file."""
    if "\0" in path:
        raise ValueError("embedded null character")
    started = time.monotonic()
    while (handle := _open(path, _GENERIC_READ)) == _INVALID_HANDLE:
        code = ctypes.get_last_error()
        if time.monotonic() >= started + _PATIENCE.get(code, 0):
            raise OSError(None, ctypes.FormatError(code).rstrip("."), path, code)
        time.sleep(0.005)
    return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)


def check_no_writer(path: Path) -> None:
    """Raise a sharing violation if some program has the file open for writing."""
    handle = _kernel.CreateFileW(str(path), _GENERIC_READ, _SHARE_READ_DELETE, None, _OPEN_EXISTING, 0, None)
    if handle != _INVALID_HANDLE:
        _kernel.CloseHandle(handle)
    elif ctypes.get_last_error() == _SHARING_VIOLATION:
        raise OSError(None, "it is being written", str(path), _SHARING_VIOLATION)


def replace_while_open(source: Path, target: Path) -> bool:
    """Replace a file whose readers allow it, as ours and Obsidian's do, and return whether that worked.

    `os.replace` fails even then. This way needs NTFS.
    """
    name = os.path.abspath(target)
    size = len(name.encode("utf-16-le", errors="surrogatepass"))

    class RenameInfo(ctypes.Structure):
        _fields_ = (
            ("flags", wintypes.DWORD),
            ("root_directory", wintypes.HANDLE),
            ("name_size", wintypes.DWORD),
            ("name", wintypes.WCHAR * (size // 2 + 1)),
        )

    info = RenameInfo(_REPLACE_IF_EXISTS | _POSIX_SEMANTICS, None, size, name)
    if (handle := _open(str(source), _DELETE)) == _INVALID_HANDLE:
        return False
    try:
        return bool(
            _kernel.SetFileInformationByHandle(handle, _FILE_RENAME_INFO_EX, ctypes.byref(info), ctypes.sizeof(info))
        )
    finally:
        _kernel.CloseHandle(handle)


def _open(path: str, access: int) -> int:
    handle: int = _kernel.CreateFileW(path, access, _SHARE_READ_WRITE_DELETE, None, _OPEN_EXISTING, 0, None)
    return handle
