"""Record what the briefing and the offers put into a conversation, which has it in view until it is compacted.

These rows share the `injections` table with the reminders of tool calls, and have no `tool_use`.
"""

import time
from collections.abc import Iterable, Mapping

from graphify.agent.session import Session
from graphify.support.buffer import Buffer


def in_view(session: Session) -> set[str]:
    """Return the ids and paths of all that the conversation has been shown, with tool calls too."""
    query = "SELECT memory FROM injections WHERE session = ? AND agent = '' AND in_view"
    return {key for (key,) in session.buffer.execute(query, [session.id])}


def record_shown(session: Session, occasions: Mapping[str, str]) -> set[str]:
    """Record notes as shown, each by its id or path with its occasion. Return those that were not in view already."""
    insert = "INSERT INTO injections (session, agent, time, memory, tool_use, occasion) VALUES (?, '', ?, ?, '', ?)"
    with session.buffer as buffer:  # a hook that is installed twice runs twice at once
        buffer.execute("BEGIN IMMEDIATE")
        new = occasions.keys() - in_view(session)
        buffer.executemany(insert, [(session.id, time.time(), key, occasions[key]) for key in occasions if key in new])
    return new


def shown_lately(buffer: Buffer) -> Iterable[tuple[float, str, str]]:
    """Return the time, the id or path, and the occasion of what was shown outside tool calls, newest first."""
    return buffer.execute("SELECT time, memory, occasion FROM injections WHERE tool_use = '' ORDER BY rowid DESC")
