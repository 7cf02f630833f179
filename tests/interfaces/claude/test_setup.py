import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest
from setting_up import SETTINGS, commands, git, loaded, move_program, project, put, snapshot  # noqa: F401

from graphify.interfaces.claude.setup import plan, shipped
from graphify.interfaces.claude.setup.hook_entries import TIMEOUTS
from graphify.settings import find_vault
from graphify.support.folders import user_folder
from graphify.support.project_bindings import bindings_file
from platforms import WINDOWS

pytestmark = pytest.mark.usefixtures("project")

SKILL = Path(".claude/skills/graphify/SKILL.md")
THEIR_HOOK = {"type": "command", "command": "graphify hook-check"}
THEIR_SERVER = {"command": "python", "args": ["-m", "graphify.serve"]}
PORTABLE = {"command": "graphify", "args": ["mcp"]}


def everything():
    return snapshot(Path.cwd(), Path.home())


def lose_receipts():
    shutil.rmtree(os.environ["GRAPHIFY_HOME"])


def test_one_command_sets_a_project_up_from_any_of_its_folders(cli, monkeypatch):
    root, vault = Path.cwd(), Path.home() / "graphify-vault"
    (root / "src").mkdir()
    monkeypatch.chdir("src")
    run = cli("setup")
    monkeypatch.chdir(root)
    assert (run.status, run.err) == (0, "")
    assert f"Vault: {vault} (new)" in run.out
    assert find_vault() == vault and (vault / "Home.md").is_file()
    for event in TIMEOUTS:
        assert commands(event) == [[Path(shutil.which("graphify")).as_posix(), "hook", event]]
    settings = loaded(SETTINGS)
    matcher = settings["hooks"]["PreToolUse"][0]["matcher"]
    tools = ["Bash", "PowerShell", "Monitor", "NotebookEdit", "mcp__db__query"]
    assert [tool for tool in (*tools, "BashOutput", "TodoWrite", "Glob") if re.search(matcher, tool)] == tools
    assert settings["enabledMcpjsonServers"] == ["graphify"]
    assert "mcp__graphify__store_memory" in settings["permissions"]["allow"]
    assert "delete" not in str(settings["permissions"])
    assert loaded(".mcp.json") == {"mcpServers": {"graphify": PORTABLE}}
    assert not (Path.home() / ".claude.json").exists()


def test_what_git_sees_has_no_path_of_this_machine(cli, monkeypatch, tmp_path):
    script = move_program(monkeypatch, tmp_path / "bin")
    cli("setup")
    seen = git("ls-files", "--others", "--exclude-standard").splitlines()
    assert sorted(seen) == sorted([".mcp.json", *(f".claude/{name}" for name in shipped.SHIPPED)])
    assert not any(str(tmp_path) in Path(name).read_text(encoding="utf-8") for name in seen)
    personal = Path.home() / ".claude.json"
    assert loaded(personal)["projects"][Path.cwd().as_posix()]["mcpServers"]["graphify"]["command"] == script.as_posix()
    assert WINDOWS or personal.stat().st_mode & 0o777 == 0o600


def test_an_activated_environment_is_not_counted_on(cli, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", str(Path(sysconfig.get_path("scripts")).parent))
    cli("setup")
    assert Path.cwd().as_posix() in loaded(Path.home() / ".claude.json")["projects"]


def test_repeating_changes_nothing_and_mends_a_moved_program(cli, monkeypatch, tmp_path):
    before = everything()
    move_program(monkeypatch, tmp_path / "old")
    cli("setup", "--guardrails")
    once = snapshot(tmp_path)
    assert cli("setup", "--json").json["changes"] == [] and snapshot(tmp_path) == once
    put(SETTINGS, Path(SETTINGS).read_text().replace('"timeout": 15', '"timeout": 40'))
    script = move_program(monkeypatch, tmp_path / "it's $new `here`")
    cli("setup")
    [command] = commands("PreToolUse")
    assert command == [script.as_posix(), "hook", "PreToolUse", "--guardrails"]
    assert loaded(SETTINGS)["hooks"]["SessionStart"][0]["hooks"][0]["timeout"] == 40
    assert script.as_posix() in (Path.home() / ".claude.json").read_text()
    script.unlink()
    cli("setup", "--no-guardrails")
    assert "--guardrails" not in commands("PreToolUse")[0]
    cli("setup", "--uninstall")
    assert everything() == before


def test_without_a_script_python_runs_the_module(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(sysconfig, "get_path", lambda name: str(tmp_path))
    monkeypatch.setattr(sys, "argv", ["-c"])
    before = everything()
    cli("setup")
    assert commands("Stop") == [[Path(sys.executable).as_posix(), "-P", "-m", "graphify", "hook", "Stop"]]
    cli("setup", "--uninstall")
    assert everything() == before


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\ufeff\r\n",
        "{}",
        "{\n}\n\n",
        '{"hooks":{ },"permissions":{"allow":[\n]},"mcpServers":{},"projects":{}}',
        '\ufeff{\r\n\t"z": 1.50,\r\n\t"a": "\\u00e9é",\r\n\t"hooks": {\r\n\t\t"Stop": []\r\n\t}\r\n}',
        '{"hooks": {"Stop": [3, {"hooks": []}, {"hooks": [{"command": "graphify hook Stop | tee \'x"}]}], "New": 1}}',
        '{\n    "permissions": {"allow": ["mcp__graphify__read_note"]},\n    "enabledMcpjsonServers": ["graphify"]\n}',
        '{"hooks": {"Stop": []}, "hooks": {}}',
        '{"mcpServers": {"graphify": {"args": ["mcp"], "command": "/opt/graphify"}, "db": {}}}',
    ],
)
@pytest.mark.parametrize("scope", [[], ["--user"]], ids=["project", "user"])
def test_uninstall_restores_the_very_bytes(cli, monkeypatch, tmp_path, text, scope):
    move_program(monkeypatch, tmp_path / "bin")
    for path in (SETTINGS, ".mcp.json", Path.home() / ".claude.json", Path.home() / ".claude/settings.json"):
        put(path, text).chmod(0o640)
    put(".git/info/exclude", text)
    Path(".claude/skills").mkdir()
    before = everything()
    assert cli("setup", *scope).status == 0
    assert commands("Stop", Path.home() / ".claude/settings.json" if scope else SETTINGS)[-1][1:] == ["hook", "Stop"]
    assert cli("setup", *scope, "--json").json["changes"] == []
    assert cli("setup", *scope, "--uninstall").status == 0
    assert everything() == before
    assert not bindings_file().exists() and not list(user_folder("state").glob("setup-*"))


@pytest.mark.parametrize("damage", ["lost", "lost, then set up again", "garbled"])
def test_uninstall_needs_no_receipt(cli, damage):
    put(SETTINGS, {"hooks": {"PreToolUse": [{"hooks": [THEIR_HOOK]}]}})
    before = everything()
    cli("setup")
    if damage == "garbled":
        next(user_folder("state").glob("setup-*")).write_text('{"version": 1, "before": [7]}')
    else:
        lose_receipts()
    if "again" in damage:
        cli("setup")
    cli("setup", "--uninstall")
    assert everything() == before
    assert (Path.home() / "graphify-vault/Home.md").is_file()


def test_what_was_added_or_edited_since_stays(cli):
    cli("setup")
    settings = loaded(SETTINGS)
    settings["hooks"]["Stop"][0]["hooks"].append(THEIR_HOOK)
    settings["permissions"]["allow"].insert(2, "Bash(ls)")
    put(SETTINGS, settings | {"model": "x"})
    servers = put(".mcp.json", {"mcpServers": {"graphify": PORTABLE | {"env": {"A": "b"}}}}).read_text()
    edited = put(SKILL, SKILL.read_text(encoding="utf-8") + "Answer in Romanian.\n").read_bytes()
    put(".claude/skills/wiki/mine.txt", "mine")
    assert cli("setup", "--json").json["changes"] == []
    assert cli("setup", "--uninstall").err.count("since it was edited") == 2
    left = {"hooks": {"Stop": [{"hooks": [THEIR_HOOK]}]}, "permissions": {"allow": ["Bash(ls)"]}, "model": "x"}
    assert loaded(SETTINGS) == left
    assert (Path(".mcp.json").read_text(), SKILL.read_bytes()) == (servers, edited)
    assert sorted(path.name for path in Path(".claude/skills").rglob("*.*")) == ["SKILL.md", "mine.txt"]


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        (SETTINGS, "{// mine\n}", "is not valid JSON"),
        (SETTINGS, '{"a": NaN}', "is not valid JSON"),
        (SETTINGS, "[" * 100_000, "is not valid JSON"),
        (SETTINGS, "{}".encode("utf-16"), "is not UTF-8"),
        (SETTINGS, "[]", "all of it must be an object"),
        (SETTINGS, '{"hooks": null}', "`hooks` must be an object"),
        (SETTINGS, '{"hooks": {"SessionEnd": {}}}', "`hooks.SessionEnd` must be a list"),
        (SETTINGS, '{"permissions": {"allow": "all"}}', "`permissions.allow` must be a list"),
        (".mcp.json", '{"mcpServers": []}', "`mcpServers` must be an object"),
        ("~/.claude.json", '{"projects": {', "is not valid JSON"),
        (".claude/rules", "a file", "has to be a folder"),
    ],
    ids=range(11),
)
def test_a_bad_file_is_refused_before_anything_changes(cli, path, content, cause):
    put(Path(path).expanduser(), content)
    before = everything()
    run = cli("setup", "--force")
    assert run.status == 1 and cause in run.err and run.err.count("\n") == 1
    assert str(Path(path.lstrip("~"))) in run.err
    assert everything() == before
    assert not bindings_file().exists() and not (Path.home() / "graphify-vault").exists()


def test_a_dry_run_names_the_changes_and_makes_none(cli, tmp_path):
    before = snapshot(tmp_path)
    planned = cli("setup", "--dry-run", "--json").json
    assert snapshot(tmp_path) == before and not Path(planned["vault"]).exists()
    assert cli("setup", "--json").json == planned | {"dry_run": False}
    before = snapshot(tmp_path)
    assert f"removed  {Path(SETTINGS)}" in cli("setup", "--uninstall", "--dry-run").out
    assert snapshot(tmp_path) == before


def test_links_stay_links(cli, tmp_path):
    real = put(tmp_path / "dotfiles/settings.json", '{"model": "x"}')
    (tmp_path / "dotfiles/claude").mkdir()
    Path(".claude").symlink_to(tmp_path / "dotfiles/claude")
    Path(SETTINGS).symlink_to(real)
    Path(".mcp.json").symlink_to(tmp_path / "dotfiles/not yet.json")
    before = snapshot(".", tmp_path / "dotfiles")
    cli("setup")
    assert Path(SETTINGS).is_symlink() and commands("Stop", real)
    cli("setup", "--uninstall")
    assert snapshot(".", tmp_path / "dotfiles") == before


def test_other_tools_files_are_replaced_only_by_force_and_come_back(cli):
    put(SKILL, b"---\nname: graphify\n---\nAnother tool's \xff\r\n")
    put(".claude/skills/save-learnings/skill.md", "Another's")
    put(".claude/commands/wiki.md", "My own")
    put(".mcp.json", {"mcpServers": {"graphify": THEIR_SERVER}})
    before = everything()
    run = cli("setup")
    assert run.status == 0 and run.err.count("--force") == 4
    assert all(everything()[path] == was for path, was in before.items())
    assert not Path(".claude/skills/wiki").exists()
    assert list(loaded(SETTINGS)) == ["hooks"]  # their server is not approved
    assert cli("setup", "--force").err == ""
    assert "graphify build" in SKILL.read_text(encoding="utf-8")
    assert loaded(".mcp.json")["mcpServers"]["graphify"] == PORTABLE
    cli("setup", "--uninstall")
    assert everything() == before


def test_what_force_replaced_outlives_an_edit_of_ours(cli):
    put(SKILL, "Theirs")
    cli("setup", "--force")
    put(SKILL, SKILL.read_text(encoding="utf-8") + "Mine")
    cli("setup", "--uninstall")
    assert SKILL.read_text(encoding="utf-8").endswith("Mine")
    assert SKILL.with_name("SKILL.md.before-graphify").read_text() == "Theirs"


def test_an_older_skill_is_updated_and_other_line_ends_are_no_edit(cli):
    cli("setup")
    current = SKILL.read_bytes()
    put(SKILL, b"\xef\xbb\xbf" + current.replace(b"\n", b"\r\n"))
    assert cli("setup", "--json").json["changes"] == []
    put(SKILL, shipped.marked("---\nname: graphify\n---\nOlder steps\n").replace("\n", "\r\n"))
    assert cli("setup").err == "" and SKILL.read_bytes() == current


def test_what_a_colleague_committed_stays(cli):
    cli("setup")
    cli("remember", "Guard each route", "--type", "pattern")
    Path(SETTINGS).unlink()
    shutil.rmtree(".git/info")
    lose_receipts()
    if WINDOWS:
        shutil.rmtree(Path.home() / ".claude")  # the stand-ins for subfolders, which stay on the colleague's machine
    cloned = everything()
    assert "Nothing to take out" in cli("setup", "--uninstall").out
    cli("setup")
    cli("setup", "--uninstall")
    assert everything() == cloned
    cli("setup", "--uninstall", "--force", "--vault", Path.home() / "graphify-vault")
    assert os.listdir() == [".git"]


def test_generated_files_go_unless_they_hold_more_than_the_vault(cli):
    before = everything()
    cli("setup")
    for text in ("Guard each route", "Paginate long lists", "Validate request bodies"):
        cli("remember", text, "--type", "pattern", "--domain", "backend")
    assert Path(".claude/skills/auto-backend/SKILL.md").is_file()
    assert cli("setup", "--uninstall").err == ""
    assert everything() == before

    cli("setup")
    cli("rules", "--write")
    rule = Path(".claude/rules/claude-learn-backend.md")
    put(rule, rule.read_text(encoding="utf-8") + "Added by hand\n")
    assert "may hold what the vault does not" in cli("setup", "--uninstall").err
    assert {path for path in Path(".claude").rglob("*") if path.is_file()} == {rule, rule.with_name(".gitignore")}


def test_uninstall_works_with_the_vault_gone(cli):
    cli("setup")
    cli("remember", "Guard each route", "--type", "pattern")
    shutil.rmtree(Path.home() / "graphify-vault")
    assert cli("setup", "--uninstall").status == 0
    assert sorted(path.name for path in Path(".claude").rglob("*.*")) == [".gitignore", "claude-learn-global.md"]


def test_for_the_user(cli, monkeypatch, tmp_path):
    monkeypatch.chdir(Path.home())
    assert "--user" in cli("setup").err
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(moved := tmp_path / "my claude"))
    assert cli("setup", "--user", "--vault", tmp_path / "notes").status == 0
    assert commands("Stop", moved / "settings.json") and (moved / shipped.RULE).is_file()
    assert Path(loaded(moved / ".claude.json")["mcpServers"]["graphify"]["command"]) == Path(shutil.which("graphify"))
    assert find_vault(folder=tmp_path / "work") == tmp_path / "notes"
    cli("setup", "--user", "--uninstall")
    assert not moved.exists() and os.listdir() == []


def test_what_worktrees_share_stays_until_the_last_is_uninstalled(cli, monkeypatch, tmp_path):
    move_program(monkeypatch, tmp_path / "bin")
    git("commit", "--allow-empty", "-m", "Start")
    git("worktree", "add", tmp_path / "fix")
    main = Path.cwd()
    cli("setup")
    monkeypatch.chdir(tmp_path / "fix")
    cli("setup")
    monkeypatch.chdir(main)
    cli("setup", "--uninstall")
    assert git("-C", tmp_path / "fix", "check-ignore", SETTINGS).strip() == SETTINGS
    assert list(loaded(Path.home() / ".claude.json")["projects"]) == [main.as_posix()]
    monkeypatch.chdir(tmp_path / "fix")
    cli("setup", "--uninstall")
    assert not (Path.home() / ".claude.json").exists() and not (main / ".git/info").exists()


def test_a_vault_in_use_is_tied_as_it_is(cli, make_vault, monkeypatch, tmp_path):
    vault = make_vault({"Note.md": "Mine"}).root
    monkeypatch.chdir(tmp_path / "work")  # not in git
    cli("setup", "--vault", "../vault")
    assert os.listdir(vault) == ["Note.md"] and find_vault() == vault
    assert "is not a folder" in cli("setup", "--vault", vault / "Note.md").err
    vault.rename(tmp_path / "unplugged")
    run = cli("setup")
    assert run.status == 1 and "the vault is missing" in run.err and not vault.exists()


def test_it_says_when_another_vault_comes_first(cli, monkeypatch, tmp_path):
    Path(".obsidian").mkdir()
    assert cli("setup", "--json").json["vault"] == os.getcwd()
    assert f"{os.getcwd()} is used and not" in cli("setup", "--vault", tmp_path / "notes").err
    monkeypatch.setenv("GRAPHIFY_VAULT", str(tmp_path))
    assert "GRAPHIFY_VAULT" in cli("setup").err


def test_a_file_that_changes_meanwhile_is_not_overwritten(cli, monkeypatch):
    before, save = everything(), plan.Plan.save_receipt
    monkeypatch.setattr(plan.Plan, "save_receipt", lambda self: (save(self), put(".mcp.json", '{"new": 1}')))
    assert "changed just now" in cli("setup").err
    cli("setup", "--uninstall")
    assert loaded(".mcp.json") == {"new": 1}
    os.unlink(".mcp.json")
    assert everything() == before


def test_a_receipt_of_version_1_is_read_and_a_newer_one_refused(cli):
    cli("setup")
    [receipt] = user_folder("state").glob("setup-*")
    put(receipt, {"version": 2})
    assert "newer graphify" in cli("setup", "--uninstall").err
    put(receipt, {"version": 1, "before": [{"at": [os.path.abspath(".mcp.json"), "mcpServers"], "text": "{ }"}]})
    cli("setup", "--uninstall")
    assert '"mcpServers": { }' in Path(".mcp.json").read_text()
