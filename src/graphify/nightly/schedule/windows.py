"""The schtasks commands for Windows, for the user to paste into a Command Prompt."""

import re
from pathlib import Path
from subprocess import list2cmdline
from typing import Literal

from graphify.errors import GraphifyError
from graphify.nightly.schedule.jobs import Job, carried_variables, jobs_for

_LONGEST_COMMAND = 261


def commands(action: Literal["install", "status", "uninstall"], root: Path) -> list[str]:
    jobs = jobs_for(root)
    if action == "status":
        return [f"schtasks /Query /TN {job.name} /V /FO LIST" for job in jobs]
    if action == "uninstall":
        return [f"schtasks /Delete /TN {job.name} /F" for job in jobs]
    # A task has no variables of its own, only the user's.
    return [*(_line("setx", name, value) for name, value in carried_variables().items()), *map(_create, jobs)]


def _create(job: Job) -> str:
    command = list2cmdline(job.arguments)
    if len(command) > _LONGEST_COMMAND or "'" in command:  # it would turn ' into "
        raise GraphifyError(
            f"schtasks takes no ' and at most {_LONGEST_COMMAND} characters; add this in Task Scheduler: {command}"
        )
    when = ("MINUTE", "/MO", str(job.minutes)) if job.hour is None else ("DAILY", "/ST", job.time)
    return _line("schtasks", "/Create", "/F", "/TN", job.name, "/SC", *when, "/TR", command)


def _line(*arguments: str) -> str:
    line = list2cmdline(arguments)
    if line.count("%") > 1:
        raise GraphifyError(f"Windows would read the text between two % signs as a variable: {arguments[-1]}")
    # To cmd, a quote with a backslash in front is a quote like any other, so every second stretch is unquoted.
    stretches = line.split('"')
    stretches[::2] = [re.sub(r"[&|<>^]", r"^\g<0>", stretch) for stretch in stretches[::2]]
    return '"'.join(stretches)
