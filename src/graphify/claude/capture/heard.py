"""What was captured before, so that it is not captured again from the transcript once the user has removed it."""

import time
from hashlib import blake2b

from graphify.buffer import Buffer


def was_heard(buffer: Buffer, text: str) -> bool:
    return bool(buffer.execute("SELECT 1 FROM heard WHERE digest = ?", [digest_of(text)]).fetchone())


def note_heard(buffer: Buffer, text: str) -> None:
    buffer.execute("REPLACE INTO heard VALUES (?, ?)", [digest_of(text), time.time()])


def digest_of(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
