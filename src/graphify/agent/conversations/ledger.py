"""What the vault's buffer remembers of conversations: which had a note, how far each was read, and what was purged."""

import json
import re
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from graphify.agent.conversations.lines import Bookmark
from graphify.agent.conversations.reading import Conversation, read_conversation
from graphify.agent.jobs import digest_of
from graphify.support.buffer import Buffer

_BOOKMARK_DAYS = 45  # the client keeps transcripts for 30
_SHORTEST_ERASED = 8  # letters; fewer would strike lines that have nothing to do with the memory
_WORD = re.compile(r"[^\W_]+")


class Entry(NamedTuple):
    """A conversation's note, as we last left it."""

    path: str = ""  # if it has one and the note is gone, the user deleted it
    title: str = ""  # a digest of the title that it was named after
    told: str = ""  # a digest of what it was made from
    summarised: bool = False
    off_record: bool = False
    transcripts: Sequence[str] = ()  # the conversation's and its forks'


def read_entry(buffer: Buffer, note_id: str) -> Entry:
    """Return the entry of a note, which is empty if it was never written."""
    return Entry(**_read(buffer, f"conversation {note_id}"))


def write_entry(buffer: Buffer, note_id: str, entry: Entry) -> None:
    """Store the entry of a note. It is kept for good, so that no import brings a deleted note back."""
    _write(buffer, f"conversation {note_id}", entry._asdict())


def read_on(buffer: Buffer, transcript: Path, size: int | None = None) -> Conversation:
    """Read a conversation from where it was last left, and move its bookmark."""
    key = f"bookmark {digest_of(str(transcript))}"
    bookmark = Bookmark(*_read(buffer, key).get("at", ()))
    conversation = read_conversation(transcript, size=size, bookmark=bookmark)
    _write(buffer, key, {"time": time.time(), "at": conversation.bookmark})
    old = "key GLOB 'bookmark *' AND json_extract(value, '$.time') < ?"
    buffer.execute(f"DELETE FROM meta WHERE {old}", [time.time() - _BOOKMARK_DAYS * 86400])
    return conversation


def record_erased(buffer: Buffer, phrases: Iterable[Sequence[str]]) -> None:
    """Keep a digest of each phrase of a purged memory, since transcripts still have its words."""
    for phrase in phrases:
        if sum(map(len, phrase)) >= _SHORTEST_ERASED:
            _write(buffer, f"erased {len(phrase)} {digest_of(' '.join(phrase).lower())}", {})


class Erased:
    """Recognises the phrases of purged memories by their digests."""

    def __init__(self, buffer: Buffer) -> None:
        self._digests: dict[int, set[str]] = defaultdict(set)  # by the number of words
        for (key,) in buffer.execute("SELECT key FROM meta WHERE key GLOB 'erased *'"):
            _, length, digest = key.split()
            self._digests[int(length)].add(digest)

    def is_in(self, text: str) -> bool:
        """Tell whether a text has any of the phrases."""
        said = _WORD.findall(text.lower())
        return any(
            digest_of(" ".join(said[start : start + length])) in digests
            for length, digests in self._digests.items()
            for start in range(len(said) - length + 1)
        )


def _read(buffer: Buffer, key: str) -> dict[str, Any]:
    row = buffer.execute("SELECT value FROM meta WHERE key = ?", [key]).fetchone()
    return dict(json.loads(row[0])) if row else {}


def _write(buffer: Buffer, key: str, value: dict[str, Any]) -> None:
    buffer.execute("REPLACE INTO meta VALUES (?, ?)", [key, json.dumps(value)])
