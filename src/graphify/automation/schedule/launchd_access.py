"""Find out whether a launchd agent can read a vault, by having launchd try.

macOS grants Documents, Desktop, iCloud Drive and other drives to one program at a time. A command in a terminal has
the terminal's grants, so that it can read the vault says nothing about an agent.
"""

import os
import plistlib
import re
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from graphify.automation.schedule.control import control, launchd_report, unload
from graphify.errors import GraphifyError
from graphify.support import feedback
from graphify.support.file_access import read_bytes

_TRIAL = "import os, sys, graphify; [os.listdir(folder) for folder in sys.argv[1:]]; print('readable')"
_DENIED = "Operation not permitted"  # EPERM; a file's own permissions give "Permission denied"
_PATIENCE = 20.0  # seconds, in which the user can answer macOS's question
_SLOW = 3.0


class TimerProblem(NamedTuple):
    """Why a vault's timers cannot do their work, and what to do about it."""

    cause: str
    remedy: str


class _Outcome(NamedTuple):
    is_readable: bool
    error: str  # empty if the trial has not ended


def access_problem(agent_file: Path, root: Path) -> TimerProblem | None:
    """Run a trial with the agent's own Python and settings. Return what kept it from the vault, if anything did."""
    try:
        agent = plistlib.loads(read_bytes(agent_file))
        python = os.path.realpath(agent["ProgramArguments"][0])  # a grant goes to the program, not to a link to it
        state_folder = os.path.dirname(agent["StandardErrorPath"])
    except Exception:  # plistlib passes on whatever its parsers raise
        return TimerProblem(f"{agent_file} is damaged", "Run `graphify schedule install`.")
    try:
        outcome = _try_reading(agent, [str(root), state_folder])
    except GraphifyError as error:
        unknown = f"it is not known whether the timers can read {root}: {error}"
        return TimerProblem(unknown, "Run this again in a terminal on the Mac's own screen.")
    grant = (
        f"System Settings > Privacy & Security > Full Disk Access, add {python} (press Shift-Command-G to type the"
        " path), and check with `graphify schedule status`. Or keep the vault and graphify outside Documents, Desktop,"
        " Downloads, cloud folders and other drives."
    )
    if outcome.is_readable:
        return None
    if _DENIED in outcome.error:
        return TimerProblem(f"macOS does not let the timers read {root} ({outcome.error})", f"In {grant}")
    if outcome.error:
        return TimerProblem(
            f"the timers cannot run ({outcome.error})", "Mend that, and run `graphify schedule install`."
        )
    waiting = f"the timers did not get to read {root} in {_PATIENCE:g} seconds; macOS may be waiting for your consent"
    return TimerProblem(waiting, f"Allow it if you are asked. Otherwise, in {grant}")


def _try_reading(agent: dict[str, Any], folders: list[str]) -> _Outcome:
    label = f"graphify-trial-{os.urandom(6).hex()}"
    with TemporaryDirectory() as scratch:
        file, output = Path(scratch, f"{label}.plist"), Path(scratch, "output")
        output.touch()
        trial = {
            "Label": label,
            "ProgramArguments": [agent["ProgramArguments"][0], "-P", "-c", _TRIAL, *folders],
            "EnvironmentVariables": agent.get("EnvironmentVariables", {}),
            "MaterializeDatalessFiles": agent.get("MaterializeDatalessFiles", False),
            "RunAtLoad": True,
            "StandardOutPath": str(output),
            "StandardErrorPath": str(output),
        }
        file.write_bytes(plistlib.dumps(trial))
        file.chmod(0o644)  # launchd refuses a file that others may write
        control("launchctl", "bootstrap", f"gui/{os.getuid()}", str(file))
        try:
            if outcome := _wait(label, output, _SLOW):
                return outcome
            feedback.tell("If macOS asks whether Python may use the vault's folder, allow it.")
            return _wait(label, output, _PATIENCE - _SLOW) or _Outcome(is_readable=False, error="")
        finally:
            with suppress(GraphifyError):  # it never runs again, and goes at logout
                unload(label)


def _wait(label: str, output: Path, seconds: float) -> _Outcome | None:
    deadline = time.monotonic() + seconds
    while True:
        ended = re.search(r"^\s*last exit code = (\d.*)", launchd_report(label) or "", re.MULTILINE)
        lines = output.read_text(encoding="utf-8", errors="replace").strip().splitlines()
        if "readable" in lines:
            return _Outcome(is_readable=True, error="")
        if ended or any(_DENIED in line for line in lines):
            errors = [line for line in lines if _DENIED in line] or lines
            said = (
                errors[-1].strip()[:300]
                if errors
                else f"launchd could not start Python: exit code {ended and ended[1]}"
            )
            return _Outcome(is_readable=False, error=said)
        if time.monotonic() > deadline:
            return None
        time.sleep(0.1)
