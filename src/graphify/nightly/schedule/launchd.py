"""launchd agents, on macOS."""

import os
import plistlib
import re
from pathlib import Path

from graphify.folders import vault_folder
from graphify.nightly.schedule.control import control
from graphify.nightly.schedule.files import MARK, holds, write
from graphify.nightly.schedule.jobs import Job, State, carried_variables

_NO_SUCH_SERVICE = 113
_STILL_STOPPING = 36


class Launchd:
    name = "launchd"

    def files(self, job: Job) -> list[Path]:
        return [Path.home() / "Library" / "LaunchAgents" / f"{job.name}.plist"]

    def install(self, job: Job) -> None:
        (file,), content = self.files(job), _plist(job)
        if _report(job) is not None:
            if holds(file, content):
                return
            _unload(job)  # launchd reads the file only when it loads it
        write(file, content)
        control("launchctl", "enable", _target(job))
        control("launchctl", "bootstrap", _domain(), str(file))

    def state(self, job: Job) -> State:
        if (report := _report(job)) is None:
            return "stopped"
        return "failed" if re.search(r"^\s*last exit code = [1-9]", report, re.MULTILINE) else "scheduled"

    def uninstall(self, job: Job) -> None:
        if _report(job) is not None:
            _unload(job)
        self.files(job)[0].unlink()


def _domain() -> str:
    return f"gui/{os.getuid()}"


def _target(job: Job) -> str:
    return f"{_domain()}/{job.name}"


def _report(job: Job) -> str | None:
    """None if the agent is not loaded."""
    done = control("launchctl", "print", _target(job), fine=(0, _NO_SUCH_SERVICE))
    return None if done.returncode else done.stdout


def _unload(job: Job) -> None:
    control("launchctl", "bootout", _target(job), fine=(0, _STILL_STOPPING))


def _plist(job: Job) -> bytes:
    # A time of day that is slept through is made up for on waking, and a StartInterval is not.
    every = [{"Minute": minute} for minute in range(0, 60, job.minutes)]
    agent = {
        "Label": job.name,
        "ProgramArguments": job.arguments,
        "EnvironmentVariables": carried_variables(),
        "StartCalendarInterval": every if job.hour is None else {"Hour": job.hour, "Minute": job.minutes},
        "RunAtLoad": job.hour is not None,  # or a Mac that is off every night would never run it
        "StandardErrorPath": str(vault_folder("state", job.root) / f"{job.command}-errors.log"),
        "Nice": 10,
    }
    return plistlib.dumps(agent, sort_keys=False).replace(b"<plist ", f"<!-- {MARK} -->\n<plist ".encode(), 1)
