"""Write what was captured to the vault. Most turns have nothing, and load no writer."""

import json
from contextvars import Context
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from graphify.agent.capture.conversation import TranscriptEntry, last_entries, text_in
from graphify.agent.capture.noted import close_earlier
from graphify.agent.capture.progress import lesson_in
from graphify.agent.capture.prompts import Capture, captures_in
from graphify.agent.jobs import Job, was_captured
from graphify.errors import GraphifyError
from graphify.support import feedback
from graphify.support.buffer import Buffer, buffer_file, using_buffer
from graphify.support.secret_filter import redact
from graphify.support.sql import transaction

if TYPE_CHECKING:
    from graphify.agent.capture.changes import Change
    from graphify.memory.writer import Writer


def save_prompt(root: Path, buffer: Buffer, job: Job) -> None:
    """Save a prompt's captures once, though a second copy of the hook queued them too, or a worker was killed."""
    from graphify.agent.capture.memories import save_said
    from graphify.memory.memories import new_id

    prompt_id = job.payload.get("prompt") or str(job.id)
    ids = job.payload.get("ids") or [new_id() for _ in job.payload["heard"]]  # an older hook gave none
    captures = {Capture(**fields): capture_id for fields, capture_id in zip(job.payload["heard"], ids, strict=True)}
    by_model = {}
    for capture, rules, instead_of in _changes(root, job, list(captures)):
        by_model[capture] = rules
        captures.setdefault(capture, captures.pop(instead_of) if instead_of else new_id())
    for capture, capture_id in captures.items():
        mark = f"{prompt_id} {capture.text}"
        if not was_captured(buffer, mark) and not was_captured(buffer, capture_id):
            save_said(root, buffer, job, capture, capture_id=capture_id, mark=mark, by_model=by_model.get(capture))
    if not ids:
        close_earlier(buffer, job)


def _changes(root: Path, job: Job, captures: list[Capture]) -> list["Change"]:
    """Ask the model which rules the prompt reverses. If it fails, the captures are saved all the same."""
    if not (passages := job.payload.get("passages")):
        return []
    from graphify.agent.capture.changes import changes_in, standing_rules
    from graphify.memory.writer import write

    rules = write(root, partial(standing_rules, passages=passages, said_at=job.time), folder=job.folder)
    try:
        return changes_in(passages, captures, rules)
    except GraphifyError as error:
        feedback.warn(f"a prompt was weighed without the model: {error}")
        return []


def save_waiting_prompts(root: Path, folder: Path) -> None:
    """Save what the hooks in `folder` have noted and the worker has not come to, without waiting for its other jobs."""
    if not buffer_file(root).exists():
        return
    query = "SELECT id, session, time, payload FROM jobs WHERE kind = 'prompt' AND folder = ? ORDER BY id"
    with using_buffer(root) as buffer:
        for job_id, session, queued, payload in buffer.execute(query, [str(folder)]).fetchall():
            job = Job(job_id, "prompt", session, queued, folder, json.loads(payload))
            try:
                Context().run(save_prompt, root, buffer, job)  # the writer's advice is not about the caller's work
            except GraphifyError as error:  # the job stays, and the worker tries it again
                feedback.warn(f"what was noted from a prompt is not saved yet: {error}")


def save_scan(root: Path, buffer: Buffer, job: Job) -> bool:
    """Save the captures at a transcript's end, newest first. To read words again is no repetition: none reinforces."""
    saved = 0
    for entry in reversed(last_entries(Path(job.payload["transcript"]), job.payload["size"], job.payload["entries"])):
        text = redact(entry.text, contacts=False)[0]
        captures = captures_in(text) if entry.role == "user" else []
        if entry.role != "user" and (lesson := lesson_in(text)):
            captures.append(Capture("failure", lesson, trigger="", everywhere=False))
        for capture in captures:
            if capture.label != "retract" and saved < job.payload["most"] and not was_captured(buffer, capture.text):
                from graphify.agent.capture.memories import save_scanned

                saved += save_scanned(root, buffer, job, capture)
    return bool(saved)


def save_progress(root: Path, buffer: Buffer, job: Job) -> bool:
    """Save or close the checkpoints of a conversation that has ended. Tell whether a note changed."""
    from graphify.agent.capture.checkpoints import update_checkpoints

    entries = last_entries(Path(job.payload["transcript"]), job.payload["size"], count=400)
    return update_checkpoints(root, buffer, job.folder, list(map(_filtered, entries)))


def save_outcomes(root: Path, buffer: Buffer) -> bool:
    """Count how the tool calls went that rules were shown with. A kill may lose a count, but never doubles one."""
    waiting = "outcome IS NOT NULL AND NOT counted"
    if not buffer.execute(f"SELECT 1 FROM injections WHERE {waiting}").fetchone():
        return False
    from graphify.memory.lifecycle import record_outcomes
    from graphify.memory.memories import find_memories
    from graphify.memory.writer import write

    def save(writer: "Writer") -> None:
        with transaction(buffer, writing=True):
            rows = buffer.execute(f"SELECT memory, outcome FROM injections WHERE {waiting}").fetchall()
            buffer.execute(f"UPDATE injections SET counted = 1 WHERE {waiting}")
        for wanted in {memory for memory, _ in rows}:
            by_path = find_memories(writer.index, writer.settings, paths=[wanted])
            for memory in by_path or find_memories(writer.index, writer.settings, containing=wanted):
                if wanted in (memory.id, memory.path) and memory.active:
                    record_outcomes(writer, memory, rows.count((wanted, "succeeded")), rows.count((wanted, "failed")))

    write(root, save, folder=root)
    return True


def _filtered(entry: TranscriptEntry) -> TranscriptEntry:
    """Redact an entry before anything is cut short, since half a secret may not be recognised."""
    for result in entry.results:
        if result.get("is_error"):
            result["content"] = redact(text_in(result.get("content")), contacts=False)[0]
    return entry._replace(text=redact(entry.text, contacts=False)[0])
