"""Install, inspect and remove a vault's timers, with this system's scheduler: systemd, launchd or schtasks."""

import os
import platform
import plistlib
import re
import sys
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from subprocess import list2cmdline
from typing import Literal, NamedTuple

from graphify.automation.schedule.control import control, launchd_report, launchd_target, unload
from graphify.automation.schedule.launchd_access import TimerProblem, access_problem
from graphify.errors import GraphifyError
from graphify.index.refresh import check_folder
from graphify.support import feedback
from graphify.support.atomic import write_atomically
from graphify.support.folders import vault_folder
from graphify.support.user_folders import FOLDER_VARIABLES
from graphify.support.vault_identity.recognise import former_paths

TimerState = Literal["scheduled", "failed", "stopped", "not installed"]
_NOT_TEXT = re.compile("[\0-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_OURS = "Written by `graphify schedule install`"
MARK = f"{_OURS}, version 1. Installing again replaces it."
_SYSTEMCTL = ("systemctl", "--user")
_LONGEST_COMMAND = 261


class _Job(NamedTuple):
    """A command to run for a vault, and when."""

    root: Path
    command: str
    hour: int | None  # None for every so many minutes
    minutes: int

    @property
    def name(self) -> str:
        """The timer's name. Its digest tells apart vaults of one name, and the rest is for the reader."""
        words = re.findall("[a-z0-9]+", self.root.name[:30].lower())
        return "-".join(["graphify", self.command, *words, blake2b(os.fsencode(self.root), digest_size=6).hexdigest()])

    @property
    def when(self) -> str:
        return f"every {self.minutes} minutes" if self.hour is None else f"at {self.time}"

    @property
    def time(self) -> str:
        return f"{self.hour:02}:{self.minutes:02}"

    @property
    def arguments(self) -> list[str]:
        python = _checked_path(sys.executable)
        return [python, "-P", "-m", "graphify", self.command, "--vault", _checked_path(str(self.root))]


def _jobs_for(root: Path) -> list[_Job]:
    return [_Job(root, "flush", hour=None, minutes=10), _Job(root, "nightly", hour=3, minutes=30)]


def _carried_variables() -> dict[str, str]:
    """Return the environment variables that a timer needs to find our files."""
    given = {name: path for name in FOLDER_VARIABLES if (path := os.environ.get(name))}
    return {name: _checked_path(str(Path(path).expanduser().absolute())) for name, path in given.items()}


def _checked_path(path: str) -> str:
    if _NOT_TEXT.search(path):
        raise GraphifyError(f"{path!a}: a timer cannot name a path that has a control character or is not UTF-8")
    return path


def _is_ours(file: Path) -> bool:
    return file.is_file() and _OURS.encode() in file.read_bytes()


def _is_foreign(file: Path) -> bool:
    """Return whether another program's file is there. A dangling link counts: that is how systemd masks a unit."""
    return (file.exists() or file.is_symlink()) and not _is_ours(file)


def _holds(file: Path, content: bytes) -> bool:
    return file.is_file() and file.read_bytes() == content


def _write(file: Path, content: bytes) -> None:
    if not _holds(file, content):
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, [content])
        file.chmod(0o644)  # whatever the umask; launchd refuses a file that others may write


class _Systemd:
    """systemd user timers, on Linux."""

    name = "systemd"

    def files(self, job: _Job) -> list[Path]:
        config = Path(os.environ.get("XDG_CONFIG_HOME", ""))
        folder = (config if config.is_absolute() else Path.home() / ".config") / "systemd" / "user"
        return [folder / f"{job.name}.service", folder / f"{job.name}.timer"]

    def install(self, job: _Job) -> None:
        service, timer = self.files(job)
        units = {service: _service_unit(job), timer: _timer_unit(job)}
        _unit_property(timer, "ActiveState")  # with no systemd to talk to, this fails before a file is written
        for file, text in units.items():
            _write(file, text.encode())
        control(*_SYSTEMCTL, "daemon-reload")
        control(*_SYSTEMCTL, "enable", "--now", timer.name)

    def state(self, job: _Job) -> TimerState:
        service, timer = self.files(job)
        if _unit_property(timer, "ActiveState") != "active":
            return "stopped"
        return "failed" if _unit_property(service, "ActiveState") == "failed" else "scheduled"

    def uninstall(self, job: _Job) -> None:
        service, timer = self.files(job)
        if _is_ours(timer):
            control(*_SYSTEMCTL, "disable", "--now", timer.name)
        if _is_ours(service) and _unit_property(service, "ActiveState") == "failed":
            control(*_SYSTEMCTL, "reset-failed", service.name)  # or it stays listed
        for file in filter(_is_ours, (timer, service)):
            file.unlink()
        control(*_SYSTEMCTL, "daemon-reload")


def _unit_property(unit: Path, name: str) -> str:
    return control(*_SYSTEMCTL, "show", f"--property={name}", "--value", unit.name).stdout.strip()


def _service_unit(job: _Job) -> str:
    arguments = job.arguments
    if not set("\"'\\$").isdisjoint(arguments[0]):  # systemd takes these in an argument, but not in a program's path
        arguments = ["/bin/sh", "-c", 'exec "$@"', "sh", *arguments]
    first = _jobs_for(job.root)[0]
    return _unit(
        job,
        *([f"After={first.name}.service"] if job != first else []),  # on waking, both are due
        "",
        "[Service]",
        "Type=oneshot",
        "ExecStart=" + " ".join(_quoted(argument).replace("$", "$$") for argument in arguments),
        *(f"Environment={_quoted(f'{name}={value}')}" for name, value in _carried_variables().items()),
        f"TimeoutStartSec={'30min' if job.hour is None else '6h'}",  # a run that hangs would hold up all later ones
        "Nice=10",
    )


def _timer_unit(job: _Job) -> str:
    calendar = f"*:0/{job.minutes}" if job.hour is None else f"*-*-* {job.time}:00"
    timer = ["[Timer]", f"OnCalendar={calendar}", "Persistent=true"]
    return _unit(job, "", *timer, "", "[Install]", "WantedBy=timers.target")


def _unit(job: _Job, *lines: str) -> str:
    description = f"graphify {job.command} for {job.root}, {job.when}".replace("%", "%%")
    return "\n".join([f"# {MARK}", "[Unit]", f"Description={description}", *lines, ""])


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'


class _Launchd:
    """launchd agents, on macOS."""

    name = "launchd"

    def files(self, job: _Job) -> list[Path]:
        return [Path.home() / "Library" / "LaunchAgents" / f"{job.name}.plist"]

    def install(self, job: _Job) -> None:
        (file,) = self.files(job)
        content = _plist(job)
        if launchd_report(job.name) is not None:
            if _holds(file, content):
                return
            unload(job.name)  # launchd reads the file only when it loads it
        _write(file, content)
        control("launchctl", "enable", launchd_target(job.name))
        control("launchctl", "bootstrap", f"gui/{os.getuid()}", str(file))

    def state(self, job: _Job) -> TimerState:
        if (report := launchd_report(job.name)) is None:
            return "stopped"
        return "failed" if re.search(r"^\s*last exit code = [1-9]", report, re.MULTILINE) else "scheduled"

    def uninstall(self, job: _Job) -> None:
        if launchd_report(job.name) is not None:
            unload(job.name)
        self.files(job)[0].unlink()


def _plist(job: _Job) -> bytes:
    # A time of day that is slept through is made up for on waking, and a StartInterval is not.
    every = [{"Minute": minute} for minute in range(0, 60, job.minutes)]
    agent = {
        "Label": job.name,
        "ProgramArguments": job.arguments,
        "EnvironmentVariables": _carried_variables(),
        "StartCalendarInterval": every if job.hour is None else {"Hour": job.hour, "Minute": job.minutes},
        "RunAtLoad": job.hour is not None,  # or a Mac that is off every night would never run it
        "StandardErrorPath": str(vault_folder("state", job.root) / f"{job.command}-errors.log"),
        "Nice": 10,
        "MaterializeDatalessFiles": True,  # or reading a note that is only in the cloud fails
    }
    return plistlib.dumps(agent, sort_keys=False).replace(b"<plist ", f"<!-- {MARK} -->\n<plist ".encode(), 1)


def _schtasks_commands(action: Literal["install", "status", "uninstall"], root: Path) -> list[str]:
    """Return the schtasks commands for Windows, for the user to paste into a Command Prompt."""
    jobs = _jobs_for(root)
    if action == "status":
        return [f"schtasks /Query /TN {job.name} /V /FO LIST" for job in jobs]
    if action == "uninstall":
        return [f"schtasks /Delete /TN {job.name} /F" for job in jobs]
    # A task has no variables of its own, only the user's.
    variables = [_cmd_line("setx", name, value) for name, value in _carried_variables().items()]
    return [*variables, *map(_schtasks_create, jobs), *map(_laptop_settings, jobs)]


def _schtasks_create(job: _Job) -> str:
    python, *arguments = job.arguments
    windowless = re.sub(r"(?i)python\.exe$", "pythonw.exe", python)  # or a console would open every ten minutes
    command = list2cmdline([windowless, *arguments])
    if len(command) > _LONGEST_COMMAND or "'" in command:  # it would turn ' into "
        raise GraphifyError(
            f"schtasks takes no ' and at most {_LONGEST_COMMAND} characters; add this in Task Scheduler: {command}"
        )
    when = ("MINUTE", "/MO", str(job.minutes)) if job.hour is None else ("DAILY", "/ST", job.time)
    return _cmd_line("schtasks", "/Create", "/F", "/TN", job.name, "/SC", *when, "/TR", command)


def _laptop_settings(job: _Job) -> str:
    """Return the command that lets a task run on battery and catch up after sleep. schtasks has no such options."""
    settings = "New-ScheduledTaskSettingsSet -AllowStartIfOnBatteries -DontStopIfGoingOnBatteries -StartWhenAvailable"
    return _cmd_line("powershell", "-NoProfile", "-Command", f"Set-ScheduledTask {job.name} -Settings ({settings})")


def _cmd_line(*arguments: str) -> str:
    line = list2cmdline(arguments)
    if line.count("%") > 1:
        raise GraphifyError(f"Windows would read the text between two % signs as a variable: {arguments[-1]}")
    # To cmd, a quote with a backslash in front is a quote like any other, so every second stretch is unquoted.
    stretches = line.split('"')
    stretches[::2] = [re.sub(r"[&|<>^]", r"^\g<0>", stretch) for stretch in stretches[::2]]
    return '"'.join(stretches)


@dataclass(frozen=True)
class Timer:
    """A command that the system runs for the vault."""

    command: str
    name: str
    when: str
    state: TimerState
    files: list[Path]


@dataclass(frozen=True)
class Schedule:
    """A vault's timers."""

    vault: Path
    scheduler: str
    timers: list[Timer]
    commands: list[str]  # on Windows, where the user runs them
    problem: str | None = None  # on macOS, what keeps the timers from the vault, and what to do


def schedule(action: Literal["install", "status", "uninstall"], root: Path) -> Schedule:
    """Do the action and return the timers as they are then. Only installing needs the vault to exist."""
    if action not in ("install", "status", "uninstall"):
        raise ValueError("action must be install, status or uninstall")
    if action == "install":
        check_folder(root)
    if platform.system() == "Windows":
        return Schedule(root, "schtasks", [], _schtasks_commands(action, root))
    scheduler = _scheduler()
    jobs = _jobs_for(root)
    for file in (file for job in jobs for file in scheduler.files(job) if _is_foreign(file)):
        if action == "install":
            raise GraphifyError(f"{file}: was not written by graphify; move it away first")
        feedback.warn(f"{file}: was not written by graphify, and is left as it is")
    for job in jobs:
        if action == "install":
            scheduler.install(job)
        elif action == "uninstall" and any(map(_is_ours, scheduler.files(job))):
            scheduler.uninstall(job)
    for former in left_behind(root) if root.is_dir() else ():
        if action == "status":
            feedback.warn(f"timers for {former}, where the vault was before, still run; `schedule install` moves them")
            continue
        for job in _jobs_for(former):
            if any(map(_is_ours, scheduler.files(job))):
                scheduler.uninstall(job)
    timers = [_timer_state(scheduler, job) for job in jobs]
    found = timer_problem(root)
    return Schedule(root, scheduler.name, timers, [], problem=f"{found.cause}. {found.remedy}" if found else None)


def timer_problem(root: Path) -> TimerProblem | None:
    """On a Mac that has timers for the vault, find out whether they can read it."""
    if platform.system() != "Darwin":
        return None
    installed = [file for job in _jobs_for(root) for file in _Launchd().files(job) if _is_ours(file)]
    return access_problem(installed[0], root) if installed else None


def left_behind(root: Path) -> list[Path]:
    """Return the vault's former paths that still have timers, unless another vault is there and owns them."""
    scheduler = _scheduler()
    return [
        former
        for former in former_paths(root)
        if (not former.exists() or former.resolve() == root)
        and any(_is_ours(file) for job in _jobs_for(former) for file in scheduler.files(job))
    ]


def _scheduler() -> _Launchd | _Systemd:
    return _Launchd() if platform.system() == "Darwin" else _Systemd()


def _timer_state(scheduler: _Launchd | _Systemd, job: _Job) -> Timer:
    files = list(filter(_is_ours, scheduler.files(job)))
    state: TimerState = "stopped" if files else "not installed"
    if files == scheduler.files(job):
        state = scheduler.state(job)
    return Timer(job.command, job.name, job.when, state, files)
