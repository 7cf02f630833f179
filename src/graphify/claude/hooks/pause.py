"""Stop, PreCompact and SessionEnd. They print nothing: output would force a turn, or end up in the summary."""

import os

from graphify.claude.capture.unsaved import end_turn, is_unsaved
from graphify.agent.session import Call
from graphify.agent.jobs import leave
from graphify.errors import GraphifyError

_SCANS = {"Stop": (6, 3), "PreCompact": (50, 5)}  # the entries to read, and the most memories to save


def handle(call: Call) -> None:
    if not (path := call.text("transcript_path")):
        raise GraphifyError("standard input: has no `transcript_path`")
    if call.event == "Stop":
        end_turn(call.buffer, call.session)
    if is_unsaved(call.buffer, call.session):
        return
    path = os.path.abspath(os.path.expanduser(path))
    if not os.path.isfile(path):  # a conversation in which nothing was said has none
        return
    size = os.path.getsize(path)  # the conversation goes on while the worker starts
    if call.event == "SessionEnd":
        leave(call, "checkpoint", transcript=path, size=size)
    else:
        entries, most = _SCANS[call.event]
        leave(call, "scan", transcript=path, size=size, entries=entries, most=most, ends_turn=call.event == "Stop")
