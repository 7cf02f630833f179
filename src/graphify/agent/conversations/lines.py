"""Stream the messages of a transcript. Most of its lines are no message, or a tool's output, and are never parsed."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from graphify.agent.capture.conversation import is_said
from graphify.agent.jobs import digest_of
from graphify.support.file_access import open_to_read

Record = dict[str, Any]
DAMAGED = "damaged"

_LONGEST_LINE = 64 << 20  # bytes; a prompt with pictures has several million
_SEAL = 500  # bytes
# Quotes inside a JSON string are escaped, so no one's text can look like these.
_MESSAGE = re.compile(rb'"type": ?"(?:user|assistant)"')
_PROMPT = re.compile(rb'"role": ?"user"(?:, ?"content": ?(?:\[\{[^{}]*?"text": ?)?")?([^"]{0,2000})')
_FAILED = re.compile(rb'"is_error": ?true')
_FOUND_IN_ENV = re.compile(rb"\.env[\w.-]*:")  # as `grep -r` prints a line of `.env`


class Bookmark(NamedTuple):
    """How far a transcript was read, and where the lines start that mattered. It holds none of their words."""

    end: int = 0
    seal: str = ""  # a digest of the bytes before `end`, which differs if the file was rewritten
    starts: Collection[int] = ()


def read_messages(
    transcript: Path, take: Callable[[Record], bool], *, awaited: Collection[str], bookmark: Bookmark, size: int | None
) -> Bookmark:
    """Give `take` each message in the first `size` bytes; it tells whether the message mattered.

    Of the part before `bookmark`, only the lines that mattered are read again. Of tool results, only those that
    failed, have private text or answer one of the `awaited` calls are parsed. A line that is no JSON is given as
    a record of the type `DAMAGED`, with the start of its prompt if it seems to be one.
    """
    with open_to_read(transcript) as file:
        if bookmark.seal != _seal(file, bookmark.end):
            bookmark = Bookmark()
        end = bookmark.end
        starts = []
        for start, line in _lines(file, bookmark, size):
            record = _message_in(line) if _may_matter(line, awaited) or _is_cut(line) else None
            mattered = record is not None and take(record)
            if line.endswith(b"\n"):  # or the client is still writing it
                end = max(end, start + len(line))
                if mattered:
                    starts.append(start)
        return Bookmark(end, _seal(file, end), starts)


def _lines(file: BinaryIO, bookmark: Bookmark, size: int | None) -> Iterator[tuple[int, bytes]]:
    for start in bookmark.starts:
        file.seek(start)
        yield start, file.readline(_LONGEST_LINE)
    start = file.seek(bookmark.end)
    while (size is None or start < size) and (line := file.readline(_LONGEST_LINE)):
        yield start, line
        start += len(line)


def _seal(file: BinaryIO, end: int) -> str:
    file.seek(max(0, end - _SEAL))
    return digest_of(file.read(min(end, _SEAL)).decode("latin-1"))


def _may_matter(line: bytes, awaited: Collection[str]) -> bool:
    if not _MESSAGE.search(line):
        return False
    if b'"tool_result"' not in line:
        return True
    if _FAILED.search(line) or _FOUND_IN_ENV.search(line) or b"<private" in line:
        return True
    return any(call.encode() in line for call in awaited)


def _is_cut(line: bytes) -> bool:
    return not line.endswith((b"}\n", b"}\r\n", b"}")) and not line.isspace()


def _message_in(line: bytes) -> Record | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        prompt = None if b'"tool_result"' in line else _PROMPT.search(line)
        return {"type": DAMAGED, "prompt": prompt and prompt[1].decode(errors="replace")}
    return dict(record) if is_said(record) else None
