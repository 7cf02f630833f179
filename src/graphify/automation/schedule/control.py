"""Run systemctl and launchctl."""

import os
import subprocess
from collections.abc import Container

from graphify.errors import GraphifyError

_TIMEOUT = 60
_NO_SUCH_SERVICE = 113
_STILL_STOPPING = 36


def control(*command: str, fine: Container[int] = (0,)) -> "subprocess.CompletedProcess[str]":
    """Run systemctl or launchctl. An exit code that is not `fine` is an error."""
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=_TIMEOUT
        )
    except FileNotFoundError:
        raise GraphifyError(
            f"{command[0]} is not on the PATH; without it, run `graphify flush` and `graphify nightly` from cron"
        ) from None
    except subprocess.TimeoutExpired:
        raise GraphifyError(f"{command[0]} gave no answer in {_TIMEOUT} seconds") from None
    if done.returncode not in fine:
        said = " ".join((done.stderr or done.stdout).split())[:300] or f"exit code {done.returncode}"
        verb = next(word for word in command[1:] if not word.startswith("-"))
        raise GraphifyError(f"`{command[0]} {verb}` failed: {said}")
    return done


def launchd_target(label: str) -> str:
    """Return launchctl's name for one of the user's agents."""
    return f"gui/{os.getuid()}/{label}"


def launchd_report(label: str) -> str | None:
    """Return what launchctl says of an agent, or None if it is not loaded."""
    done = control("launchctl", "print", launchd_target(label), fine=(0, _NO_SUCH_SERVICE))
    return None if done.returncode else done.stdout


def unload(label: str) -> None:
    """Stop an agent, and have launchd forget it."""
    control("launchctl", "bootout", launchd_target(label), fine=(0, _STILL_STOPPING))
