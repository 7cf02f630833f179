"""Run a command on Windows with no window, as a scheduled task must."""

import subprocess
import sys
from pathlib import Path


def run_without_window(arguments: list[str]) -> int:
    """From pythonw.exe, run the command in a Python with a hidden console, and return its exit code.

    pythonw.exe has no console, so each program that it starts, such as git, would open a window of its own.
    """
    return subprocess.call(
        [Path(sys.executable).with_name("python.exe"), "-P", "-m", "graphify", *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
