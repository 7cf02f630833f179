"""Tell the user's webhook of each new task, at least once. The task's id is the idempotency key."""

import os
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.memory.task_lines import Task
from graphify.memory.tasks import all_tasks
from graphify.memory.writer import write
from graphify.settings import user_settings
from graphify.support import feedback
from graphify.support.buffer import using_buffer
from graphify.support.locks import locked

_RETRY_DAYS = 14
_TRIES = 3  # in one run
_LONGEST_PAUSE = 10  # seconds; a server that asks for more gets the task at a later run
_TIMEOUT = 15
_BUSY = {408, 409, 425, 429}  # 409 is for a key whose first request is still at work
_BAD_TASK = {400, 413, 422}


class _Refused(GraphifyError):
    """The webhook rejects this task, but may take the next."""


def send_new_tasks(root: Path, warn: Callable[[str], None] = feedback.warn) -> None:
    """Post the waiting tasks to the webhook. One that it does not take is warned of, and waits for the next call."""
    if not (address := user_settings().task_webhook.strip()):
        return
    with locked(root, "webhook"), using_buffer(root) as buffer:
        if not (waiting := buffer.execute("SELECT task, time FROM outbox ORDER BY time").fetchall()):
            return
        # As a writer, since a task is in the outbox a moment before it is in its note.
        tasks = {task.id: task for task in write(root, all_tasks, folder=root)}
        for key, added in waiting:
            if key in tasks and time.time() - added > _RETRY_DAYS * 86400:
                warn(f"the webhook did not take the task {key} in {_RETRY_DAYS} days, so it is offered no more")
            elif key in tasks:
                try:
                    _post(address, tasks[key])
                except GraphifyError as error:
                    warn(f"`task_webhook` {error}; the task {key} waits for the next run")
                    if isinstance(error, _Refused):
                        continue
                    return
            buffer.execute("DELETE FROM outbox WHERE task = ?", [key])


def _post(address: str, task: Task) -> None:
    """Post one task, with retries. No error names the address, whose path is often the secret."""
    import httpx

    from graphify.support.network import NO_ANSWER, RetryableError, client_for, retry_after_seconds, with_retries

    if not address.startswith(("http://", "https://")):
        raise GraphifyError("must start with http:// or https://")
    headers = {"Idempotency-Key": task.id}
    if token := os.environ.get("GRAPHIFY_WEBHOOK_TOKEN", "").strip():
        headers["Authorization"] = f"Bearer {token}"
    body = {"version": 1, "event": "task.created", "task": asdict(task)}

    def request() -> None:
        try:
            url = httpx.URL(address)
            with client_for(url, _TIMEOUT) as client, client.stream("POST", url, json=body, headers=headers) as reply:
                if reply.is_success:
                    return
        except NO_ANSWER as error:
            raise RetryableError(f"cannot be reached ({type(error).__name__})") from None
        fault = f"answered {reply.status_code}"
        if reply.is_server_error or reply.status_code in _BUSY:
            raise RetryableError(fault, retry_after_seconds(reply))
        raise _Refused(fault) if reply.status_code in _BAD_TASK else GraphifyError(fault)

    with_retries(request, _TRIES, _LONGEST_PAUSE)
