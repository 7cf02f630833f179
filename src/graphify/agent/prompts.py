"""Capture a correction, a preference or a request to remember from a prompt, unless it is off the record."""

import json
import os
import time
from pathlib import Path

from graphify.agent import jobs
from graphify.agent.capture.change_gate import passages_to_weigh
from graphify.agent.capture.prompts import Capture, captures_in, is_machine_turn, needs_context
from graphify.agent.session import Session
from graphify.memory.off_record import OffRecordScope, off_record

_UNDO_SECONDS = 1800  # seconds for which a capture can be taken back
_NO_SUBJECT = (
    "graphify noted nothing from this prompt: it may state a rule, but does not say what about. If it is meant for"
    " later conversations too, store_memory keeps it, in words that stand alone."
)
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
    if not _may_be_kept(prompt):
        return _ask_for_subject(session, prompt)
    from graphify.support.secret_filter import redact

    # The whole prompt is filtered, since a private span or a key may run over sentences.
    # Addresses and phone numbers stay: the user is shown what is noted, and a rule is of no use without them.
    filtered, removed = redact(prompt, contacts=False)
    # A retraction goes first, or it could match the rule that comes with it.
    captures = sorted(captures_in(filtered), key=lambda capture: capture.label != "retract")
    passages = passages_to_weigh(filtered)
    if session.is_off_record():
        captures = [capture for capture in captures if capture.label in ("remember", "retract")]
        passages = []
    if not captures:
        if passages and session.root.is_dir():
            jobs.enqueue(session, "prompt", heard=[], passages=passages, prompt=prompt_id)
        return _ask_for_subject(session, filtered)
    by_id = {_id_for(capture, session.id, prompt_id): capture for capture in captures}
    heard = [vars(capture) for capture in by_id.values()]
    job = jobs.add_job(session, "prompt", heard=heard, ids=list(by_id), passages=passages, prompt=prompt_id)
    try:  # the worker starts last, so that the vault is still as it was when the agent is told of it
        return _tell(session, job, by_id, removed)
    finally:
        jobs.start_worker(str(session.root))


def _ask_for_subject(session: Session, prompt: str) -> tuple[str, str] | None:
    return (_NO_SUBJECT, "") if needs_context(prompt) and not session.is_off_record() else None


def _may_be_kept(prompt: str) -> bool:
    return bool(captures_in(prompt) or passages_to_weigh(prompt))


def _id_for(capture: Capture, session_id: str, prompt_id: str) -> str:
    """Return the id of a capture's memory. Two copies of the hook come to the same one."""
    said = f"{session_id} {prompt_id or os.urandom(8).hex()} {capture.text}"
    return "m" + jobs.digest_of(said)[:10]


def _tell(session: Session, job: int, captures: dict[str, Capture], removed: list[str]) -> tuple[str, str]:
    """Return what to tell the agent and the user. The job keeps which retirements they were told of."""
    left_out = f" (left out: {', '.join(sorted(set(removed)))})" if removed else ""
    if not session.root.is_dir():
        noted = " / ".join(capture.text for capture in captures.values()) + left_out
        return (
            f"The vault {session.root} is missing, so this is waiting and not saved yet: {noted}",
            f"graphify could not save this yet, since the vault {session.root} is missing: {noted}\n"
            "It is waiting. Bring the vault back, or run `graphify setup --vault DIR` with its new place.",
        )
    from graphify.agent.capture.telling import for_agent, for_user, reports_on

    reports = reports_on(session, captures)
    told = json.dumps([rule.id for report in reports for rule in report.retires])
    session.buffer.execute("UPDATE jobs SET payload = json_set(payload, '$.told', json(?)) WHERE id = ?", [told, job])
    return for_agent(reports), for_user(reports, left_out)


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
        jobs.queue_transcript(session, transcript, event="UserPromptSubmit")
    if scope != "previous":
        return context, ""
    context += " What the tools stored from the last prompt is still in the vault; delete_memory retires it."
    had_repair = _take_back_calls(session)
    (job,) = session.buffer.execute(_LAST_CAPTURE, [session.id, time.time() - _UNDO_SECONDS]).fetchone()
    if job is not None and _follows_capture(prompt, os.path.expanduser(transcript)):
        session.buffer.execute("DELETE FROM jobs WHERE id = ?", [job])
        jobs.enqueue(session, "undo", job=job)
    elif not had_repair:
        return context, ""
    context += " What graphify itself noted from that prompt is being taken back."
    return context, "graphify took back what it saved from your last prompt"


def _take_back_calls(session: Session) -> bool:
    """Drop the last turn's observations, and queue the undoing of its repairs. Tell whether any was saved yet."""
    from graphify.agent.capture.noted import repairs_since

    since = session.start_of_last_turn()
    drop = "DELETE FROM observations WHERE session = ? AND time > ? AND processed IS NULL"
    had_calls = session.buffer.execute(drop, [session.id, since]).rowcount > 0
    had_repair = bool(repairs_since(session.buffer, session.id, since, time.time()))
    if had_calls or had_repair:  # the worker may be writing one just now
        jobs.enqueue(session, "undo", repairs_since=since)
    return had_repair


def _follows_capture(prompt: str, transcript: str) -> bool:
    """False if the transcript shows another prompt in between, since `that` then means something else."""
    from graphify.agent.capture.conversation import last_prompts

    if not os.path.isfile(transcript):
        return True
    earlier = [text for text in last_prompts(Path(transcript), count=2) if text != prompt.strip()]
    return not earlier or _may_be_kept(earlier[-1])
