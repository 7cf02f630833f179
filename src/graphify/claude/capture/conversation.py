"""The end of a conversation, from its transcript: what the user and the agent said and did, and nothing injected."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from graphify.agent.frame import TAG
from graphify.agent.session import text_of
from graphify.claude.capture.prompts import is_machine_turn
from graphify.memory.off_record import off_record

Block = dict[str, Any]  # of a message's content

_TAIL = 16 << 20  # bytes; most of a transcript is not conversation
_NOT_SAID = ("isMeta", "isCompactSummary", "isSidechain", "isApiErrorMessage")


class Entry(NamedTuple):
    role: str  # user or assistant
    text: str
    calls: list[Block]  # `tool_use`
    results: list[Block]  # `tool_result`

    @property
    def is_speech(self) -> bool:
        """The client's own turns, such as a command's output, open with a tag."""
        return bool(self.text) and not self.text.startswith("<")

    @property
    def is_prompt(self) -> bool:
        return self.role == "user" and self.is_speech

    @property
    def is_reply(self) -> bool:
        """One that ends a turn."""
        return self.role == "assistant" and not self.calls


def last_entries(transcript: Path, size: int, count: int) -> list[Entry]:
    """Of its first `size` bytes, oldest first, without the turns that the user asked not to keep."""
    kept: list[Entry] = []  # newest first
    seen, taken_back = 0, False
    for turn in _turns_newest_first(transcript, size):
        scope = off_record(turn[-1].text) if _starts_turn(turn[-1]) else None
        if scope == "conversation":
            return []
        if not scope and not taken_back:
            kept += turn[: count - seen]
        seen, taken_back = seen + len(turn), scope == "previous"
        if seen >= count:
            break
    return kept[::-1]


def last_prompts(transcript: Path, count: int) -> list[str]:
    """The user's last prompts, oldest first, whether they may be kept or not."""
    turns = islice(_turns_newest_first(transcript, transcript.stat().st_size), count)
    return [turn[-1].text for turn in turns if _starts_turn(turn[-1])][::-1]


def _turns_newest_first(transcript: Path, size: int) -> Iterator[list[Entry]]:
    """Each turn's entries are newest first too, so its prompt comes last."""
    with transcript.open("rb") as file:
        start = max(0, size - _TAIL)
        file.seek(start)
        lines = file.read(size - start).split(b"\n")
    turn: list[Entry] = []
    for record in _messages(reversed(lines)):
        turn.append(_entry(record))
        if _starts_turn(turn[-1]):
            yield turn
            turn = []
    if turn:
        yield turn


def _starts_turn(entry: Entry) -> bool:
    is_typed = (
        bool(entry.text) and not is_machine_turn(entry.text) and not entry.text.startswith("[Request interrupted")
    )
    return entry.role == "user" and is_typed


def last_turn(entries: list[Entry]) -> list[Entry]:
    """From the user's last prompt on."""
    start = max((at for at, entry in enumerate(entries) if entry.is_prompt), default=0)
    return entries[start:]


def began(transcript: Path) -> datetime | None:
    """In local time, without a zone."""
    with transcript.open("rb") as file:
        lines = iter(lambda: file.readline(_TAIL), b"")
        for record in _messages(islice(lines, 200)):
            with suppress(ValueError, OverflowError, OSError):
                return datetime.fromisoformat(str(record.get("timestamp"))).astimezone().replace(tzinfo=None)
    return None


def text_in(content: object) -> str:
    blocks = content if isinstance(content, list) else [{"type": "text", "text": content}]
    return "\n".join(text_of(one.get("text")) for one in blocks if isinstance(one, dict) and one.get("type") == "text")


def _messages(lines: Iterator[bytes]) -> Iterator[dict[str, Any]]:
    for line in lines:
        with suppress(ValueError, RecursionError):  # the client may be in the middle of the last one
            record = json.loads(line)
            is_message = isinstance(record, dict) and record.get("type") in ("user", "assistant")
            if is_message and isinstance(record.get("message"), dict) and not any(map(record.get, _NOT_SAID)):
                yield record


def _entry(record: dict[str, Any]) -> Entry:
    content = record["message"].get("content")
    blocks = [one for one in content if isinstance(one, dict)] if isinstance(content, list) else []
    calls = [one for one in blocks if one.get("type") == "tool_use" and isinstance(one.get("input"), dict)]
    text = text_in(content).strip()
    results = [one for one in blocks if one.get("type") == "tool_result"]
    return Entry(record["type"], "" if TAG in text else text, calls, results)
