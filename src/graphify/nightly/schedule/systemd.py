"""systemd user timers, on Linux."""

import os
from pathlib import Path

from graphify.nightly.schedule.control import control
from graphify.nightly.schedule.files import MARK, is_ours, write
from graphify.nightly.schedule.jobs import Job, State, carried_variables, jobs_for

_SYSTEMCTL = ("systemctl", "--user")


class Systemd:
    name = "systemd"

    def files(self, job: Job) -> list[Path]:
        config = Path(os.environ.get("XDG_CONFIG_HOME", ""))
        folder = (config if config.is_absolute() else Path.home() / ".config") / "systemd" / "user"
        return [folder / f"{job.name}.service", folder / f"{job.name}.timer"]

    def install(self, job: Job) -> None:
        service, timer = self.files(job)
        units = {service: _service(job), timer: _timer(job)}
        _property(timer, "ActiveState")  # with no systemd to talk to, this fails before a file is written
        for file, text in units.items():
            write(file, text.encode())
        control(*_SYSTEMCTL, "daemon-reload")
        control(*_SYSTEMCTL, "enable", "--now", timer.name)

    def state(self, job: Job) -> State:
        service, timer = self.files(job)
        if _property(timer, "ActiveState") != "active":
            return "stopped"
        return "failed" if _property(service, "ActiveState") == "failed" else "scheduled"

    def uninstall(self, job: Job) -> None:
        service, timer = self.files(job)
        if is_ours(timer):
            control(*_SYSTEMCTL, "disable", "--now", timer.name)
        if is_ours(service) and _property(service, "ActiveState") == "failed":
            control(*_SYSTEMCTL, "reset-failed", service.name)  # or it stays listed
        for file in filter(is_ours, (timer, service)):
            file.unlink()
        control(*_SYSTEMCTL, "daemon-reload")


def _property(unit: Path, name: str) -> str:
    return control(*_SYSTEMCTL, "show", f"--property={name}", "--value", unit.name).stdout.strip()


def _service(job: Job) -> str:
    arguments = job.arguments
    if not set("\"'\\$").isdisjoint(arguments[0]):  # systemd takes these in an argument, but not in a program's path
        arguments = ["/bin/sh", "-c", 'exec "$@"', "sh", *arguments]
    first = jobs_for(job.root)[0]
    return _unit(
        job,
        *([f"After={first.name}.service"] if job != first else []),  # on waking, both are due
        "",
        "[Service]",
        "Type=oneshot",
        "ExecStart=" + " ".join(_quoted(argument).replace("$", "$$") for argument in arguments),
        *(f"Environment={_quoted(f'{name}={value}')}" for name, value in carried_variables().items()),
        f"TimeoutStartSec={'30min' if job.hour is None else '6h'}",  # a run that hangs would hold up all later ones
        "Nice=10",
    )


def _timer(job: Job) -> str:
    calendar = f"*:0/{job.minutes}" if job.hour is None else f"*-*-* {job.time}:00"
    return _unit(
        job, "", "[Timer]", f"OnCalendar={calendar}", "Persistent=true", "", "[Install]", "WantedBy=timers.target"
    )


def _unit(job: Job, *lines: str) -> str:
    description = f"graphify {job.command} for {job.root}, {job.when}".replace("%", "%%")
    return "\n".join([f"# {MARK}", "[Unit]", f"Description={description}", *lines, ""])


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'
