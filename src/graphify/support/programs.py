"""Run another program with a time limit that holds on every system."""

import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path


def run_briefly(
    command: Sequence[str],
    *,
    folder: Path,
    environment: Mapping[str, str],
    timeout: float,
    given: bytes = b"",
    has_terminal: bool = True,
) -> "subprocess.CompletedProcess[bytes]":
    """Like `subprocess.run`, with the output captured.

    After a timeout on Windows, that one still waits for the program's own children, and `git.exe` is only a launcher.
    """
    process = subprocess.Popen(
        command,
        stdin=subprocess.PIPE if given else subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=folder,
        env=environment,
        start_new_session=not has_terminal,
    )
    try:
        output, errors = process.communicate(given, timeout)
    except BaseException:
        process.kill()
        process.wait()
        raise
    return subprocess.CompletedProcess(command, process.returncode, output, errors)
