"""Install, inspect and remove a vault's timers, with the scheduler that this system has."""

import platform
from pathlib import Path
from typing import Literal, NamedTuple

from graphify import feedback
from graphify.errors import GraphifyError
from graphify.index.reading import check_folder
from graphify.nightly.schedule import windows
from graphify.nightly.schedule.files import is_foreign, is_ours
from graphify.nightly.schedule.jobs import Job, State, jobs_for
from graphify.nightly.schedule.launchd import Launchd
from graphify.nightly.schedule.systemd import Systemd


class Timer(NamedTuple):
    command: str
    name: str
    when: str
    state: State
    files: list[Path]


class Schedule(NamedTuple):
    scheduler: str
    timers: list[Timer]
    commands: list[str]  # on Windows, where the user runs them


def schedule(action: Literal["install", "status", "uninstall"], root: Path) -> Schedule:
    """The timers as they are after the action. Only installing needs the vault to be there still."""
    if action == "install":
        check_folder(root)
    if platform.system() == "Windows":
        return Schedule("schtasks", [], windows.commands(action, root))
    scheduler, jobs = Launchd() if platform.system() == "Darwin" else Systemd(), jobs_for(root)
    for file in (file for job in jobs for file in scheduler.files(job) if is_foreign(file)):
        if action == "install":
            raise GraphifyError(f"{file}: was not written by graphify; move it away first")
        feedback.warn(f"{file}: was not written by graphify, and is left as it is")
    for job in jobs:
        if action == "install":
            scheduler.install(job)
        elif action == "uninstall" and any(map(is_ours, scheduler.files(job))):
            scheduler.uninstall(job)
    return Schedule(scheduler.name, [_timer(scheduler, job) for job in jobs], [])


def _timer(scheduler: Launchd | Systemd, job: Job) -> Timer:
    files = list(filter(is_ours, scheduler.files(job)))
    state: State = "stopped" if files else "not installed"
    if files == scheduler.files(job):
        state = scheduler.state(job)
    return Timer(job.command, job.name, job.when, state, files)
