"""Record what the briefing and the offers put into a conversation, which has it in view until it is compacted.

These rows share the `injections` table with the reminders of tool calls. They have no `tool_use` and nothing to count,
and an offer's `outcome` is the kind of its reason.
"""

import time
from collections.abc import Iterable, Mapping

from graphify.agent.session import Session
from graphify.support.buffer import Buffer

_INSERT = "INSERT INTO injections (session, agent, time, memory, tool_use, outcome, counted) VALUES (?,'',?,?,'',?,1)"


def in_view(session: Session) -> set[str]:
    """Return the ids and paths of all that the conversation has been shown, with tool calls too."""
    query = "SELECT memory FROM injections WHERE session = ? AND agent = '' AND in_view"
    return {key for (key,) in session.buffer.execute(query, [session.id])}


def record_shown(session: Session, keys: Iterable[str]) -> None:
    """Record that the conversation has been shown the notes with these ids or paths."""
    with session.buffer as buffer:
        buffer.execute("BEGIN IMMEDIATE")
        buffer.executemany(_INSERT, [(session.id, time.time(), key, None) for key in keys])


def record_offers(session: Session, reasons: Mapping[str, str]) -> set[str]:
    """Record offers, each by its key with the kind of its reason. Return the keys that were not in view already."""
    with session.buffer as buffer:  # a hook that is installed twice runs twice at once
        buffer.execute("BEGIN IMMEDIATE")
        new = reasons.keys() - in_view(session)
        buffer.executemany(_INSERT, [(session.id, time.time(), key, reasons[key]) for key in reasons if key in new])
    return new


def recorded_offers(buffer: Buffer) -> Iterable[tuple[float, str, str]]:
    """Return the time, the key and the kind of reason of each offer, newest first."""
    query = "SELECT time, memory, outcome FROM injections WHERE tool_use = '' AND outcome != '' ORDER BY rowid DESC"
    return buffer.execute(query)
