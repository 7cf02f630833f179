"""Start a process that outlives this one. Hooks use this, so it imports little."""

import _thread
import os
import sys
from collections.abc import Mapping
from contextlib import suppress


def start_detached(module: str, *arguments: str, variables: Mapping[str, str] | None = None) -> None:
    """Run a module in a new Python, with these environment `variables` added, and do not wait for it.

    It has no terminal and none of our pipes, or whoever started us would wait for it and then kill it.
    """
    command = [sys.executable, "-P", "-m", module, *arguments]
    environment = {**os.environ, **(variables or {})}
    if sys.platform == "linux":  # subprocess takes a fifth of a hook's time to import
        nowhere = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 1, 2)]
        closed = [(os.POSIX_SPAWN_CLOSE, descriptor) for descriptor in range(3, 10)]  # a script's, as for `flock 9`
        pid = os.posix_spawn(sys.executable, command, environment, file_actions=[*nowhere, *closed], setsid=True)
        _thread.start_new_thread(_reap, (pid,))
    else:
        import subprocess

        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=environment,
            start_new_session=True,
            # With DETACHED_PROCESS it would have no console, so Windows would open a window for each of its children.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        _thread.start_new_thread(process.wait, ())


def _reap(pid: int) -> None:
    """Wait for a child's end, or a server would collect zombies."""
    with suppress(ChildProcessError):
        os.waitpid(pid, 0)
