"""From what was said to a note."""

import pytest

from graphify.agent.capture.progress import lesson_in
from graphify.agent.capture.prompts import captures_in
from graphify.agent.frame import framed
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
        ("I told you not to use npm", "correction", "Do not use npm"),
        ("No, don't use default exports", "correction", "Don't use default exports"),
        ("Actually, use pnpm not npm", "correction", "Use pnpm not npm"),
        ("I told you, links are blue", "correction", "links are blue"),
        ("[Image #1] No, we use pnpm here", "correction", "We use pnpm here"),
        (
            "You edited the lock file. Never do that again.",
            "correction",
            "You edited the lock file. Never do that again.",
        ),
        ("Every commit needs a ticket number", "preference", "Every commit needs a ticket number"),
        ("以后注释都用中文写", "preference", "注释都用中文写"),
    ],
)
def test_what_is_heard(prompt, label, text):
    [heard] = captures_in(prompt)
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
        "Never do that again!",
        "never tried",
        "no, all of them",
        "No, we did that already",
        "actually let's do all three",
        "no, use the other branch",
        "Actually, use red for the button",
        "Actually, don't use a modal",
        "No, use a bigger font for the title",
        "Actually our logo should go on the left",
        "De fapt, folosește roșu pentru buton",
        "其实按钮要用红色",
        "In general it looks good",
        "Squash all commits into one",
        "Send a welcome email to every new user",
        "Persist the theme between sessions",
        "Make a note in the changelog about this",
        "",
    ],
)
def test_what_is_not(prompt):
    assert captures_in(prompt) == []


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


def test_each_item_of_a_list_is_heard():
    assert [one.text for one in captures_in("From now on:\n- use tabs\n- no emoji\nThanks")] == ["Use tabs", "no emoji"]
    heard = captures_in("Remember these:\n1. QA is on port 81\n2) CI is on port 82")
    assert [one.text for one in heard] == ["QA is on port 81", "CI is on port 82"]


@pytest.mark.parametrize(
    ("first", "second", "reversed_"),
    [
        ("We use pnpm here, not npm", "We use npm here, not pnpm", True),
        ("We use pnpm here, not npm", "We use yarn here, not pnpm", True),
        ("Always use tabs for indentation", "Use spaces for indentation, not tabs", True),
        ("Always squash commits", "Never squash commits", True),
        ("Folosim poetry, nu pip", "Folosim pip, nu poetry", True),
        ("Always squash commits", "Always sign commits", False),
        ("Always use tabs", "In YAML, never use tabs", False),
        ("Always use tabs", "Never use tabs in YAML", False),
        ("We use pnpm, not npm", "We use pnpm, not yarn", False),
        ("Never import api from db", "Never import db from api", False),
    ],
)
def test_only_a_rule_that_is_turned_round_is_retired(client, first, second, reversed_):
    client.vault.remember(first, type="correction")
    client.hook("UserPromptSubmit", prompt=f"From now on: {second}")
    context = client.context()
    assert (second in context, f"- {first} (" in context) == (True, not reversed_)


def test_a_possible_conflict_is_no_error_of_a_hook(client, cli):
    client.vault.remember("Always use tabs for indentation", type="preference")
    client.hook("UserPromptSubmit", prompt="Never use tabs for indentation in YAML, says ana@corp.io")
    assert len(client.memories) == 2
    assert cli("doctor", "--json").json["hook_errors"] == []


def test_a_project_does_not_retire_a_global_rule(client):
    client.vault.remember("Always squash commits", type="preference", project="global")
    client.hook("UserPromptSubmit", prompt="Never squash commits")
    assert "Always squash commits" in client.context()


def test_a_prompt_that_two_hooks_saw_was_said_once(client):
    for prompt_id, source in (("a", "inferred"), ("a", "inferred"), ("b", "repeated")):
        client.hook("UserPromptSubmit", prompt="Always sort the imports", prompt_id=prompt_id)
        assert client.memories["Always sort the imports"]["source"] == source


def test_a_job_that_is_done_again_after_a_kill_is_no_repetition(client):
    client.vault.root.rename(away := client.vault.root.with_name("away"))
    client.hook("UserPromptSubmit", prompt="Always sort the imports")
    [job] = client.rows("SELECT * FROM jobs")
    away.rename(client.vault.root)
    client.work()
    client.rows(f"INSERT INTO jobs VALUES {job!r}")
    client.work()
    assert [note["reinforced"] for note in client.memories.values()] == [0]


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


@pytest.mark.parametrize(
    "message",
    [
        "The bug is fixed and all the tests pass.",
        "I found the root cause and fixed it.",
        "The problem is that the header has a fixed width.",
    ],
)
def test_a_report_of_success_is_no_lesson(message):
    assert lesson_in(message) is None


def test_a_model_may_retype_or_drop_but_its_failure_loses_nothing(client, monkeypatch):
    def ask(self, instructions, text, schema):
        if "imports" in text:
            raise ChatUnavailable("the server is down")
        return {"lasting": "docker" in text, "type": "devops"}

    monkeypatch.setattr(Chat, "ask", ask)
    monkeypatch.setattr("graphify.agent.capture.memories.chat_for", lambda job: Chat("ollama", job, "", 8192))
    for rule in (RULES[0], RULES[1], RULES[4]):
        client.hook("UserPromptSubmit", prompt=rule)
    assert {text: note["type"] for text, note in client.memories.items()} == {
        RULES[0]: "preference",
        RULES[4]: "devops",
    }
    assert "the server is down" in client.log


@pytest.mark.parametrize(
    ("lesson", "is_kept"),
    [
        ("The cause was that shop was not on the import path. I fixed it by setting PYTHONPATH for pytest.", False),
        ("The cause was that totals were rounded twice. I fixed it by rounding once, and pytest passes.", True),
    ],
)
def test_the_agents_account_of_a_repair_is_no_second_memory(client, lesson, is_kept):
    error = "Exit code 1\nE   ModuleNotFoundError: No module named 'shop'"
    client.hook("PostToolUseFailure", tool_name="Bash", tool_input={"command": "pytest"}, error=error, tool_use_id="a")
    passed = {"tool_input": {"command": "PYTHONPATH=. pytest"}, "tool_response": {"stdout": "5 passed"}}
    client.hook("PostToolUse", tool_name="Bash", tool_use_id="b", **passed)
    client.said("assistant", lesson)
    client.hook("Stop")
    (repair,) = client.vault.root.glob("40-MEMORY/auto/*/*.md")
    assert "It passed when run with `PYTHONPATH=.`" in repair.read_text(encoding="utf-8")
    assert (lesson in client.memories) == is_kept
