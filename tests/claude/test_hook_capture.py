"""From what was said to a note."""

import pytest

from graphify.claude.capture.lessons import lesson_in
from graphify.claude.capture.prompts import heard_in
from graphify.claude.hooks.frame import framed
from graphify.models.chat import Chat, ChatUnavailable

KEY = "sk-ant-" + "api03-Zx9Qw8Er7Ty6Ui5Op4As3Df2"


@pytest.mark.parametrize(
    ("prompt", "label", "text"),
    [
        ("No, we use pnpm here, not npm.", "correction", "We use pnpm here, not npm."),
        ("No emoji in commits, from now on", "preference", "No emoji in commits, from now on"),
        ("Add the route. Always sort the imports. Then push.", "preference", "Always sort the imports."),
        ("Remember: .env.test holds the ports", "remember", ".env.test holds the ports"),
        ("Remember this:\nstaging is reset on Sundays", "remember", "staging is reset on Sundays"),
        ("The runner needs Java 17. Please remember this.", "remember", "The runner needs Java 17."),
        ("Nu, aici folosim poetry, nu pip", "correction", "aici folosim poetry, nu pip"),
        ("ȚINE MINTE CĂ baza de test e Postgres", "remember", "baza de test e Postgres"),
        ("Hayır, bu projede yarn kullanıyoruz", "correction", "bu projede yarn kullanıyoruz"),
        ("记住，测试环境的端口是 8081", "remember", "测试环境的端口是 8081"),
        ("以后注释都用中文写", "preference", "注释都用中文写"),
    ],
)
def test_what_is_heard(prompt, label, text):
    [heard] = heard_in(prompt)
    assert (heard.label, heard.text) == (label, text)
    assert heard.trigger in " ".join(prompt.split())


@pytest.mark.parametrize(
    "prompt",
    [
        "Should we always use tabs?",
        "it always crashes on start",
        "Don't touch the tests for now",
        "no, the other file",
        "Remember to close the ticket",
        "/graphify query never use npm",
        "<task-notification>Always use tabs.</task-notification>",
        'It says "Never do that. Always call init first." and I am lost',
        "Look at this:\nAlways wash your hands.",
        "Fix it\n```\nNever commit in a loop.\n```",
        "Always use tabs. " + "x " * 3000,
        "为什么以后都要用这个？",
        "",
    ],
)
def test_what_is_not(prompt):
    assert heard_in(prompt) == []


def test_a_correction_becomes_a_note_and_then_a_repeated_one(client):
    reply = client.hook("UserPromptSubmit", prompt="No, we use pnpm here, not npm. Install it again.")
    assert "We use pnpm here" in reply["systemMessage"]
    note = client.memories["We use pnpm here, not npm."]
    assert (note["type"], note["project"], note["source"]) == ("correction", "shop", "inferred")
    assert note["trigger"] == "No, we use pnpm here, not npm."
    client.hook("UserPromptSubmit", prompt="I told you, we use pnpm here, not npm")
    [note] = client.memories.values()
    assert (note["source"], note["reinforced"]) == ("repeated", 1)
    assert client.log == ""


def test_a_wish_for_all_projects_is_global_and_a_request_is_explicit(client):
    client.hook("UserPromptSubmit", prompt="Remember that I use fish in all my projects")
    [note] = client.memories.values()
    assert (note["project"], note["source"]) == ("global", "explicit")


def test_secrets_and_private_text_reach_no_file(client, tmp_path):
    client.hook(
        "UserPromptSubmit", prompt=f"Remember that CI signs in with {KEY} <private>. Always bribe Zed.</private>"
    )
    assert len(client.memories) == 1
    stored = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert KEY.encode() not in stored
    assert b"bribe" not in stored


def test_what_was_said_waits_for_a_vault_that_is_away(client, tmp_path):
    client.vault.root.rename(tmp_path / "away")
    client.hook("UserPromptSubmit", prompt="Always run the linter first")
    assert "no such folder" in client.log
    assert not client.vault.root.exists()
    (tmp_path / "away").rename(client.vault.root)
    assert "Always run the linter first" in client.context()


RULES = [f"Always {what}" for what in (
    "sort the imports", "wrap lines early", "sign your commits", "name branches in lower case", "pin docker images",
    "write dates as ISO", "log through structlog",
)]  # fmt: skip


@pytest.mark.parametrize(("event", "saved"), [("Stop", 3), ("PreCompact", 5)])
def test_a_scan_saves_only_so_many_and_prints_nothing(client, event, saved):
    for rule in RULES:
        client.said("user", rule)
    assert client.hook(event) is None
    assert set(client.memories) == set(RULES[-saved:])


def test_stop_reads_six_entries_and_compaction_more(client):
    client.said("user", RULES[0])
    for _ in range(3):
        client.used("Bash", command="ls")
    client.hook("Stop")
    assert client.memories == {}
    client.hook("PreCompact")
    assert list(client.memories) == RULES[:1]


def test_a_scan_neither_reinforces_nor_brings_back_what_was_forgotten(client, cli):
    client.hook("UserPromptSubmit", prompt=RULES[0])
    client.vault.remember(RULES[1], type="preference")
    client.said("user", RULES[0])
    client.said("user", RULES[1])
    client.hook("Stop")
    assert [note["reinforced"] for note in client.memories.values()] == [0, 0]
    assert cli("forget", "--purge", client.memories[RULES[0]]["id"]).status == 0
    client.hook("Stop")
    assert list(client.memories) == [RULES[1]]


def test_nothing_injected_is_captured(client):
    client.said("attachment", RULES[0])
    client.said("user", RULES[1], isMeta=True)
    client.said("user", RULES[2], isCompactSummary=True)
    client.said("user", RULES[3], isSidechain=True)
    client.said("user", f"{RULES[4]}.\n{framed(RULES[4])}")
    client.used("mcp__graphify__load_rules", result=RULES[5])
    client.said("assistant", f"{RULES[6]}.\n- The root cause was the clock, fixed by a mock. (m0123456789)")
    with client.transcript.open("a") as lines:
        lines.write('[1]\n{"type": "user", "message": 3}\n{"type": "user", "mess')
    client.hook("PreCompact")
    assert (client.memories, client.log) == ({}, "")


def test_a_failure_needs_its_cause_and_its_fix(client):
    lesson = "The build failed because the lock file was stale. I fixed it by pinning esbuild."
    assert lesson_in("The build failed because the lock file was stale. Let me get that fixed.") is None
    client.said("assistant", [{"type": "text", "text": f"Done.\n\n{lesson}\n\nAnything else?"}])
    client.hook("Stop")
    assert client.memories[lesson]["type"] == "failure"


def test_a_model_may_retype_or_drop_but_its_failure_loses_nothing(client, monkeypatch):
    def ask(self, instructions, text, schema):
        if "imports" in text:
            raise ChatUnavailable("the server is down")
        return {"lasting": "docker" in text, "type": "devops"}

    monkeypatch.setattr(Chat, "ask", ask)
    monkeypatch.setattr("graphify.claude.capture.refine.chat_for", lambda job: Chat("ollama", job, "", 8192))
    for rule in (RULES[0], RULES[1], RULES[4]):
        client.hook("UserPromptSubmit", prompt=rule)
    assert {text: note["type"] for text, note in client.memories.items()} == {
        RULES[0]: "preference",
        RULES[4]: "devops",
    }
    assert "the server is down" in client.log
