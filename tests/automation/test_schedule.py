"""`graphify schedule`, with stand-ins for the system's scheduler."""

import os
import plistlib
import sys
from pathlib import Path

import pytest

from platforms import WINDOWS
from schedulers import AWKWARD, Scheduler

both = pytest.mark.parametrize("system", ["Linux", "Darwin"])
linux, mac, windows = (pytest.mark.parametrize("system", [name]) for name in ("Linux", "Darwin", "Windows"))


@pytest.fixture(autouse=True)
def scheduler(tmp_path, monkeypatch, system):
    if WINDOWS and system != "Windows":
        pytest.skip("Windows has neither systemd nor launchd")
    monkeypatch.setattr("platform.system", lambda: system)
    monkeypatch.delenv("GRAPHIFY_MODELS", raising=False)
    return Scheduler(tmp_path / "bin", monkeypatch)


@pytest.fixture
def root(make_vault):
    return make_vault({}).root


@pytest.fixture
def schedule(cli, root):
    return lambda action, vault=root: cli("schedule", action, "--vault", vault, "--json")


def states(run):
    return [timer["state"] for timer in run.json["timers"]]


def written():
    return {file: file.read_bytes() for file in Path.home().rglob("*") if file.is_file()}


def is_one_line(run, words):
    return (run.status, run.out, len(run.err.splitlines()), words in run.err) == (1, "", 1, True)


@both
def test_installing_and_removing_can_be_repeated(schedule, scheduler):
    assert (states(schedule("status")), scheduler.calls) == (["not installed"] * 2, [])
    installed, files = schedule("install"), written()
    assert (states(installed), len(scheduler.loaded)) == (["scheduled"] * 2, 2)
    assert {Path(file) for timer in installed.json["timers"] for file in timer["files"]} == set(files)
    assert (schedule("install"), written()) == (installed, files)
    assert not any({"bootout", "disable"} & set(call) for call in scheduler.timer_calls)
    for _ in range(2):
        assert (states(schedule("uninstall")), scheduler.loaded, written()) == (["not installed"] * 2, [], {})


@both
def test_vaults_of_one_name_keep_their_own_timers(schedule, scheduler, root):
    other = root / "vault"
    other.mkdir()
    schedule("install")
    first = written()
    schedule("install", other)
    assert len(scheduler.loaded) == 4
    other.rmdir()
    assert schedule("uninstall", other).status == 0
    assert (written(), len(scheduler.loaded)) == (first, 2)


@both
def test_status_tells_of_a_stopped_timer_and_a_failed_run(schedule, scheduler, cli, root):
    nightly = schedule("install").json["timers"][1]["name"]
    (scheduler.folder / "loaded" / scheduler.loaded[0]).unlink()
    (scheduler.folder / "failed" / nightly).touch()
    said = cli("schedule", "status", "--vault", root).out
    assert "flush every 10 minutes: stopped" in said
    assert "nightly at 03:30: scheduled, but its last run failed" in said
    assert states(schedule("install")) == ["scheduled", "failed"]
    assert states(schedule("uninstall")) == ["not installed"] * 2


@both
def test_our_folders_are_carried_over_and_no_secret_is(schedule, monkeypatch):
    for name in ("GRAPHIFY_POSTGRES_URL", "GRAPHIFY_CHAT_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(name, "hunter2")
    monkeypatch.setenv("GRAPHIFY_HOME", "relative")
    schedule("install")
    text = b"".join(written().values()).decode()
    assert (text.count(str(Path.cwd() / "relative")) >= 2, "hunter2" in text) == (True, False)


@both
def test_a_file_of_the_users_is_left_alone(schedule):
    theirs = Path(schedule("install").json["timers"][1]["files"][0])
    theirs.write_text("My own.")
    before = written()
    assert is_one_line(schedule("install"), str(theirs))
    assert written() == before
    assert str(theirs) in schedule("uninstall").err
    assert written() == {theirs: b"My own."}


@both
def test_a_missing_scheduler_is_one_line(schedule, monkeypatch):
    monkeypatch.setenv("PATH", str(Path.cwd()))
    assert is_one_line(schedule("install"), "ctl is not on the PATH")
    assert written() == {}


@pytest.mark.parametrize(("system", "verb"), [("Linux", "show"), ("Darwin", "print")])
def test_a_scheduler_out_of_reach_is_one_line(schedule, scheduler, verb):
    scheduler.refuse(verb)
    assert is_one_line(schedule("install"), "Failed to connect to bus: No medium found")
    assert written() == {}


@pytest.mark.parametrize(
    ("system", "start", "stop"), [("Linux", "enable", "disable"), ("Darwin", "bootstrap", "bootout")]
)
def test_a_refusal_half_way_is_mended_by_running_again(schedule, scheduler, start, stop):
    scheduler.refuse(start)
    assert is_one_line(schedule("install"), start)
    assert states(schedule("status")) == ["stopped", "not installed"]
    scheduler.refuse(stop)
    assert states(schedule("install")) == ["scheduled"] * 2
    before = written()
    assert is_one_line(schedule("uninstall"), stop)
    assert written() == before


@both
def test_a_vault_that_no_timer_can_name_is_refused(schedule, make_vault, scheduler):
    assert is_one_line(schedule("install", "absent"), "no such folder")
    assert is_one_line(schedule("install", make_vault({}, "two\nlines").root), "control character")
    assert (written(), scheduler.calls) == ({}, [])


@linux
def test_units_run_the_commands_and_catch_up(schedule, root, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(Path.home() / "elsewhere"))
    for timer, calendar in zip(schedule("install").json["timers"], ["*:0/10", "*-*-* 03:30:00"], strict=True):
        assert Path(timer["files"][0]).parent == Path.home() / "elsewhere/systemd/user"
        service, clock = (Path(file).read_text().splitlines() for file in timer["files"])
        assert f'ExecStart="{sys.executable}" "-P" "-m" "graphify" "{timer["command"]}" "--vault" "{root}"' in service
        assert {f"OnCalendar={calendar}", "Persistent=true", "WantedBy=timers.target"} <= set(clock)


@mac
def test_agents_keep_an_awkward_path_as_text(schedule, make_vault):
    root = make_vault({}, AWKWARD).root
    timers = schedule("install", root).json["timers"]
    flush, nightly = (plistlib.loads(Path(timer["files"][0]).read_bytes()) for timer in timers)
    assert flush["ProgramArguments"] == [sys.executable, "-P", "-m", "graphify", "flush", "--vault", str(root)]
    assert flush["StartCalendarInterval"] == [{"Minute": minute} for minute in (0, 10, 20, 30, 40, 50)]
    assert nightly["StartCalendarInterval"] == {"Hour": 3, "Minute": 30}
    assert nightly["EnvironmentVariables"] == {"GRAPHIFY_HOME": os.environ["GRAPHIFY_HOME"]}
    assert (nightly["Label"], Path(nightly["StandardErrorPath"]).parent.is_dir()) == (timers[1]["name"], True)


@mac
def test_a_changed_agent_is_loaded_again(schedule, scheduler, monkeypatch):
    schedule("install")
    monkeypatch.setattr(sys, "executable", "/new/python")
    assert states(schedule("install")) == ["scheduled"] * 2
    assert [call[0] for call in scheduler.timer_calls if "boot" in call[0]][2:] == ["bootout", "bootstrap"] * 2
    assert [b"/new/python" in content for content in written().values()] == [True, True]


@windows
def test_windows_gets_commands_to_paste(schedule, scheduler, make_vault, monkeypatch):
    monkeypatch.setattr(sys, "executable", r"C:\Program Files\python.exe")
    root = make_vault({}, "R & D").root
    home, flush, nightly, _, settings = schedule("install", root).json["commands"]
    assert home == f"setx GRAPHIFY_HOME {os.environ['GRAPHIFY_HOME']}"
    assert flush.endswith(
        r'/SC MINUTE /MO 10 /TR "\"C:\Program Files\pythonw.exe\" -P -m graphify flush '
        rf'--vault \"{root.parent}{os.sep}R ^& D\""'
    )
    assert "/SC DAILY /ST 03:30" in nightly
    name = nightly.split()[4]
    assert f"Set-ScheduledTask {name} " in settings and "-StartWhenAvailable" in settings
    assert schedule("uninstall", root).json["commands"][1] == f"schtasks /Delete /TN {name} /F"
    assert schedule("status", root).json["commands"][1].startswith(f"schtasks /Query /TN {name}")
    assert (written(), scheduler.calls) == ({}, [])


@windows
@pytest.mark.parametrize("name", ["it's", "%TEMP%", "x" * 250], ids=["quote", "variable", "long"])
def test_what_schtasks_would_garble_is_refused(schedule, make_vault, name):
    assert is_one_line(schedule("install", make_vault({}, name).root), name)


@both
def test_timers_follow_a_vault_that_moved(schedule, root, scheduler):
    schedule("install")
    moved = root.rename(root.with_name("moved"))
    assert "where the vault was before" in schedule("status", moved).err
    assert states(schedule("install", moved)) == ["scheduled", "scheduled"]
    assert len(scheduler.loaded) == 2 and all("moved" in name for name in scheduler.loaded)
