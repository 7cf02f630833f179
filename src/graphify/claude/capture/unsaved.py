"""Which turns of a conversation the user asked not to keep. The buffer holds only their ids, never their words."""

import time

from graphify.buffer import Buffer

_ALL_TURNS = "*"


def mark_turn(buffer: Buffer, session: str, prompt_id: str) -> None:
    """Keep nothing of the turn that this prompt starts."""
    buffer.execute("REPLACE INTO heard VALUES (?, ?)", [_key(session, prompt_id), time.time()])


def mark_conversation(buffer: Buffer, session: str) -> None:
    """Keep nothing more of this conversation, and drop its tool calls that are waiting."""
    mark_turn(buffer, session, _ALL_TURNS)
    buffer.execute("DELETE FROM observations WHERE session = ? AND processed IS NULL", [session])


def end_turn(buffer: Buffer, session: str) -> None:
    """A client that sends no prompt ids marks all its turns alike, so that mark must end with the turn."""
    buffer.execute("DELETE FROM heard WHERE digest = ?", [_key(session, "")])


def is_unsaved(buffer: Buffer, session: str, prompt_id: str = _ALL_TURNS) -> bool:
    """Whether nothing of this turn is to be kept; without `prompt_id`, of the whole conversation."""
    keys = [_key(session, prompt_id), _key(session, _ALL_TURNS)]
    return bool(buffer.execute("SELECT 1 FROM heard WHERE digest IN (?, ?)", keys).fetchone())


def _key(session: str, prompt_id: str) -> str:
    return f"unsaved {session} {prompt_id}"
