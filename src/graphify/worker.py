"""The worker: does the jobs that the hooks left, in order, and ends. One runs at a time for a vault."""

import json
import os
import sys
import time
from contextlib import closing, suppress
from contextvars import Context
from math import inf
from pathlib import Path

from filelock import FileLock, Timeout

from graphify.agent.capture import saving
from graphify.agent.jobs import Job, failure_report, flag_failures, record_failure, waiting_jobs
from graphify.agent.observations.repairs import save_repairs
from graphify.agent.session import HookLog
from graphify.agent.whereabouts import set_aside_replaced
from graphify.index.refresh import check_folder
from graphify.settings import vault_settings
from graphify.support import feedback
from graphify.support.buffer import Buffer, open_buffer, using_buffer
from graphify.support.folders import vault_folder

_WAIT_SECONDS = 30  # for another worker, which may have looked at the jobs just before ours was left
_JOB_DAYS = 14  # for which a job that fails is tried again
_PASSAGE_SECONDS = 3600  # for which such a job keeps words that were not captured
_KEPT_DAYS = 45  # the client keeps transcripts for 30
_ADVICE = ("this may conflict with", "left out of what was written")  # how the writer's warnings of these start


class _WorkerLog(HookLog):
    """The log is for errors. Advice to whoever stores a memory has no reader here."""

    def warn(self, message: str) -> None:
        if not message.startswith(_ADVICE):
            super().warn(message)


def run_jobs(root: Path) -> str:
    """Do the waiting jobs in this process. Return why some failed, or ""."""
    if not waiting_jobs(root):
        return ""
    Context().run(work, root)  # the worker sends warnings to the hooks' log
    with using_buffer(root) as buffer:
        return failure_report(buffer)


def work(root: Path) -> None:
    """Run the queued jobs under the worker's lock, then prune old rows. Errors go to the hooks' log."""
    log = _WorkerLog("worker")
    feedback.listener.set(log)
    try:
        lock = FileLock(vault_folder("state", root) / "worker.lock", timeout=_WAIT_SECONDS)
        with suppress(Timeout), lock, closing(open_buffer(root)) as buffer:
            try:
                _run_queue(root, buffer, log)
            finally:
                _erase_passages(buffer)
            flag_failures(root, buffer)
            for table in ("injections", "heard", "transcripts"):
                buffer.execute(f"DELETE FROM {table} WHERE time < ?", [time.time() - _KEPT_DAYS * 86400])
            old = "key GLOB 'undo *' AND json_extract(value, '$.time') < ?"
            buffer.execute(f"DELETE FROM meta WHERE {old}", [time.time() - _JOB_DAYS * 86400])
    except Exception as error:
        log.failure(error)


def _erase_passages(buffer: Buffer) -> None:
    """Leave no ordinary prompt lying: neither in a job that keeps failing, nor in the log of a buffer that is open."""
    stale = "kind = 'prompt' AND time < ? AND json_valid(payload)"
    since = [time.time() - _PASSAGE_SECONDS]
    buffer.execute(f"DELETE FROM jobs WHERE {stale} AND json_array_length(payload, '$.heard') = 0", since)
    buffer.execute(f"UPDATE jobs SET payload = json_remove(payload, '$.passages') WHERE {stale}", since)
    (patience,) = buffer.execute("PRAGMA busy_timeout").fetchone()
    buffer.execute("PRAGMA busy_timeout = 100")  # hooks cannot write while this waits for a reader
    buffer.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    buffer.execute(f"PRAGMA busy_timeout = {patience}")


def _run_queue(root: Path, buffer: Buffer, log: _WorkerLog) -> None:
    check_folder(root)
    set_aside_replaced(root, buffer)
    job_id = 0
    while row := buffer.execute("SELECT * FROM jobs WHERE id > ? ORDER BY id", [job_id]).fetchone():
        job_id, kind, session, queued, folder, payload = row
        try:
            _run_job(root, buffer, Job(job_id, kind, session, queued, Path(folder), json.loads(payload)))
        except Exception as error:
            log.failure(error)
            # What the user said is nowhere else. The other jobs are queued again by the next event.
            if kind in ("prompt", "undo") and time.time() - queued < _JOB_DAYS * 86400:
                record_failure(buffer, job_id, error)
                continue
        buffer.execute("DELETE FROM jobs WHERE id = ?", [job_id])


def _run_job(root: Path, buffer: Buffer, job: Job) -> None:
    wrote = True
    if job.kind == "prompt":
        saving.save_prompt(root, buffer, job)
    elif job.kind == "undo":
        from graphify.agent.capture.undo import take_back
        from graphify.purge.steps import purge

        take_back(root, buffer, job, purge=purge)
    elif job.kind == "scan":
        # The repairs come first, so that the scan can tell when the agent only retells one.
        wrote = save_repairs(root, buffer, sessions=[job.session], folder=job.folder)
        wrote |= saving.save_scan(root, buffer, job) | saving.save_outcomes(root, buffer)
        if job.payload.get("ends_turn") and vault_settings(root).extract_tasks:
            from graphify.agent.capture.tasks import save_tasks

            wrote |= save_tasks(root, buffer, job)
    elif job.kind == "checkpoint":
        wrote = saving.save_progress(root, buffer, job) | saving.save_outcomes(root, buffer)
        wrote |= save_repairs(root, buffer, sessions=[job.session], folder=job.folder)
    elif job.kind == "conversation":
        from graphify.agent.conversations.job import update_note

        wrote = update_note(root, buffer, job)
    elif job.kind == "markers":
        from graphify.agent.briefing import read_markers

        read_markers(buffer, root, job.folder, inf)
    elif job.kind == "views":
        from graphify.agent.rule_files.refresh import refresh_project_files

        refresh_project_files(root, job.folder)
        wrote = False
    elif job.kind == "removals":
        from graphify.index.database import peek
        from graphify.memory.gone import read_ahead
        from graphify.memory.reader import Reader

        peek(root, lambda index: read_ahead(Reader(root, index, job.folder)))
        wrote = False
    elif job.kind == "pull":
        from graphify.agent.learnings.git import pull
        from graphify.memory.writer import write

        write(root, lambda _: pull(root))
    if wrote:  # so that the next hook need not
        from graphify.agent.indexing import catch_up
        from graphify.index.workers import workers
        from graphify.recall.auto_embed import keep_up

        with workers() as pool:
            catch_up(root, pool)
        keep_up(root)


if __name__ == "__main__":
    os.chdir(os.path.abspath(os.sep))  # it must not keep the project's folder in use
    work(Path(sys.argv[1]))
