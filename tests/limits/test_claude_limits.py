"""The hooks, the guardrails, standard input and the client's settings, at and past their limits."""

import json
import time
from pathlib import Path

import pytest

from graphify.hook_log import recent_errors


@pytest.fixture(autouse=True)
def vault(make_vault, monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    monkeypatch.setenv("GRAPHIFY_VAULT", str(root := make_vault({}).root))
    return root


@pytest.fixture
def hook(capped):
    return lambda event, **fields: capped("hook", event, "--guardrails", given=json.dumps(fields).encode())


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


def test_a_prompt(hook):
    rules = [f"Always sort the {name}." for name in ("imports", "keys", "routes", "columns")]
    assert hook("UserPromptSubmit", prompt=rules[0] + " x" * 2000).out == ""
    assert hook("UserPromptSubmit", prompt="Always sort the " + "imports and " * 35).out == ""
    assert hook("UserPromptSubmit", prompt=" ".join(rules)).json["systemMessage"].endswith(" / ".join(rules[:3]))


def test_only_the_end_of_a_transcript_and_the_start_of_a_message_are_read(hook, vault):
    def line(text):
        return json.dumps({"type": "assistant", "message": {"content": text}}) + "\n"

    reply = "Next steps:\n" + "".join(f"- Fix bug {number}\n" for number in range(9))
    transcript = Path("transcript.jsonl")
    transcript.write_text(line("x" * (17 << 20)) + line(reply + "\n" * 20_000 + "I am blocked on a key."))
    hook("SessionEnd", transcript_path=str(transcript))
    [note] = notes_once_written(vault, "20-JOURNAL/*/checkpoint.md")
    assert "Fix bug 7" in note and "Fix bug 8" not in note and "a key" not in note


def test_standard_input(capped):
    assert "standard input: is over 16 MB" in capped("remember", "-", given=b"x" * (17 << 20)).err


def test_a_settings_file_that_is_nested_too_deeply(capped):
    (settings := Path.home() / ".claude" / "settings.json").parent.mkdir()
    settings.write_text(text := '{"a": ' + "[" * 100_000 + "]" * 100_000 + "}")
    assert "settings.json: is not valid JSON" in capped("setup", "--user").err
    assert settings.read_text() == text
