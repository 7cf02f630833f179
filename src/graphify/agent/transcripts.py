"""Queue a conversation's transcript for the worker, at the end of a turn, a compaction or the conversation."""

import os

from graphify.agent.jobs import enqueue
from graphify.agent.session import Session
from graphify.claude.capture.unsaved import end_turn, is_unsaved

_SCANS = {"Stop": (6, 3), "PreCompact": (50, 5)}  # the entries to read, and the most memories to save


def queue_transcript(session: Session, path: str, *, event: str) -> None:
    """Queue a checkpoint at SessionEnd, and a scan for memories at Stop and PreCompact."""
    if event == "Stop":
        end_turn(session.buffer, session.id)
    if is_unsaved(session.buffer, session.id):
        return
    path = os.path.abspath(os.path.expanduser(path))
    if not os.path.isfile(path):  # a conversation in which nothing was said has none
        return
    size = os.path.getsize(path)  # the conversation goes on while the worker starts
    if event == "SessionEnd":
        enqueue(session, "checkpoint", transcript=path, size=size)
    else:
        entries, most = _SCANS[event]
        enqueue(session, "scan", transcript=path, size=size, entries=entries, most=most, ends_turn=event == "Stop")
