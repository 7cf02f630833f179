"""Install, inspect and remove a vault's timers, with the scheduler that this system has."""

import platform
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from graphify import feedback
from graphify.errors import GraphifyError
from graphify.index.reading import check_folder
from graphify.nightly.schedule.schedulers import (
    Job,
    Launchd,
    State,
    Systemd,
    is_foreign,
    is_ours,
    jobs_for,
    schtasks_commands,
)
from graphify.whereabouts.recognise import former_paths


@dataclass(frozen=True)
class Timer:
    """A command that the system runs for the vault."""

    command: str
    name: str
    when: str
    state: State
    files: list[Path]


@dataclass(frozen=True)
class Schedule:
    """A vault's timers."""

    vault: Path
    scheduler: str
    timers: list[Timer]
    commands: list[str]  # on Windows, where the user runs them


def schedule(action: Literal["install", "status", "uninstall"], root: Path) -> Schedule:
    """The timers as they are after the action. Only installing needs the vault to be there still."""
    if action == "install":
        check_folder(root)
    if platform.system() == "Windows":
        return Schedule(root, "schtasks", [], schtasks_commands(action, root))
    scheduler, jobs = _scheduler(), jobs_for(root)
    for file in (file for job in jobs for file in scheduler.files(job) if is_foreign(file)):
        if action == "install":
            raise GraphifyError(f"{file}: was not written by graphify; move it away first")
        feedback.warn(f"{file}: was not written by graphify, and is left as it is")
    for job in jobs:
        if action == "install":
            scheduler.install(job)
        elif action == "uninstall" and any(map(is_ours, scheduler.files(job))):
            scheduler.uninstall(job)
    for former in left_behind(root) if root.is_dir() else ():
        if action == "status":
            feedback.warn(f"timers for {former}, where the vault was before, still run; `schedule install` moves them")
            continue
        for job in jobs_for(former):
            if any(map(is_ours, scheduler.files(job))):
                scheduler.uninstall(job)
    return Schedule(root, scheduler.name, [_timer(scheduler, job) for job in jobs], [])


def left_behind(root: Path) -> list[Path]:
    """The vault's former paths that still have timers. One where another vault is has that vault's."""
    scheduler = _scheduler()
    return [
        former
        for former in former_paths(root)
        if (not former.exists() or former.resolve() == root)
        and any(is_ours(file) for job in jobs_for(former) for file in scheduler.files(job))
    ]


def _scheduler() -> Launchd | Systemd:
    return Launchd() if platform.system() == "Darwin" else Systemd()


def _timer(scheduler: Launchd | Systemd, job: Job) -> Timer:
    files = list(filter(is_ours, scheduler.files(job)))
    state: State = "stopped" if files else "not installed"
    if files == scheduler.files(job):
        state = scheduler.state(job)
    return Timer(job.command, job.name, job.when, state, files)
