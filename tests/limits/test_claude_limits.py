"""The hooks, the guardrails, MCP, standard input and the client's settings, at and past their limits."""

import json
import time
from contextlib import closing
from pathlib import Path

import pytest

from capping import start_capped
from graphify.support.buffer import open_buffer
from graphify.support.hook_log import recent_errors
from interfaces.claude.test_mcp_stdio import HELLO


@pytest.fixture(autouse=True)
def vault(make_vault, monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    monkeypatch.setenv("GRAPHIFY_VAULT", str(root := make_vault({}).root))
    return root


@pytest.fixture
def hook(capped):
    return lambda event, **fields: capped("hook", event, "--guardrails", given=json.dumps(fields).encode())


def line(content):
    return json.dumps({"type": "assistant", "message": {"content": content}}) + "\n"


def notes_once_written(vault, pattern):
    for _ in range(600):  # the worker is a process of its own
        if notes := list(vault.glob(pattern)):
            return [note.read_text("utf-8") for note in notes]
        time.sleep(0.1)
    return []


@pytest.mark.parametrize(
    ("given", "logged"),
    [(b" " * (65 << 20), "is over 64 MB"), (b"[" * 100_000, "is not JSON")],
    ids=["size", "nesting"],
)
def test_an_event(capped, given, logged):
    assert capped("hook", "PostToolUse", given=given) == (0, "", "")
    assert logged in recent_errors()[-1].message


@pytest.mark.parametrize(
    "command",
    [
        "x" * 200_001,
        "ls;" * 5001,
        "$(" * 21,
        "docker exec " + "sh " * 60_000,
        f"A={'x' * 1000}; eval {'$A' * 20_000}",
    ],
    ids=["characters", "commands", "nesting", "read again", "variables"],
)
def test_a_command_that_cannot_be_checked_is_denied(hook, command):
    assert "Split it up" in hook("PreToolUse", tool_name="Bash", tool_input={"command": command}).out


@pytest.mark.integration
def test_a_hook_whose_event_never_ends_gives_up():
    with start_capped("hook", "PreToolUse") as before_tool, start_capped("hook", "SessionStart") as start:
        assert [(one.wait(60), one.stdout.read()) for one in (before_tool, start)] == [(0, "")] * 2
    assert {one.message for one in recent_errors()} == {"gave up after 4 seconds", "gave up after 9 seconds"}


@pytest.mark.parametrize(("budget", "most"), [(300, 1200), (1_000_000, 9500)])
def test_injected_text(hook, make_vault, budget, most):
    rule = "---\ntype: preference\nproject: global\n---\nAlways sort list {} before it is shown to anyone."
    notes = {f"40-MEMORY/preference/Rule {at}.md": rule.format(at) for at in range(400)}
    make_vault(notes | {".graphify/config.toml": f"injection_budget = {budget}"}).graph()
    assert most / 2 < len(hook("SessionStart").json["hookSpecificOutput"]["additionalContext"]) <= most


def test_an_observation(hook, vault):
    output = {"stdout": f"First.\n{'and so on ' * 1_000_000}\nLast."}
    hook("PostToolUse", tool_name="Bash", tool_input={"command": "make"}, tool_response=output)
    with closing(open_buffer(vault)) as buffer:
        [(text,)] = buffer.execute("SELECT subject || detail FROM observations")
    assert (len(text), text[:10], text[-5:]) == (2000, "makeFirst.", "Last.")


def test_tasks_from_a_turn(hook, capped, vault, make_vault):
    make_vault({".graphify/config.toml": "extract_tasks = true"})
    things = ["very " * 60 + "long thing", *(f"{name} page" for name in ["login", "cart", "search", "admin", "help"])]
    things += [f"{name} job" for name in ["backup", "billing", "export", "cleanup"]]
    (transcript := Path("transcript.jsonl")).write_text(
        line("Next steps:\n" + "".join(f"- Fix the {thing}\n" for thing in things))
    )
    hook("Stop", transcript_path=str(transcript))
    assert notes_once_written(vault, "00-INBOX/*asks.md")
    assert capped("remember", "Use tabs.").status == 0  # it waits its turn, so the worker has written them all
    [note] = notes_once_written(vault, "00-INBOX/*asks.md")
    assert [thing for thing in things if thing[:20] in note] == things[1:9]


def test_only_the_last_entries_of_a_transcript_are_read_and_long_items_are_cut(hook, vault):
    def edit(file):
        return line([{"type": "tool_use", "id": file, "name": "Edit", "input": {"file_path": file}}])

    end = line(f"Next steps:\n- Fix the {'very ' * 100}long thing")
    (transcript := Path("transcript.jsonl")).write_text(edit("old.py") + edit("new.py") + line("On it.") * 398 + end)
    hook("SessionEnd", transcript_path=str(transcript))
    [note] = notes_once_written(vault, "20-JOURNAL/*/checkpoint.md")
    assert "new.py" in note and "old.py" not in note
    [item] = [one[one.index("Fix the") :] for one in note.split("\n") if "Fix the" in one]
    assert len(item) <= 300 and item.endswith("…")


def test_a_prompt(hook):
    names = ("imports", "keys", "routes", "columns", "tags", "labels", "options", "fields", "exports")
    rules = [f"Always sort the {name}." for name in names]
    assert hook("UserPromptSubmit", prompt=rules[0] + " x" * 2000).out == ""
    assert "systemMessage" not in hook("UserPromptSubmit", prompt="Always sort the " + "imports and " * 105).json
    assert hook("UserPromptSubmit", prompt=" ".join(rules)).json["systemMessage"].endswith(" / ".join(rules[:8]))


def test_only_the_end_of_a_transcript_and_the_start_of_a_message_are_read(hook, vault):
    reply = "Next steps:\n" + "".join(f"- Fix bug {number}\n" for number in range(9))
    transcript = Path("transcript.jsonl")
    transcript.write_text(line("x" * (17 << 20)) + line(reply + "\n" * 20_000 + "I am blocked on a key."))
    hook("SessionEnd", transcript_path=str(transcript))
    [note] = notes_once_written(vault, "20-JOURNAL/*/checkpoint.md")
    assert "Fix bug 7" in note and "Fix bug 8" not in note and "a key" not in note


def test_arguments_of_mcp_tools(vault):
    checkpoint = {"completed": "a" * 100_001, "remaining": "The rest.", "blockers": "None."}
    with start_capped("mcp") as server:

        def send(method, **message):
            print(json.dumps({"jsonrpc": "2.0", "method": method, **message}), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"] if "id" in message else None

        def fault(tool, arguments):
            result = send("tools/call", id=tool, params={"name": tool, "arguments": arguments})
            return result["isError"] and result["content"][0]["text"]

        send("initialize", id="hello", params=HELLO)
        send("notifications/initialized")
        assert "at most 1000 characters" in fault("explain_note", {"note": "a" * 1001})
        assert "the limit is 100,000" in fault("save_checkpoint", checkpoint)
    assert (server.returncode, list(vault.rglob("*.md"))) == (0, [])


def test_standard_input(capped):
    assert "standard input: is over 16 MB" in capped("remember", "-", given=b"x" * (17 << 20)).err


@pytest.mark.parametrize(("file", "options"), [("~/.claude/settings.json", ["--user"]), (".mcp.json", [])])
def test_a_settings_file_that_is_nested_too_deeply(capped, file, options):
    (settings := Path(file).expanduser()).parent.mkdir(exist_ok=True)
    settings.write_text(text := '{"a": ' + "[" * 100_000 + "]" * 100_000 + "}")
    assert f"{settings.name}: is not valid JSON" in capped("setup", *options).err
    assert settings.read_text() == text


@pytest.mark.parametrize(
    ("before", "after", "is_heard"),
    [(1980, 50_000, True), (2000, 50_000, False), (50_000, 1980, True), (50_000, 2000, False)],
)
def test_where_off_the_record_is_looked_for(hook, vault, before, after, is_heard):
    session = {"session_id": "one", "cwd": str(Path.cwd())}
    prompt = f"{'a' * before}. Off the record. {'a' * after}"
    assert hook("UserPromptSubmit", prompt=prompt, **session).status == 0
    hook("PostToolUse", tool_name="Bash", tool_input={"command": "pytest"}, **session)
    with closing(open_buffer(vault)) as buffer:
        assert buffer.execute("SELECT subject FROM observations").fetchall() == ([] if is_heard else [("pytest",)])
