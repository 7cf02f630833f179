"""Capture a correction, a preference or a request to remember from a prompt, unless it is off the record."""

import os
import time
from pathlib import Path

from graphify.agent.capture.prompts import captures_in, is_machine_turn
from graphify.agent.jobs import enqueue, queue_transcript
from graphify.agent.session import Session
from graphify.memory.off_record import OffRecordScope, off_record

_UNDO_SECONDS = 1800  # seconds for which a capture can be taken back
_LAST_CAPTURE = """
SELECT max(id) FROM (
    SELECT id, time FROM jobs WHERE kind = 'prompt' AND session = ?1
    UNION SELECT json_extract(value, '$.job'), json_extract(value, '$.time') FROM meta WHERE key = 'undo ' || ?1
) WHERE time > ?2
"""


def capture_prompt(session: Session, prompt: str, *, prompt_id: str, transcript: str) -> tuple[str, str] | None:
    """Queue what is worth keeping. Return what to tell the agent and the user, if anything."""
    if not is_machine_turn(prompt) and (scope := off_record(prompt)):
        return _keep_nothing(session, scope, prompt=prompt, prompt_id=prompt_id, transcript=transcript)
    if not captures_in(prompt):
        return None
    from graphify.support.secret_filter import redact

    # The whole prompt is filtered, since a private span or a key may run over sentences.
    # Addresses and phone numbers stay: the user is shown what is noted, and a rule is of no use without them.
    filtered, removed = redact(prompt, contacts=False)
    captures = captures_in(filtered)
    if session.is_off_record():
        captures = [capture for capture in captures if capture.label == "remember"]
    if not captures:
        return None
    enqueue(session, "prompt", heard=[vars(capture) for capture in captures], prompt=prompt_id)
    noted = " / ".join(capture.text for capture in captures)
    if removed:
        noted += f" (left out: {', '.join(sorted(set(removed)))})"
    if not session.root.is_dir():
        return (
            f"The vault {session.root} is missing, so this is waiting and not saved yet: {noted}",
            f"graphify could not save this yet, since the vault {session.root} is missing: {noted}\n"
            "It is waiting. Bring the vault back, or run `graphify setup --vault DIR` with its new place.",
        )
    context = (
        f"graphify is saving this from the prompt, so it needs no storing: {noted}\n"
        "An earlier rule that this contradicts may still be active; delete_memory retires it."
    )
    return context, f"graphify noted: {noted}"


def _keep_nothing(
    session: Session, scope: OffRecordScope, *, prompt: str, prompt_id: str, transcript: str
) -> tuple[str, str]:
    """Mark the turn or conversation. Return what to tell the agent, and the user if a capture is taken back."""
    what = "conversation" if scope == "conversation" else "turn"
    context = f"This {what} is off the record: store nothing of it through graphify's tools or learning markers."
    if scope == "conversation":
        session.mark_off_record()
        session.buffer.execute("DELETE FROM observations WHERE session = ? AND processed IS NULL", [session.id])
    else:
        session.mark_off_record(prompt_id)
    if scope != "message":  # the conversation's note may have what is taken back
        queue_transcript(session, transcript, event="UserPromptSubmit")
    if scope != "previous":
        return context, ""
    (job,) = session.buffer.execute(_LAST_CAPTURE, [session.id, time.time() - _UNDO_SECONDS]).fetchone()
    if job is None or not _follows_capture(prompt, os.path.expanduser(transcript)):
        return context, ""
    session.buffer.execute("DELETE FROM jobs WHERE id = ?", [job])
    enqueue(session, "undo", job=job)
    context += " graphify is taking back what it saved from the last prompt. Do not store it."
    return context, "graphify took back what it saved from your last prompt"


def _follows_capture(prompt: str, transcript: str) -> bool:
    """False if the transcript shows another prompt in between, since `that` then means something else."""
    from graphify.agent.capture.conversation import last_prompts

    if not os.path.isfile(transcript):
        return True
    earlier = [text for text in last_prompts(Path(transcript), count=2) if text != prompt.strip()]
    return not earlier or bool(captures_in(earlier[-1]))
