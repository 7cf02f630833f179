"""Answer a prompt that asks not to be kept, and may take back what the one before it left."""

import os
import time
from pathlib import Path

from graphify.agent.jobs import enqueue
from graphify.agent.session import Session
from graphify.claude.capture.conversation import last_prompts
from graphify.claude.capture.prompts import captures_in
from graphify.claude.capture.unsaved import mark_conversation, mark_turn
from graphify.memory.off_record import Scope

_RECENT = 1800  # seconds for which a capture can be taken back
_LAST_CAPTURE = """
SELECT max(id) FROM (
    SELECT id, time FROM jobs WHERE kind = 'prompt' AND session = ?1
    UNION SELECT json_extract(value, '$.job'), json_extract(value, '$.time') FROM meta WHERE key = 'undo ' || ?1
) WHERE time > ?2
"""


def keep_nothing(session: Session, scope: Scope, *, prompt: str, prompt_id: str, transcript: str) -> tuple[str, str]:
    """Mark the turn or conversation. Return what to tell the agent, and the user if a capture is taken back."""
    what = "conversation" if scope == "conversation" else "turn"
    context = f"This {what} is off the record: store nothing of it through graphify's tools or learning markers."
    if scope == "conversation":
        mark_conversation(session.buffer, session.id)
    else:
        mark_turn(session.buffer, session.id, prompt_id)
    if scope != "previous":
        return context, ""
    (job,) = session.buffer.execute(_LAST_CAPTURE, [session.id, time.time() - _RECENT]).fetchone()
    if job is None or not _follows_capture(prompt, os.path.expanduser(transcript)):
        return context, ""
    session.buffer.execute("DELETE FROM jobs WHERE id = ?", [job])
    enqueue(session, "undo", job=job)
    context += " graphify is taking back what it saved from the last prompt. Do not store it."
    return context, "graphify took back what it saved from your last prompt"


def _follows_capture(prompt: str, transcript: str) -> bool:
    """False if the transcript shows another prompt in between, since `that` then means something else."""
    if not os.path.isfile(transcript):
        return True
    earlier = [one for one in last_prompts(Path(transcript), count=2) if one != prompt.strip()]
    return not earlier or bool(captures_in(earlier[-1]))
