"""Record which memories were shown with a tool call and on what occasion, so that none is repeated without need."""

import time
from collections import defaultdict
from collections.abc import Mapping

from graphify.agent.session import Session

FIX = "fix"  # the occasion of a memory that is shown with its error; a reminder's is the name of its `Fit`
_WITH_OUTCOME = ("named", "exact")  # how the call went says nothing of a memory that is shown on any other occasion


def occasions_in_view(session: Session, *, since: float = 0) -> defaultdict[str, set[str]]:
    """Return, by id, the occasions on which each memory was shown. A subagent sees nothing of its parent's."""
    query = "SELECT memory, occasion FROM injections WHERE session = ? AND agent = ? AND in_view AND time > ?"
    shown = defaultdict(set)
    for memory, occasion in session.buffer.execute(query, [session.id, session.subagent, since]):
        shown[memory].add(occasion)
    return shown


def record_shown(session: Session, occasions: Mapping[str, str], tool_use: str) -> None:
    """Record that the memories with these ids are shown with a call."""
    insert = "INSERT INTO injections (session, agent, time, memory, tool_use, occasion, counted) VALUES (?,?,?,?,?,?,?)"
    for memory, occasion in occasions.items():
        row = [session.id, session.subagent, time.time(), memory, tool_use, occasion, occasion not in _WITH_OUTCOME]
        session.buffer.execute(insert, row)
