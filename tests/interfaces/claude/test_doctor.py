import re
import shutil
from pathlib import Path

import pytest
from setting_up import SETTINGS, loaded, move_program, project, put, snapshot  # noqa: F401

from graphify.interfaces.claude.setup.shipped import RULE, marked
from graphify.support.hook_log import log, log_file
from platforms import WINDOWS

pytestmark = pytest.mark.usefixtures("project")


def said(cli, status="fault"):
    run = cli("doctor", "--json")
    assert run.status == (not run.json["ok"]) == any(check["status"] == "fault" for check in run.json["checks"])
    return [check for check in run.json["checks"] if check["status"] == status]


def home(path):
    return Path.home() / path


def test_a_sound_setup_passes_and_is_not_touched(cli, tmp_path):
    run = cli("doctor")
    assert run.status == 1 and "not set up" in run.out and "Run `graphify setup`." in run.out
    cli("setup", "--guardrails")
    before = snapshot(tmp_path)
    run = cli("doctor")
    assert run.status == 0 and "guardrails on" in run.out and run.out.endswith("No faults.\n")
    assert [check["name"] for check in said(cli, "ok")] == ["vault", "hooks", "mcp", "skills"]
    assert snapshot(tmp_path) == before


DAMAGE = {
    "has no hook for SessionStart": lambda: Path(SETTINGS).unlink(),
    "no server": lambda: Path(".mcp.json").unlink(),
    "is not ours": lambda: put(".mcp.json", {"mcpServers": {"graphify": {"url": "http://localhost"}}}),
    "is missing": lambda: shutil.rmtree(".claude/skills/wiki"),
    "is outdated": lambda: put(f".claude/{RULE}", marked("Older\n")),
    "graphify-vault is missing": lambda: shutil.rmtree(home("graphify-vault")),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_the_command_that_it_names_mends_the_fault(cli, message):
    cli("setup")
    DAMAGE[message]()
    [fault] = said(cli)
    assert message in fault["message"]
    command = re.search("`graphify (.*?)`", fault["mend"])[1]
    assert cli(*command.replace("DIR", "~/notes").split()).status == 0
    assert said(cli) == []


@pytest.mark.parametrize(
    ("path", "content", "message"),
    [
        ("~/.claude/settings.json", {"disableAllHooks": True}, "turns all hooks off"),
        (".claude/settings.json", {"disabledMcpjsonServers": ["graphify"]}, "turns the server off"),
        (".claude/settings.json", "{// mine\n}", "is not valid JSON"),
        ("~/.claude.json", "[]", "must be an object"),
        ("~/.claude/skills/graphify/SKILL.md", "Another tool's", "in place of the project's"),
        ("~/graphify-vault/.graphify/config.toml", "oops", "is not valid TOML"),
    ],
)
def test_a_fault_names_its_file(cli, path, content, message):
    cli("setup")
    file = put(Path(path).expanduser().absolute(), content)
    [fault] = said(cli)
    assert message in fault["message"] and str(file) in fault["message"] and fault["mend"]


def test_the_nearest_word_on_hooks_counts(cli):
    cli("setup")
    put(home(".claude/settings.json"), {"disableAllHooks": True})
    put(SETTINGS, loaded(SETTINGS) | {"disableAllHooks": False})
    assert said(cli) == []


def test_a_program_that_moved(cli, monkeypatch, tmp_path):
    old = move_program(monkeypatch, tmp_path / "old")
    cli("setup")
    move_program(monkeypatch, tmp_path / "new")
    names = ["hooks", "hooks", "mcp"] if WINDOWS else ["hooks", "mcp"]  # there the user has hooks too, for subfolders
    assert [check["name"] for check in said(cli, "warning")] == names
    old.unlink()
    assert [check["name"] for check in said(cli) if "is gone" in check["message"]] == names
    cli("setup")
    assert said(cli) == said(cli, "warning") == []


def test_two_setups_are_a_fault_if_hooks_run_twice(cli, monkeypatch, tmp_path):
    cli("setup", "--user")
    assert said(cli) == said(cli, "warning") == []
    cli("setup")
    assert said(cli) == [] and "hooks are in" in said(cli, "warning")[0]["message"]
    move_program(monkeypatch, tmp_path / "new")
    cli("setup")
    assert "run twice" in said(cli)[0]["message"]


def test_warnings_do_not_fail(cli):
    cli("setup")
    Path(".git/info/exclude").unlink()
    Path(".obsidian").mkdir()
    rule = Path(".claude", RULE)
    put(rule, rule.read_text(encoding="utf-8") + "Mine")
    assert [check["name"] for check in said(cli, "warning")] == ["vault", "skills", "git"]
    assert cli("doctor").status == 0


def test_it_shows_the_recent_errors_of_hooks(cli):
    cli("setup")
    put(log_file(), b"2001-01-01T00:00:00\tStop\tlong ago\n\xff garbled\n")
    assert cli("doctor", "--json").json["hook_errors"] == []
    for number in range(7):
        log("Stop", f"trouble {number} \x1b[2J")
    run = cli("doctor")
    assert run.status == 0 and re.findall(r"trouble (\d)", run.out) == list("23456") and "\x1b" not in run.out
