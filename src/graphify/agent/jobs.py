"""Leave work to the worker: a process that outlives the hook, does what is waiting, and ends."""

import json
import os
import sys
import time

from graphify.agent.session import Call


def leave(call: Call, kind: str, **payload: object) -> None:
    """The job is stored first, so a worker that is killed or never starts loses nothing."""
    call.buffer.execute(
        "INSERT INTO jobs (kind, session, time, folder, payload) VALUES (?, ?, ?, ?, ?)",
        [kind, call.session, time.time(), str(call.folder), json.dumps(payload)],
    )
    start_worker(str(call.root))


def is_waiting(call: Call, *kinds: str, within: float) -> bool:
    """Whether such a job was left in the last so many seconds, and is not done."""
    rows = call.buffer.execute("SELECT kind FROM jobs WHERE time > ?", [time.time() - within])
    return any(kind in kinds for (kind,) in rows.fetchall())


def start_worker(root: str) -> None:
    """In a session of its own, and without our pipes, or the client would wait for it and then kill it."""
    command = [sys.executable, "-P", "-m", "graphify.worker", root]
    if sys.platform == "linux":  # subprocess takes a fifth of the hook's time to import
        nowhere = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 1, 2)]
        os.posix_spawn(sys.executable, command, os.environ, file_actions=nowhere, setsid=True)
    else:
        import subprocess

        null, detached = subprocess.DEVNULL, getattr(subprocess, "DETACHED_PROCESS", 0)
        subprocess.Popen(command, stdin=null, stdout=null, stderr=null, start_new_session=True, creationflags=detached)
