"""The job queue, and what its jobs captured. Hooks add jobs; those that fail, or whose vault is missing, wait."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from graphify.agent.session import Session
from graphify.support.detached import start_detached
from graphify.support.file_access import delete_file
from graphify.support.folders import user_folder, vault_folder
from graphify.support.project_bindings import EVERYWHERE, Binding, load_bindings, nearest_binding, write_bindings

if TYPE_CHECKING:
    from graphify.support.buffer import Buffer

_SCANS = {"Stop": (6, 3), "PreCompact": (50, 5)}  # the entries to read, and the most memories to save


class Job(NamedTuple):
    """A row of the `jobs` table."""

    id: int
    kind: str
    session: str
    time: float
    folder: Path
    payload: dict[str, Any]


def enqueue(session: Session, kind: str, **payload: object) -> None:
    """Add a job and start the worker. The job is stored first, so a worker that is killed loses nothing."""
    add_job(session, kind, **payload)
    start_worker(str(session.root))


def add_job(session: Session, kind: str, **payload: object) -> int:
    """Store a job without starting the worker, and return its id."""
    insert = "INSERT INTO jobs (kind, session, time, folder, payload) VALUES (?, ?, ?, ?, ?)"
    row = [kind, session.id, time.time(), str(session.folder), json.dumps(payload)]
    return session.buffer.execute(insert, row).lastrowid or 0


def is_queued(session: Session, *kinds: str, within: float) -> bool:
    """Tell whether a job of one of these kinds was added in the last `within` seconds, and is not done."""
    rows = session.buffer.execute("SELECT kind FROM jobs WHERE time > ?", [time.time() - within])
    return any(kind in kinds for (kind,) in rows.fetchall())


def count_jobs(buffer: "Buffer") -> int:
    """Count the jobs in an open buffer."""
    return int(buffer.execute("SELECT count(*) FROM jobs").fetchone()[0])


def start_worker(root: str) -> None:
    """Start the process that does the vault's jobs."""
    start_detached("graphify.worker", root)


def record_failure(buffer: "Buffer", job_id: int, error: Exception) -> None:
    """Keep the cause with the job, so that it goes when the job does."""
    from graphify.support.secret_filter import redact

    cause = redact(str(error) or type(error).__name__)[0]
    update = "UPDATE jobs SET payload = json_set(payload, '$.error', ?) WHERE id = ? AND json_valid(payload)"
    buffer.execute(update, [cause, job_id])


def failure_report(buffer: "Buffer") -> str:
    """Return how many jobs have failed and wait, and why the last one did; or "" if there are none."""
    from graphify.support.words import counted

    rows = buffer.execute("SELECT json_extract(payload, '$.error') FROM jobs WHERE json_valid(payload) ORDER BY id")
    causes = [cause for (cause,) in rows if cause]
    return f"could not save what you said in {counted(len(causes), 'prompt')}: {causes[-1]}" if causes else ""


def flag_failures(root: Path, buffer: "Buffer") -> None:
    """Keep an empty file for a vault with failed jobs, so that the usual prompt need not open a buffer to check."""
    flag = _flags() / vault_folder("state", root).name
    if failure_report(buffer):
        flag.parent.mkdir(exist_ok=True)
        flag.touch()
    else:
        delete_file(flag)
        with suppress(OSError):  # it is missing, or has another vault's flag
            flag.parent.rmdir()


def retry_failed(session: Session) -> str:
    """Start the worker if jobs have failed, and return what to tell the user of them."""
    if session.subagent or not os.path.isdir(_flags()) or not (report := failure_report(session.buffer)):
        return ""
    start_worker(str(session.root))
    return f"graphify {report}\nIt is waiting, and is tried again for 14 days."


def _flags() -> Path:
    return user_folder("state") / "failed-jobs"


def queue_transcript(session: Session, path: str, *, event: str) -> None:
    """Queue the conversation's note; before it, a checkpoint at SessionEnd and a scan at Stop and PreCompact."""
    if event == "Stop":
        session.end_turn()
    path = os.path.abspath(os.path.expanduser(path))
    if not os.path.isfile(path):  # a conversation in which nothing was said has none
        return
    size = os.path.getsize(path)  # the conversation goes on while the worker starts
    off_record = session.is_off_record()
    if event == "SessionEnd" and not off_record:
        add_job(session, "checkpoint", transcript=path, size=size)
    elif event in _SCANS and not off_record:
        entries, limit = _SCANS[event]
        add_job(session, "scan", transcript=path, size=size, entries=entries, most=limit, ends_turn=event == "Stop")
    enqueue(session, "conversation", transcript=path, size=size, event=event, off_record=off_record)


def waiting_jobs(root: Path) -> int:
    """Count the jobs that wait for this vault, which may be missing."""
    from graphify.support.buffer import buffer_file, using_buffer

    if not buffer_file(root).exists():
        return 0
    with using_buffer(root) as buffer:
        return count_jobs(buffer)


def bind_project(vault: Path, project: str, previous: str | None) -> None:
    """Record the vault that `setup` has just bound `project` to, and give it the jobs that waited for a missing one."""
    from graphify.support.buffer import buffer_file, using_buffer

    vault_folder("state", vault)
    bindings = load_bindings()
    binding = bindings.get(project, Binding(""))
    if binding.vault != str(vault):  # it has taken another vault's path, and all bindings went with that one
        previous = binding.vault
        write_bindings(bindings | {project: binding._replace(vault=str(vault))})
    if not previous or os.path.isdir(previous):
        return
    if buffer_file(Path(previous)) == buffer_file(vault) or not waiting_jobs(Path(previous)):
        return
    with using_buffer(Path(previous)) as old, using_buffer(vault) as new:
        jobs = old.execute("SELECT id, folder, kind, session, time, payload FROM jobs ORDER BY id").fetchall()
        for job_id, folder, *rest in jobs:
            match = nearest_binding(Path(folder), bindings)
            bound_to = match.project if match else EVERYWHERE
            if bound_to == project:  # others go on waiting for their own vault
                insert = "INSERT INTO jobs (folder, kind, session, time, payload) VALUES (?, ?, ?, ?, ?)"
                new.execute(insert, [folder, *rest])
                old.execute("DELETE FROM jobs WHERE id = ?", [job_id])


def was_captured(buffer: "Buffer", text: str) -> bool:
    """Tell whether this text has been marked as captured."""
    return bool(buffer.execute("SELECT 1 FROM heard WHERE digest = ?", [digest_of(text)]).fetchone())


def last_captured(buffer: "Buffer", text: str) -> float:
    """Return when this text was last marked as captured, or 0."""
    row = buffer.execute("SELECT time FROM heard WHERE digest = ?", [digest_of(text)]).fetchone()
    return float(row[0]) if row else 0


def mark_captured(buffer: "Buffer", text: str, *, when: float | None = None) -> None:
    """Record the text's hash, so that it is not captured again from the transcript once the user has removed it."""
    buffer.execute("REPLACE INTO heard VALUES (?, ?)", [digest_of(text), when or time.time()])


def digest_of(text: str) -> str:
    """Return a short hash of the text."""
    from hashlib import blake2b  # too slow to import for every hook

    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
