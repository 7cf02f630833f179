"""Whether a Mac's timers can read the vault. The stand-in for launchd runs the trial, under a stand-in for privacy."""

import os
import plistlib
import sys
from pathlib import Path

import pytest

from platforms import not_on_windows
from schedulers import AWKWARD, Scheduler

pytestmark = not_on_windows("cannot run the stand-in for launchctl")


@pytest.fixture(autouse=True)
def launchd(tmp_path, monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    return Scheduler(tmp_path / "bin", monkeypatch)


@pytest.fixture
def root(make_vault):
    return make_vault({"a.md": "A note."}, AWKWARD).root


@pytest.fixture
def schedule(cli, root):
    return lambda action: cli("schedule", action, "--vault", root, "--json")


@pytest.fixture
def faults(cli, root):
    def faults():
        checks = cli("doctor", "--vault", root, "--json").json["checks"]
        return [check for check in checks if (check["name"], check["status"]) == ("timers", "fault")]

    return faults


def test_a_denied_vault_is_reported_with_the_program_to_allow_until_that_is_done(launchd, root, schedule, faults, cli):
    launchd.protect(root)  # in no folder whose name gives it away
    problem = schedule("install").json["problem"]
    assert f"macOS does not let the timers read {root}" in problem
    assert f"Full Disk Access, add {os.path.realpath(sys.executable)} " in problem
    assert "Full Disk Access" in cli("schedule", "status", "--vault", root).err
    (fault,) = faults()
    assert f"{fault['message']}. {fault['mend']}" == problem
    assert len(launchd.loaded) == 2

    launchd.protect()
    assert (schedule("status").json["problem"], faults(), len(launchd.loaded)) == (None, [], 2)


def test_a_vault_in_documents_that_was_granted_is_no_problem(cli):
    (vault := Path.home() / "Documents" / "notes").mkdir(parents=True)
    run = cli("schedule", "install", "--vault", vault)
    assert (run.status, run.err) == (0, "")


def test_our_own_folder_may_be_what_is_denied(launchd, schedule):
    launchd.protect(Path(os.environ["GRAPHIFY_HOME"]))
    assert os.environ["GRAPHIFY_HOME"] in schedule("install").json["problem"]


def test_a_question_that_nobody_answers_is_not_waited_for_long(launchd, schedule, monkeypatch):
    monkeypatch.setattr("graphify.automation.schedule.launchd_access._SLOW", 0)
    monkeypatch.setattr("graphify.automation.schedule.launchd_access._PATIENCE", 0)
    launchd.ask_for_consent()
    assert "waiting for your consent" in schedule("install").json["problem"]
    assert len(launchd.loaded) == 2


def test_the_trial_uses_the_python_that_the_timers_name(schedule, faults, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(sys, "executable", "/gone/python")
        schedule("install")
    assert "launchd could not start Python: exit code 78" in faults()[0]["message"]


def test_a_damaged_agent_is_named(schedule, faults):
    file = Path(schedule("install").json["timers"][0]["files"][0])
    file.write_bytes(file.read_bytes()[:-40])
    assert faults()[0]["message"] == f"{file} is damaged"


def test_without_timers_nothing_is_tried(launchd, schedule, faults):
    assert (schedule("status").json["problem"], faults(), launchd.calls) == (None, [], [])


def test_agents_may_fetch_notes_that_are_only_in_the_cloud(schedule):
    agents = [plistlib.loads(Path(timer["files"][0]).read_bytes()) for timer in schedule("install").json["timers"]]
    assert [agent.get("MaterializeDatalessFiles") for agent in agents] == [True, True]
