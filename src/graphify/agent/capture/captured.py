"""What was captured before, so that it is not captured again from the transcript once the user has removed it."""

import time
from hashlib import blake2b

from graphify.support.buffer import Buffer


def was_captured(buffer: Buffer, text: str) -> bool:
    """Tell whether this text has been marked as captured."""
    return bool(buffer.execute("SELECT 1 FROM heard WHERE digest = ?", [digest_of(text)]).fetchone())


def mark_captured(buffer: Buffer, text: str) -> None:
    """Record that this text was captured. Only its hash is kept."""
    buffer.execute("REPLACE INTO heard VALUES (?, ?)", [digest_of(text), time.time()])


def digest_of(text: str) -> str:
    """Return a short hash of the text."""
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
