"""Tell the user's webhook of each new task, at least once. The task's id is the idempotency key."""

import os
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from graphify import feedback
from graphify.buffer import open_buffer
from graphify.errors import GraphifyError
from graphify.folders import vault_folder
from graphify.memory.tasks import Task, all_tasks
from graphify.memory.writer import write
from graphify.settings import user_settings

if TYPE_CHECKING:
    import httpx

_DAYS = 14  # for which a task is offered
_TRIES = 3  # in one run
_LONGEST_PAUSE = 10  # seconds; a server that asks for more gets the task at a later run
_TIMEOUT = 15
_BUSY = {408, 409, 425, 429}  # 409 is for a key whose first request is still at work
_BAD_TASK = {400, 413, 422}


class _Refused(GraphifyError):
    """This task is not taken, and the next may be."""


def send_new_tasks(root: Path, warn: Callable[[str], None] = feedback.warn) -> None:
    """What the webhook does not take is warned of, and waits for the next call."""
    if not (address := user_settings().task_webhook.strip()):
        return
    from filelock import FileLock

    with FileLock(vault_folder("state", root) / "webhook.lock"), closing(open_buffer(root)) as buffer:
        if not (waiting := buffer.execute("SELECT task, time FROM outbox ORDER BY time").fetchall()):
            return
        # As a writer, since a task is in the outbox a moment before it is in its note.
        tasks = {task.id: task for task in write(root, all_tasks, folder=root)}
        for key, added in waiting:
            if key in tasks and time.time() - added > _DAYS * 86400:
                warn(f"the webhook did not take the task {key} in {_DAYS} days, so it is offered no more")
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
    """No message holds the address, whose path is often the secret."""
    import httpx

    from graphify.network import NO_ANSWER, client_for, pause_after

    if not address.startswith(("http://", "https://")):
        raise GraphifyError("must start with http:// or https://")
    headers = {"Idempotency-Key": task.id}
    if token := os.environ.get("GRAPHIFY_WEBHOOK_TOKEN", "").strip():
        headers["Authorization"] = f"Bearer {token}"
    for tried in range(1, _TRIES + 1):
        try:
            with client_for(url := httpx.URL(address), _TIMEOUT) as client:
                body = {"version": 1, "event": "task.created", "task": task._asdict()}
                with client.stream("POST", url, json=body, headers=headers) as response:
                    if response.is_success:
                        return
        except NO_ANSWER as error:
            fault, pause = f"cannot be reached ({type(error).__name__})", float(tried)
        else:
            fault, pause = _passing_fault(response), pause_after(response, tried)
        if tried == _TRIES or pause > _LONGEST_PAUSE:
            raise GraphifyError(fault)
        time.sleep(pause)


def _passing_fault(response: "httpx.Response") -> str:
    """One that another try will not mend is raised."""
    fault = f"answered {response.status_code}"
    if response.is_server_error or response.status_code in _BUSY:
        return fault
    raise (_Refused if response.status_code in _BAD_TASK else GraphifyError)(fault)
