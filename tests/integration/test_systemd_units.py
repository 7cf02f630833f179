"""The units, as systemd itself reads them. Only systemctl is a stand-in, so that no timer is started."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from schedulers import AWKWARD, Scheduler

pytestmark = pytest.mark.integration


@pytest.fixture
def install(cli, tmp_path, monkeypatch):
    """Install a vault's timers, verify them, and give the values that systemd read, by name."""
    program = shutil.which("systemd-analyze")
    assert program, "systemd-analyze is not on the PATH"
    Scheduler(tmp_path / "bin", monkeypatch)
    monkeypatch.setattr("platform.system", lambda: "Linux")
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))

    def install(root):
        timers = cli("schedule", "install", "--vault", root, "--json").json["timers"]
        command = [program, "--user", "--man=no", "verify", *(file for timer in timers for file in timer["files"])]
        verified = subprocess.run(command, capture_output=True, text=True)
        # A line that it cannot read is only a warning.
        assert (verified.returncode, "graphify" in verified.stderr) == (0, False), verified.stderr
        told = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"SYSTEMD_LOG_LEVEL": "debug"})
        return lambda name: re.findall(rf"^\s+{name}: (.*)", told.stdout, re.MULTILINE)

    return install


def arguments(line):
    """systemd shows them as a shell would take them, and turns $$ into $ only when it runs them."""
    return [word.replace("$$", "$") for word in shlex.split(line.replace(r"\$", "$"))]


def test_the_timers_are_valid(install, make_vault):
    read = install(make_vault({}).root)
    assert read("OnCalendar") == ["*-*-* *:00/10:00", "*-*-* 03:30:00"]
    assert read("Persistent") == ["yes", "yes"]


@pytest.mark.parametrize(
    ("folder", "in_front"), [("my 100% & venv", []), (AWKWARD, ["/bin/sh", "-c", 'exec "$@"', "sh"])]
)
def test_awkward_paths_stay_text(install, make_vault, tmp_path, monkeypatch, folder, in_front):
    root, python = make_vault({}, AWKWARD).root, make_vault({}, folder).root / "python"
    python.symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setenv("GRAPHIFY_HOME", str(home := tmp_path / f"home {AWKWARD}"))
    read = install(root)
    assert list(map(arguments, read("Command Line"))) == [
        [*in_front, str(python), "-P", "-m", "graphify", command, "--vault", str(root)]
        for command in ("flush", "nightly")
    ]
    assert read("Environment").count(f"GRAPHIFY_HOME={home}") == 2


def test_the_drop_in_from_the_manual_reaches_both_services(install, make_vault, request):
    manual = (request.config.rootpath / "docs/guides/run-nightly.md").read_text(encoding="utf-8")
    path, text = re.search(r"```ini\n# ~/(\S+);.*?\n(.*?)```", manual, re.DOTALL).groups()
    (Path.home() / path).parent.mkdir(parents=True)
    (Path.home() / path).write_text(text)
    assert install(make_vault({}).root)("EnvironmentFile") == [f"{Path.home()}/.config/graphify/keys.env"] * 2
