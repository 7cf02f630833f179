"""The real Claude Code, with a scripted model. Whatever of graphify runs unasked is what `setup` allowed."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from functools import partial
from pathlib import Path

import pytest

from graphify.interfaces.claude.setup.shipped import SKILLS, shipped_text
from integration.client.conversation import NOTED
from integration.client.launch import converse

pytestmark = pytest.mark.integration

PWSH = shutil.which("pwsh")


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    monkeypatch.setenv("PATH", os.defpath)
    (root := tmp_path / "my shop").joinpath("src/api").mkdir(parents=True)
    (root / "src/api/orders.py").write_text("orders = []\n")
    subprocess.run(["git", "init", "-q", root], check=True)
    monkeypatch.chdir(root)
    return root


@pytest.fixture
def talk(tmp_path, project):
    return partial(converse, tmp_path, project)


def notes_with(words):
    return [note for note in (Path.home() / "graphify-vault").rglob("*.md") if words in note.read_text("utf-8")]


def files_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*") if path.name != "index"}


def bash(command):
    return ["Bash", {"command": command}]


def example_in(skill, start):
    blocks = re.findall(r"```sh\n(.*?)\n *```", shipped_text(f"skills/{skill}/SKILL.md"), re.DOTALL)
    return next(re.sub("(?m)^   ", "", block) for block in blocks if start in block)


def assert_healthy(cli):
    report = cli("doctor", "--json").json
    assert report["ok"] and report["hook_errors"] == [], report


def test_a_correction_reaches_the_next_conversation_and_uninstall_leaves_nothing(cli, project, talk):
    before = files_in(project)
    cli("setup")
    marker = "<!-- learning\ntopic: auth-refresh\nkind: decision\nbody: Tokens last a week, for Mondays.\n-->"
    [first] = talk(["No, always use pnpm instead of npm in this repo.", f"Understood.\n\n{marker}"])
    assert "topic: auth-refresh" in first.sent()  # the rule's template, which is stripped outside a fence
    assert set(SKILLS) <= set(first.start["skills"])

    second, saving = talk(
        ["Add a health check."], ["/save-learnings --from-markers", bash("graphify learnings save"), "Saved."]
    )
    assert "use pnpm instead of npm" in second.sent(0) and "1 unprocessed learning marker" in second.sent(0)
    assert [note.parent.name for note in notes_with("pnpm instead") if "40-MEMORY" in note.parts] == ["correction"]
    assert "Saved 1 new learning" in saving.results[0][1]
    assert "auth-refresh.md" in [note.name for note in notes_with("for Mondays")]
    assert_healthy(cli)

    cli("remember", "Paginate every list", "--type", "pattern")
    assert cli("setup", "--uninstall").err == ""
    assert files_in(project) == before
    assert "graphify" not in (Path.home() / ".claude.json").read_text()
    [last] = talk(["Add a health check."])
    assert "pnpm instead" not in last.sent() and "graphify" not in last.sent()
    assert last.start["mcp_servers"] == [] and notes_with("pnpm instead")


def test_the_agent_rewords_one_memory_and_supersedes_another(cli, talk):
    cli("setup")
    old = cli("remember", "Releases go out from the laptop", "--type", "devops", "--json").json["id"]
    reworded = "In the API sort the imports with isort"
    revise = "mcp__graphify__revise_memory"
    rewording, superseding = talk(
        ["Always sort the imports.", [revise, {"id": NOTED, "content": reworded}], "Done."],
        ["From now on, only CI publishes releases.", [revise, {"id": NOTED, "supersedes": [old]}], "Done."],
    )
    assert "It misses others" in rewording.sent(0)  # the server's instructions
    assert re.search(r"- m\w{10}: Always sort the imports", rewording.sent(0))
    assert re.search(rf"{old} \([\d-]{{10}}\): Releases go out from the laptop", superseding.sent(0))
    offered = {tool["name"] for tool in superseding.requests[0]["tools"] if not tool.get("defer_loading")}
    assert {revise, "mcp__graphify__store_memory"} <= offered
    assert [failed for turn in (rewording, superseding) for failed, _ in turn.results] == [False, False]

    assert_healthy(cli)  # it also does the jobs that are left, such as the scans
    rules = cli("rules").out
    assert reworded in rules and "only CI publishes" in rules
    assert "Always sort" not in rules and "laptop" not in rules
    assert [note.stem for note in notes_with("Always sort the imports") if "40-MEMORY" in note.parts] == [reworded]


def test_a_forbidden_call_is_stopped_and_the_rule_reaches_the_model(cli, project, talk):
    cli("setup")
    rule = cli("remember", "The vendor/ dir is a git subtree. Never edit it.", "--json").json["id"]
    forbidden = ["Write", {"file_path": str(project / "vendor/a.txt"), "content": "a"}]
    other = ["Write", {"file_path": str(project / "a.txt"), "content": "a"}]
    [turn] = talk(["Go on.", forbidden, forbidden, forbidden, other, "Done."], flags=["--allowedTools", "Write"])
    assert [failed for failed, _ in turn.results] == [True, True, True, False]  # nobody is there to say yes
    assert f"Never edit it. ({rule}, " in turn.results[0][1] and "stopped this call" in turn.sent()
    assert not (project / "vendor").exists() and (project / "a.txt").is_file()
    assert_healthy(cli)


def test_the_skills_run_their_commands_unasked(cli, project, talk, example_vault):
    shutil.copytree(example_vault.root, project / "team notes")
    cli("setup")
    report = ["Read", {"file_path": str(project / "graphify-out/GRAPH_REPORT.md")}]
    unasked, build, *others = talk(
        ["Build it.", bash("graphify build"), "I may not."],
        ["/graphify team notes", bash("graphify build 'team notes'"), report, "Built."],
        ["/save-learnings", bash(example_in("save-learnings", "--stdin")), "Saved."],
        ["/wiki ingest", bash(example_in("wiki", "graphify wiki")), "Written."],
        ["/graphify query how long?", bash("graphify recall --budget 2000 -- 'refresh tokens'"), "A week."],
        ["/learn-analyze", bash(example_in("learn-analyze", "graphify remember")), "Stored."],
        ["/learn-cleanup", bash("graphify cleanup"), "Nothing to do."],
    )
    assert unasked.results[0][0]
    assert "Arguments: team notes" in build.sent(0) and "Surprising links" in build.sent()
    assert (project / "graphify-out/graph.html").is_file()
    expected = ["Saved 1 new learning", "auth-refresh.md", "last a week", "A stale lock", "1 to keep"]
    for turn, words in zip(others, expected, strict=True):
        [(failed, text)] = turn.results
        assert not failed and words in text, text
    assert_healthy(cli)


def test_graphify_means_the_repository_and_generated_skills_leave_room(cli, project, talk):
    (project / "src/api/pay.py").write_text("def charge_card(): ...\n\ndef pay_order():\n    charge_card()\n")
    cli("setup")
    cli("remember", "Never retry charge_card, since the bank books it twice")
    vault = Path.home() / "graphify-vault"
    (vault / "40-MEMORY/pattern").mkdir(exist_ok=True)
    for number in range(180):
        note = f"---\nproject: my-shop\ntags: [topic-{number % 60}]\n---\nLesson {number}.\n"
        (vault / f"40-MEMORY/pattern/Lesson {number}.md").write_text(note)
    cli("skills", "generate")
    (own := project / ".claude/skills/zip-release").mkdir()
    (own / "SKILL.md").write_text("---\nname: zip-release\ndescription: Packs a release for the depot.\n---\nPack.\n")

    turns = talk(
        ["/graphify", bash("graphify build"), "Built."],
        ["/graphify query paying", bash("graphify recall --this-project --budget 2000 -- 'pay_order'"), "Here."],
        ["/graphify path pay_order charge_card", bash("graphify path 'pay_order' 'charge_card'"), "It calls it."],
        ["/graphify explain charge_card", bash("graphify explain 'charge_card'"), "It charges."],
    )
    expected = ["This is my shop with its memories", "src/api/pay.py", "calls", "books it twice"]
    for turn, words in zip(turns, expected, strict=True):
        [(failed, text)] = turn.results
        assert not failed and words in text, text
    sent = turns[0].sent(0)
    assert "zip-release: Packs a release for the depot." in sent
    assert 5 < sent.count("- auto-topic-") == sent.count("Use when a task involves topic") < 15


def test_mcp_stores_a_domain_rule_loads_and_a_guardrail_denies(cli, project, tmp_path):
    cli("setup", "--guardrails")
    cli("remember", "Paginate every list with a cursor", "--type", "pattern", "--domain", "backend")
    memory = {"content": "Deploy only from the release branch", "metadata": {"type": "devops"}}
    storing, reading, writing = converse(
        tmp_path,
        project / "src",  # the client finds all of it from a folder further down
        ["Go on.", ["mcp__graphify__store_memory", memory], ["mcp__graphify__delete_memory", {"id": "x"}], "Done."],
        ["Go on.", ["Read", {"file_path": str(project / "src/api/orders.py")}], "Read."],
        ["Go on.", *(["Write", {"file_path": str(project / name), "content": "A=1"}] for name in (".env", "a.txt"))],
        flags=["--allowedTools", "Write"],
    )
    stored, deleted = storing.results
    assert not stored[0] and "activeRule" in stored[1] and notes_with("only from the release branch")
    assert deleted[0] and "permission" in deleted[1]
    assert "Claude Learn Memory: backend" not in reading.sent(0) and "Claude Learn Memory: backend" in reading.sent()
    assert [failed for failed, _ in writing.results] == [True, False]
    assert not (project / ".env").exists() and (project / "a.txt").is_file()
    assert_healthy(cli)


@pytest.mark.parametrize("scope", ["user", "worktree", "on the path"])
def test_the_other_ways_to_be_set_up(cli, project, tmp_path, monkeypatch, scope):
    variables = {"CLAUDE_CONFIG_DIR": str(tmp_path / "my claude")}
    if scope == "worktree":
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *identity, "commit", "-q", "--allow-empty", "-m", "Start"], check=True)
        subprocess.run(["git", "worktree", "add", "-q", project := tmp_path / "fix"], check=True)
        monkeypatch.chdir(project)
    if scope == "on the path":
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin/graphify").symlink_to(Path(sysconfig.get_path("scripts"), "graphify"))
        variables = {"PATH": f"{tmp_path / 'bin'}:{os.defpath}"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    cli("setup", *["--user"] * (scope == "user"))
    cli("remember", "Never commit lock files", "--type", "correction")
    assert not (Path.home() / ".claude.json").exists()
    search = ["mcp__graphify__search_memory", {"query": "lock files"}]
    [turn] = converse(tmp_path, project, ["Go on.", search, "Done."], **variables)
    assert "Never commit lock files" in turn.sent(0) and "topic: auth-refresh" in turn.sent(0)
    assert "Never commit lock files" in turn.results[0][1] and set(SKILLS) <= set(turn.start["skills"])
    assert_healthy(cli)


def test_a_prompt_brings_the_memory_that_bears_on_it(cli, talk):
    cli("setup")
    (Path.home() / "graphify-vault/.graphify/config.toml").write_text("injection_budget = 1")  # an empty briefing
    memory = cli("remember", "An index on the orders table blocks writes", "--type", "gotcha", "--json").json["id"]
    unrelated, related = talk(["Explain decorators.", "Done."], ["Add an index on the orders table.", "Done."])
    assert memory not in unrelated.sent()
    assert re.search(rf"- {memory} \([\d-]{{10}}\): An index on the orders table blocks writes", related.sent(0))
    assert_healthy(cli)


def test_hooks_of_an_earlier_release_work_and_a_missing_or_broken_graphify_blocks_nobody(cli, project, talk, tmp_path):
    cli("setup")
    cli("remember", "Never commit lock files", "--type", "correction")
    file = project / ".claude/settings.local.json"
    settings = json.loads(file.read_text())
    (broken := tmp_path / "graphify").write_text(f"#!{sys.executable} -S\nfrom graphify.__main__ import main\n")
    broken.chmod(0o755)
    for event, [group] in settings["hooks"].items():
        [hook] = group["hooks"]
        group["hooks"] = [hook | {"command": str(program)} for program in (broken, tmp_path / "gone/graphify")]
        if event == "SessionStart":
            group["hooks"].append({"type": "command", "command": f"{hook['command']} hook {event} || true"})
    file.write_text(json.dumps(settings))
    [turn] = talk(["Go on.", bash("echo it ran"), "Done."], flags=["--include-hook-events"])
    assert turn.results == [(False, "it ran")] and len(turn.requests) == 2
    assert "Never commit lock files" in turn.sent(0) and "Traceback" not in turn.sent()
    assert {event["exit_code"] for event in turn.events if event.get("subtype") == "hook_response"} == {0, 1}


@pytest.mark.parametrize("start", ["src/api", "."])
def test_outside_git_the_hooks_run_once_from_any_folder(cli, project, tmp_path, start):
    """There, as on Windows, the client looks for a project's hooks only where it starts."""
    shutil.rmtree(project / ".git")
    cli("setup", "--guardrails")
    cli("remember", "Never commit lock files", "--type", "correction")
    write = ["Write", {"file_path": str(project / start / ".env"), "content": "A=1"}]
    flags = ["--allowedTools", "Write", "--include-hook-events"]
    [turn] = converse(tmp_path, project / start, ["Always sort the imports.", write, "Done."], flags=flags)
    assert "Never commit lock files" in turn.sent(0) and "graphify's guardrails" in turn.results[0][1]
    answered = [
        event["hook_event"] for event in turn.events if event.get("subtype") == "hook_response" and event["output"]
    ]
    assert answered == ["SessionStart", "UserPromptSubmit", "PreToolUse"]
    assert [server["name"] for server in turn.start["mcp_servers"]] == ["graphify"]
    assert_healthy(cli)
    assert "Always sort the imports" in cli("rules").out


def test_powershell_is_guarded_and_runs_the_skills_unasked(cli, project, tmp_path):
    assert PWSH, "this needs PowerShell 7"
    cli("setup", "--guardrails")
    cli("remember", "Never edit vendor/")
    (project / "vendor").mkdir()
    text = 'It\'s "$HOME" and $(1 + 1), `n ‘așa’; & 中文'

    def powershell(command):
        return ["PowerShell", {"command": command}]

    def example(skill):
        [block] = re.findall(r"```powershell\n(.*?)\n```", shipped_text(f"skills/{skill}/SKILL.md"), re.DOTALL)
        return powershell(block.replace("Every route", f"{text} Every route"))

    guarded, *skills = converse(
        tmp_path,
        project,
        ["Go on.", powershell("Set-Content .env 'A=1'"), powershell(r"'a' | Out-File vendor\a.txt"), "I may not."],
        *([f"/{skill}", example(skill), "Done."] for skill in ("save-learnings", "wiki", "learn-analyze")),
        ["/graphify query", powershell("graphify recall --this-project --budget 2000 -- 'it''s the route'"), "Here."],
        PATH=os.pathsep.join([sysconfig.get_path("scripts"), os.path.dirname(PWSH), os.defpath]),
        CLAUDE_CODE_USE_POWERSHELL_TOOL="1",
        POWERSHELL_TELEMETRY_OPTOUT="1",
    )
    assert "graphify's guardrails" in guarded.results[0][1] and "Never edit vendor/" in guarded.results[1][1]
    for turn, words in zip(skills, ["Saved 1 new learning", "auth-refresh.md", "Guard routes", text], strict=True):
        [(failed, result)] = turn.results
        assert not failed and words in result, result
    assert_healthy(cli)
