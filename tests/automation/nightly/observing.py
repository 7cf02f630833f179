"""Put observations in a vault's buffer, as the hooks would have."""

import os
from contextlib import closing
from datetime import datetime

from graphify.support.buffer import open_buffer

MORNING = datetime(2026, 3, 9, 10).timestamp()


def ran(command, output="", failed=False):
    return "Bash", command, output, failed


def edited(file, diff="- old\n+ new"):
    return "Edit", file, diff, False


def repair(name="auth", error="AssertionError: token expired"):
    output = f"Exit code 1\nE   {error}\nFAILED tests/test_{name}.py::test_refresh - {error}\n1 failed"
    return [
        ran(f"python -m pytest -q tests/test_{name}.py", output, failed=True),
        ran(f"grep -rn refresh src/{name}.py", "def refresh"),
        edited(f"src/{name}.py", "-     return token\n+     return retry(token, times=1)"),
        ran("cd . && pytest 2>&1 | tail -3", "12 passed"),
    ]


def observe(root, calls, folder, session="one", start=MORNING, every=5):
    """Returns their ids."""
    rows = [
        ("o" + os.urandom(8).hex(), session, start + every * number, str(folder), *call)
        for number, call in enumerate(calls)
    ]
    with closing(open_buffer(root)) as buffer, buffer:
        buffer.execute("BEGIN")
        buffer.executemany("INSERT INTO observations VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)", rows)
    return [row[0] for row in rows]
