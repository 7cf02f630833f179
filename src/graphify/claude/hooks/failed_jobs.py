"""What the user said and the worker could not save: why it waits, and telling the user so."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from graphify.agent.session import Call, Reply
from graphify.folders import user_folder, vault_folder

if TYPE_CHECKING:
    from graphify.buffer import Buffer


def record_failure(buffer: "Buffer", job_id: int, error: Exception) -> None:
    """Keep the cause with the job, so that it goes when the job does."""
    from graphify.secret_filter import redact

    cause = redact(str(error) or type(error).__name__)[0]
    buffer.execute(
        "UPDATE jobs SET payload = json_set(payload, '$.error', ?) WHERE id = ? AND json_valid(payload)",
        [cause, job_id],
    )


def failure_report(buffer: "Buffer") -> str:
    """How many jobs have failed and wait, and why the last one did. It is empty if there are none."""
    from graphify.words import counted

    rows = buffer.execute("SELECT json_extract(payload, '$.error') FROM jobs WHERE json_valid(payload) ORDER BY id")
    causes = [cause for (cause,) in rows if cause]
    return f"could not save what you said in {counted(len(causes), 'prompt')}: {causes[-1]}" if causes else ""


def flag_failures(root: Path, buffer: "Buffer") -> None:
    """Keep an empty file for a vault with failed jobs, so that the usual prompt need not open a buffer to look."""
    flag = _flags() / vault_folder("state", root).name
    if failure_report(buffer):
        flag.parent.mkdir(exist_ok=True)
        flag.touch()
    else:
        flag.unlink(missing_ok=True)
        with suppress(OSError):  # it is missing, or has another vault's flag
            flag.parent.rmdir()


def with_failure_notice(call: Call, reply: Reply) -> Reply:
    """The reply, with a message for the user if jobs have failed. Those are then tried again."""
    if call.agent or not os.path.isdir(_flags()) or not (report := failure_report(call.buffer)):
        return reply
    from graphify.agent import jobs

    jobs.start_worker(str(call.root))
    reply = reply or {}
    notice = f"graphify {report}\nIt is waiting, and is tried again for 14 days."
    if "systemMessage" in reply:
        notice = f"{reply['systemMessage']}\n{notice}"
    return reply | {"systemMessage": notice}


def _flags() -> Path:
    return user_folder("state") / "failed-jobs"
