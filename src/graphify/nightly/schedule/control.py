"""Run systemctl or launchctl."""

import subprocess
from collections.abc import Container

from graphify.errors import GraphifyError

_PATIENCE = 60


def control(*command: str, fine: Container[int] = (0,)) -> "subprocess.CompletedProcess[str]":
    """An exit code that is not `fine` is an error."""
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=_PATIENCE
        )
    except FileNotFoundError:
        raise GraphifyError(
            f"{command[0]} is not on the PATH; without it, run `graphify flush` and `graphify nightly` from cron"
        ) from None
    except subprocess.TimeoutExpired:
        raise GraphifyError(f"{command[0]} gave no answer in {_PATIENCE} seconds") from None
    if done.returncode not in fine:
        said = " ".join((done.stderr or done.stdout).split())[:300] or f"exit code {done.returncode}"
        verb = next(word for word in command[1:] if not word.startswith("-"))
        raise GraphifyError(f"`{command[0]} {verb}` failed: {said}")
    return done
