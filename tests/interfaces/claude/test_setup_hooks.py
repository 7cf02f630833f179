"""The hooks that earlier releases installed, and those that stand in for a project's in its subfolders."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from setting_up import SETTINGS, commands, git, loaded, project, put, snapshot  # noqa: F401

from graphify.interfaces.claude.setup.hook_entries import TIMEOUTS, TOOLS
from graphify.support.project_hooks import missed_options
from graphify.support.projects import find_checkout

pytestmark = pytest.mark.usefixtures("project")

EARLIER_TOOLS = "^(Bash|Read|Write|Edit|MultiEdit|NotebookEdit|WebFetch|mcp__.*)$"
THEIR_HOOK = {"type": "command", "command": "lint"}


def as_an_earlier_release():
    settings = loaded(SETTINGS)
    for [group] in settings["hooks"].values():
        [hook] = group["hooks"]
        hook["command"] = f"'{hook['command']}' {' '.join(hook.pop('args'))} || true"
        group.update({"matcher": EARLIER_TOOLS} if "matcher" in group else {})
    put(SETTINGS, settings)
    return settings


def warnings(cli):
    return [check["message"] for check in cli("doctor", "--json").json["checks"] if check["status"] != "ok"]


def user_settings():
    return Path.home() / ".claude/settings.json"


def plain_folder(tmp_path, monkeypatch, name="plain"):
    (root := tmp_path / name).joinpath("src").mkdir(parents=True)
    monkeypatch.chdir(root)
    return root


def test_an_earlier_releases_hooks_are_found_replaced_and_removed(cli):
    before = snapshot(".")
    cli("setup", "--guardrails")
    current = loaded(SETTINGS)
    as_an_earlier_release()
    [warning] = warnings(cli)
    assert "an earlier release's hooks, which miss PowerShell and Monitor" in warning
    cli("setup")
    assert loaded(SETTINGS) == current and warnings(cli) == []
    as_an_earlier_release()
    cli("setup", "--uninstall")
    assert snapshot(".") == before


def test_an_upgrade_changes_no_matcher_of_the_users(cli):
    cli("setup")
    settings = as_an_earlier_release()
    settings["hooks"]["PreToolUse"][0]["hooks"].append(THEIR_HOOK)
    settings["hooks"]["PostToolUse"][0]["matcher"] = "Bash|Monitor"
    put(SETTINGS, settings)
    cli("setup")
    theirs, ours = loaded(SETTINGS)["hooks"]["PreToolUse"]
    assert theirs == {"matcher": EARLIER_TOOLS, "hooks": [THEIR_HOOK]} and ours["matcher"] == TOOLS
    assert loaded(SETTINGS)["hooks"]["PostToolUse"][0]["matcher"] == "Bash|Monitor"
    [warning] = warnings(cli)
    assert warning.endswith("match Bash, but not PowerShell")


def test_stand_ins_stay_while_a_project_needs_them(cli, monkeypatch, tmp_path):
    put(user_settings(), '{"model":"x"}')
    first, second = (plain_folder(tmp_path, monkeypatch, name) for name in ("first", "second"))
    for folder in (first, second):
        monkeypatch.chdir(folder)
        cli("setup")
    assert all(commands(event, user_settings())[0][-2:] == [event, "--if-missed"] for event in TIMEOUTS)
    assert warnings(cli) == []
    cli("setup", "--user")
    assert [command[-1] for command in commands("Stop", user_settings())] == ["Stop"]
    cli("setup", "--user", "--uninstall")
    cli("setup", "--uninstall")
    assert [command[-1] for command in commands("Stop", user_settings())] == ["--if-missed"]
    assert "not set up" in cli("doctor").out
    monkeypatch.chdir(first)
    cli("setup", "--uninstall")
    assert user_settings().read_text() == '{"model":"x"}'


@pytest.mark.parametrize("before", ["{ }", '{"hooks": {"Stop": [ ]}}'])
@pytest.mark.parametrize("options", [[], ["--user"]])
def test_whichever_setup_goes_last_restores_the_users_settings(cli, monkeypatch, tmp_path, before, options):
    put(user_settings(), before)
    first, second = (plain_folder(tmp_path, monkeypatch, name) for name in ("first", "second"))
    for action in ([], ["--uninstall"]):
        monkeypatch.chdir(first)
        cli("setup", *action)
        monkeypatch.chdir(second)
        cli("setup", *options, *action)
    assert user_settings().read_text() == before


def test_doctor_misses_them(cli, monkeypatch, tmp_path):
    plain_folder(tmp_path, monkeypatch)
    cli("setup")
    user_settings().unlink()
    assert warnings(cli) == ["the hooks do not run when Claude Code starts in a subfolder"]


def test_a_stand_in_runs_only_where_the_projects_hook_is_missed(cli, monkeypatch, tmp_path):
    root = plain_folder(tmp_path, monkeypatch)
    cli("setup", "--guardrails")
    (root / "other/.git").mkdir(parents=True)
    put(root / "src" / SETTINGS, {"permissions": {"allow": ["mcp__graphify__read_note"]}})  # as the client leaves it
    [command] = commands("PreToolUse", user_settings())
    event = json.dumps({"tool_name": "Write", "tool_input": {"file_path": ".env"}})

    def answer(folder):
        environment = os.environ | {"CLAUDE_PROJECT_DIR": str(folder)}
        return subprocess.run(command, input=event, env=environment, text=True, capture_output=True, check=True).stdout

    assert '"deny"' in answer(root / "src")
    assert [answer(folder) for folder in (root, root / "other", tmp_path)] == ["", "", ""]
    assert find_checkout(root / "src", Path(os.devnull)).root == root


def test_in_a_repository_they_are_needed_only_where_the_client_looks_no_higher(cli, monkeypatch, tmp_path):
    git("commit", "--allow-empty", "-m", "Start")
    git("worktree", "add", tmp_path / "fix")
    cli("setup", "--guardrails")
    folders = [os.path.abspath("src"), str(tmp_path / "fix"), str(tmp_path / "fix/src")]
    if hasattr(os, "geteuid"):
        assert not user_settings().exists()
        assert [missed_options(folder, "PreToolUse") for folder in folders] == [None] * 3
        monkeypatch.delattr(os, "geteuid")  # as on Windows
    assert [missed_options(folder, "PreToolUse") for folder in folders] == [["--guardrails"]] * 3
    assert [missed_options(folder, "Stop") for folder in (os.getcwd(), folders[0])] == [None, []]


def test_a_client_that_drops_the_arguments_is_told_and_not_blocked():
    environment = os.environ | {"CLAUDE_PROJECT_DIR": "."}
    event = b'{"hook_event_name": "UserPromptSubmit"}'
    done = subprocess.run([sys.executable, "-m", "graphify"], input=event, env=environment, capture_output=True)
    assert (done.returncode, done.stdout) == (1, b"") and b"claude update" in done.stderr
