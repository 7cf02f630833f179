"""The end of a conversation, from its transcript: what the user and the agent said and did, and nothing injected."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from graphify.agent.capture.prompts import is_machine_turn
from graphify.agent.frame import TAG
from graphify.agent.session import text_of
from graphify.memory.off_record import off_record
from graphify.support.file_access import open_to_read

ContentBlock = dict[str, Any]  # of a message's content

_TAIL = 16 << 20  # bytes; most of a transcript is not conversation
_NOT_SAID = ("isMeta", "isCompactSummary", "isSidechain", "isApiErrorMessage")


class TranscriptEntry(NamedTuple):
    """One message of a transcript, with its tool calls and their results."""

    role: str  # user or assistant
    text: str
    calls: list[ContentBlock]  # `tool_use`
    results: list[ContentBlock]  # `tool_result`
    time: datetime | None = None  # local, without a zone
    branch: str = ""

    @property
    def is_message(self) -> bool:
        """Whether someone wrote it. The client's own turns, such as a command's output, open with a tag."""
        return bool(self.text) and not self.text.startswith("<")

    @property
    def is_prompt(self) -> bool:
        """Whether the user wrote it."""
        return self.role == "user" and self.is_message

    @property
    def is_reply(self) -> bool:
        """Whether it is the agent's message that ends a turn."""
        return self.role == "assistant" and not self.calls


def last_entries(transcript: Path, size: int, count: int) -> list[TranscriptEntry]:
    """Return the last `count` entries within the first `size` bytes, oldest first, without off-record turns."""
    kept: list[TranscriptEntry] = []  # newest first
    seen = 0
    taken_back = False
    for turn in _turns_newest_first(transcript, size):
        scope = off_record(turn[-1].text) if _starts_turn(turn[-1]) else None
        if scope == "conversation":
            return []
        if not scope and not taken_back:
            kept += turn[: count - seen]
        seen += len(turn)
        taken_back = scope == "previous"
        if seen >= count:
            break
    return kept[::-1]


def last_prompts(transcript: Path, count: int) -> list[str]:
    """Return the user's last prompts, oldest first, whether they may be kept or not."""
    turns = islice(_turns_newest_first(transcript, transcript.stat().st_size), count)
    return [turn[-1].text for turn in turns if _starts_turn(turn[-1])][::-1]


def _turns_newest_first(transcript: Path, size: int) -> Iterator[list[TranscriptEntry]]:
    """Each turn's entries are newest first too, so its prompt comes last."""
    with open_to_read(transcript) as file:
        start = max(0, size - _TAIL)
        file.seek(start)
        lines = file.read(size - start).split(b"\n")
    turn: list[TranscriptEntry] = []
    for record in _messages(reversed(lines)):
        turn.append(_entry(record))
        if _starts_turn(turn[-1]):
            yield turn
            turn = []
    if turn:
        yield turn


def _starts_turn(entry: TranscriptEntry) -> bool:
    is_clients = is_machine_turn(entry.text) or entry.text.startswith("[Request interrupted")
    return entry.role == "user" and bool(entry.text) and not is_clients


def is_said(record: object) -> bool:
    """Tell whether a transcript's line is a message of the user or the agent, and not the client's own."""
    if not isinstance(record, dict) or record.get("type") not in ("user", "assistant"):
        return False
    return isinstance(record.get("message"), dict) and not any(map(record.get, _NOT_SAID))


def time_of(record: dict[str, Any]) -> datetime | None:
    """Return when a transcript's line was written, in local time without a zone."""
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(str(record.get("timestamp"))).astimezone().replace(tzinfo=None)
    return None


def text_in(content: object) -> str:
    """Return the text of a message's content, which is a string or a list of blocks."""
    blocks = content if isinstance(content, list) else [{"type": "text", "text": content}]
    texts = [block.get("text") for block in blocks if isinstance(block, dict) and block.get("type") == "text"]
    return "\n".join(map(text_of, texts))


def _messages(lines: Iterator[bytes]) -> Iterator[dict[str, Any]]:
    for line in lines:
        with suppress(ValueError, RecursionError):  # the client may be in the middle of the last one
            record = json.loads(line)
            if is_said(record):
                yield record


def _entry(record: dict[str, Any]) -> TranscriptEntry:
    content = record["message"].get("content")
    blocks = [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []
    calls = [block for block in blocks if block.get("type") == "tool_use" and isinstance(block.get("input"), dict)]
    text = text_in(content).strip()
    results = [block for block in blocks if block.get("type") == "tool_result"]
    branch = text_of(record.get("gitBranch"))[:255]
    return TranscriptEntry(record["type"], "" if TAG in text else text, calls, results, time_of(record), branch)
