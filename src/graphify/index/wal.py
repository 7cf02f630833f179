"""Read SQLite's write-ahead log, to learn which pages were written."""

import struct
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

PAGE_SIZE = 16384
_HEADER = 32
_FRAME_HEADER = struct.Struct(">II8s8x")  # the page's number, the database's size if this is a commit, and the salt


class Frame(NamedTuple):
    page: int  # counted from 0
    offset: int  # of the page's content in the log


class Log(NamedTuple):
    salt: bytes  # differs each time that the log starts afresh
    frames: list[Frame]  # those that are committed, in order
    pages: int  # the database's size after them


def log_file(database: Path) -> Path:
    return database.with_name(database.name + "-wal")


def read_log(database: Path) -> Log:
    frames: list[Frame] = []
    salt, committed, pages = b"", 0, 0
    with suppress(FileNotFoundError), log_file(database).open("rb", buffering=0) as file:
        salt = file.read(_HEADER)[16:24]
        while len(header := file.read(_FRAME_HEADER.size)) == _FRAME_HEADER.size:
            number, size, frame_salt = _FRAME_HEADER.unpack(header)
            if frame_salt != salt:  # left over from before
                break
            frames.append(Frame(page=number - 1, offset=file.tell()))
            if size:
                committed, pages = len(frames), size
            file.seek(PAGE_SIZE, 1)
    return Log(salt, frames[:committed], pages)
