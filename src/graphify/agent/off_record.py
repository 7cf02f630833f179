"""Answer a prompt that asks not to be kept, and may take back what the one before it left."""

import os
import time
from pathlib import Path

from graphify.claude.capture.conversation import last_prompts
from graphify.claude.capture.prompts import heard_in
from graphify.claude.capture.unsaved import mark_conversation, mark_turn
from graphify.agent.session import Call
from graphify.agent.jobs import leave
from graphify.memory.off_record import Scope

_RECENT = 1800  # seconds for which a capture can be taken back
_LAST_CAPTURE = """
SELECT max(id) FROM (
    SELECT id, time FROM jobs WHERE kind = 'prompt' AND session = ?1
    UNION SELECT json_extract(value, '$.job'), json_extract(value, '$.time') FROM meta WHERE key = 'undo ' || ?1
) WHERE time > ?2
"""


def keep_nothing(call: Call, scope: Scope) -> tuple[str, str]:
    """What to tell the agent, and the user if a capture is taken back."""
    what = "conversation" if scope == "conversation" else "turn"
    context = f"This {what} is off the record: store nothing of it through graphify's tools or learning markers."
    if scope == "conversation":
        mark_conversation(call.buffer, call.session)
    else:
        mark_turn(call.buffer, call.session, call.prompt_id)
    if scope != "previous":
        return context, ""
    (job,) = call.buffer.execute(_LAST_CAPTURE, [call.session, time.time() - _RECENT]).fetchone()
    if job is None or not _follows_capture(call):
        return context, ""
    call.buffer.execute("DELETE FROM jobs WHERE id = ?", [job])
    leave(call, "undo", job=job)
    context += " graphify is taking back what it saved from the last prompt. Do not store it."
    return context, "graphify took back what it saved from your last prompt"


def _follows_capture(call: Call) -> bool:
    """False if the transcript shows another prompt in between, since `that` then means something else."""
    transcript = os.path.expanduser(call.text("transcript_path"))
    if not os.path.isfile(transcript):
        return True
    earlier = [one for one in last_prompts(Path(transcript), count=2) if one != call.text("prompt").strip()]
    return not earlier or bool(heard_in(earlier[-1]))
