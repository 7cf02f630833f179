"""A checksum for each page of the index, since SQLite does not notice a changed byte in a text or a number.

Every write passes through the write-ahead log, which is copied into the index only when the last connection closes.
Each connection first takes the checksums of the pages in the log, so a write costs in proportion to what it changed.
A first build copies sooner, as it has no checksums to keep up.
Reading all pages takes about a millisecond for each MB, and is done only when there is cause.
"""

import os
import sqlite3
import struct
import time
from _thread import allocate_lock
from array import array
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple
from zlib import crc32

from graphify.support.file_access import delete_file, open_to_read, read_bytes, replace_file

PAGE_SIZE = 16384
_LOG_HEADER_SIZE = 32
_FRAME_HEADER = struct.Struct(">II8s8x")  # the page's number, the database's size if this is a commit, and the salt
_HEADER = struct.Struct("<8sI")  # the salt of the log that was last read, and how many of its frames
_UNKNOWN = 0  # for a page that was never written
_LOCK_PAGE = (1 << 30) // PAGE_SIZE  # SQLite stores nothing there and takes its locks on it, so Windows bars reading it
_SMALL = 16_000_000  # bytes; every build checks an index up to this size
_CHECK_EVERY = 86400  # seconds; how often a build with nothing to do checks a larger one

# Closing any descriptor of a file drops all of this process's locks on it, SQLite's too. So ours stay open until no
# thread has an index open.
_open_files: dict[tuple[Path, int], BinaryIO] = {}
_users: list[Path] = []
_lock = allocate_lock()


class _Frame(NamedTuple):
    page: int  # counted from 0
    offset: int  # of the page's content in the log


class _Log(NamedTuple):
    salt: bytes  # differs each time that the log starts afresh
    frames: list[_Frame]  # those that are committed, in order
    pages: int  # the database's size after them


def _read_log(database: Path) -> _Log:
    """Read SQLite's write-ahead log, to learn which pages were written."""
    frames: list[_Frame] = []
    salt = b""
    committed = 0
    pages = 0
    with suppress(FileNotFoundError), open_to_read(f"{database}-wal", buffering=0) as file:
        salt = file.read(_LOG_HEADER_SIZE)[16:24]
        while len(header := file.read(_FRAME_HEADER.size)) == _FRAME_HEADER.size:
            number, size, frame_salt = _FRAME_HEADER.unpack(header)
            if frame_salt != salt:  # left over from before
                break
            frames.append(_Frame(page=number - 1, offset=file.tell()))
            if size:
                committed = len(frames)
                pages = size
            file.seek(PAGE_SIZE, 1)
    return _Log(salt, frames[:committed], pages)


class ChecksumError(sqlite3.DatabaseError):
    """The index is not as SQLite wrote it."""


class _StoredSums(NamedTuple):
    salt: bytes
    frames: int
    sums: array  # type: ignore[type-arg]  # `array[int]` needs quotes, and those cost a hook a millisecond

    def frames_read_of(self, log: _Log) -> int:
        return self.frames if self.salt == log.salt else 0


@contextmanager
def keeping_locks(path: Path) -> Iterator[None]:
    """Keep this process's locks on the index. Enter it before connecting, and leave it after closing."""
    with _lock:
        _users.append(path)
    try:
        yield
    finally:
        with _lock:
            _users.remove(path)
            while _open_files and not _users:
                _open_files.popitem()[1].close()


class Checksums:
    """The checksums of one index, for as long as one connection has it open."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._sums_file = path.with_name("index-checksums-v1")
        self._stamp_file = path.with_name("index-stamp-v1")  # the index's size and times, when it was last known whole
        self._damage_file = path.with_name("index-damaged")
        self._opened_as = self._stamp()
        self._is_trusted = self._is_verified = False

    def check(self) -> None:
        """Verify the index if another program has touched it, or if a writer has not ended, as after a crash."""
        if self._damage_file.exists():
            raise ChecksumError("a page did not match its checksum")
        self._opened_as = self._stamp()
        self._is_trusted = self._known_stamp() == self._opened_as
        if not self._is_trusted or self._has_unread_frames():
            self.verify()

    def verify(self, only_if_due: bool = False) -> None:
        """Compare each page with its checksum, except those that SQLite reads from the log.

        It is due if the index is small, or was last verified over a day ago.
        """
        if only_if_due:
            with suppress(FileNotFoundError):
                age = time.time() - self._path.with_name("index-verified").stat().st_mtime
                if self._path.stat().st_size > _SMALL and 0 <= age < _CHECK_EVERY:
                    return
        if self._is_verified or not (stored := self._read()):
            return
        in_log = {frame.page for frame in _read_log(self._path).frames}
        for page, expected in enumerate(stored.sums):
            if page not in in_log and expected not in (_UNKNOWN, self._sum_of(page)):
                raise ChecksumError(f"page {page + 1} does not match its checksum")
        self._is_trusted = self._is_verified = True
        with suppress(OSError):
            self._path.with_name("index-verified").touch()

    def discard(self) -> None:
        """Delete the checksums, so that they are taken anew."""
        for file in (self._sums_file, self._stamp_file, self._damage_file):
            delete_file(file)

    def mark_damaged(self) -> None:
        """Have every later connection take the index for damaged."""
        self._damage_file.touch()

    def is_first_fill(self) -> bool:
        """Whether the log holds much, and no checksum was taken yet. Only then may it be copied before closing."""
        with suppress(FileNotFoundError):
            return not self._sums_file.exists() and os.stat(f"{self._path}-wal").st_size > _SMALL
        return False

    def after_direct_write(self) -> None:
        """Count changes from here on. For a write to the index itself that no checksum is older than."""
        if (stamp := self._stamp())[0] == self._opened_as[0]:
            self._opened_as = stamp
            self._is_trusted = True

    def before_close(self, db: sqlite3.Connection) -> None:
        """Take the checksums of what was written. If a writer is at work, that one will."""
        if self._stamp()[0] != self._opened_as[0]:  # it was deleted, and is another's now
            self._is_trusted = False
            return
        # A checkpoint that was asked for, as in a purge, has emptied the log before it was read.
        is_rewritten = self._stamp() != self._opened_as and db.total_changes > 0
        self._is_trusted &= self._stamp() == self._opened_as
        if not is_rewritten and self._sums_file.exists() and not self._has_unread_frames():
            return
        try:
            db.rollback()
            if is_rewritten:
                delete_file(self._sums_file)
            db.execute("PRAGMA busy_timeout = 0")
            if db.execute("PRAGMA journal_mode").fetchone()[0] == "wal":
                db.execute("BEGIN IMMEDIATE")
                self._update()
        except ChecksumError:
            self.mark_damaged()
        except sqlite3.Error:
            pass
        except OSError:  # as on a full disk; they are taken anew next time
            self.discard()

    def after_close(self) -> None:
        """Record the index's stamp, which changes if closing copied the log into it."""
        with suppress(OSError):
            if self._is_trusted and self._known_stamp() != (stamp := self._stamp()):
                self._stamp_file.write_text(" ".join(map(str, stamp)), encoding="ascii")

    def _update(self) -> None:
        log = _read_log(self._path)
        stored = self._read()
        if stored:
            sums = stored.sums
            read = stored.frames_read_of(log)
            # A damaged page that was changed and written back must not get a good checksum.
            for page in {frame.page for frame in log.frames[read:]} - {frame.page for frame in log.frames[:read]}:
                if page < len(sums) and sums[page] not in (_UNKNOWN, self._sum_of(page)):
                    raise ChecksumError
        else:
            in_log = {frame.page for frame in log.frames}
            pages = range(self._path.stat().st_size // PAGE_SIZE)
            sums = array("I", [_UNKNOWN if page in in_log else self._sum_of(page) for page in pages])
            read = 0
            self._is_trusted = True
        if log.frames:
            sums = sums[: log.pages] + array("I", [_UNKNOWN]) * (log.pages - len(sums))
            with open_to_read(f"{self._path}-wal", buffering=0) as file:
                for page, offset in dict(log.frames[read:]).items():
                    if 0 <= page < len(sums):
                        file.seek(offset)
                        sums[page] = crc32(file.read(PAGE_SIZE))
        # Not synced to the disk: if a power cut loses it, the index is rebuilt.
        draft = self._sums_file.with_suffix(".new")
        draft.write_bytes(_HEADER.pack(log.salt, len(log.frames)) + sums.tobytes())
        replace_file(draft, self._sums_file)

    def _read(self) -> _StoredSums | None:
        try:
            content = read_bytes(self._sums_file)
            salt, frames = _HEADER.unpack_from(content)
            return _StoredSums(salt, frames, array("I", content[_HEADER.size :]))
        except FileNotFoundError:
            return None
        except (struct.error, ValueError) as error:
            raise ChecksumError("its checksums cannot be read") from error

    def _has_unread_frames(self) -> bool:
        log = _read_log(self._path)
        with suppress(ChecksumError):
            return bool(log.frames) and not ((stored := self._read()) and stored.frames_read_of(log) == len(log.frames))
        return True

    def _sum_of(self, page: int) -> int:
        if page == _LOCK_PAGE:
            return crc32(bytes(PAGE_SIZE))
        key = (self._path, self._opened_as[0])
        with _lock:
            if key not in _open_files:
                _open_files[key] = open_to_read(self._path, buffering=0)
            _open_files[key].seek(page * PAGE_SIZE)
            return crc32(_open_files[key].read(PAGE_SIZE))

    def _stamp(self) -> tuple[int, ...]:
        try:
            status = os.stat(self._path)
        except FileNotFoundError:
            return (0,)
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def _known_stamp(self) -> tuple[int, ...]:
        with suppress(OSError, ValueError):
            return tuple(map(int, read_bytes(self._stamp_file).split()))
        return ()
