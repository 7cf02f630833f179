"""Kills, Telegram's errors, and the token."""

import json
import logging
import subprocess
import sys
import time
from itertools import count

import pytest

from automation.telegram.bot_api import CHAT, SECRET, STRANGER, TOKEN, Refusal
from graphify.automation.telegram import bot, conversation
from graphify.automation.telegram.store import open_store, store_file

DOWN = [Refusal(502, "Bad Gateway")] * 3


def stop_after(monkeypatch, owner, name):
    """The next call does its work, and then the bot is stopped."""
    real = getattr(owner, name)

    def stopping(*arguments):
        monkeypatch.setattr(owner, name, real)
        real(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(owner, name, stopping)


def test_an_update_that_comes_again_is_handled_once(telegram, once):
    telegram.write("Fix the login crash")
    telegram.faults["getUpdates"] = [None, *DOWN]
    once(1)
    assert len(telegram.queue) == 1
    once()
    assert (len(telegram.texts), telegram.queue) == (1, [])


def test_an_update_is_stored_before_anything_else(telegram, once, monkeypatch):
    telegram.write("Fix the login crash")
    stop_after(monkeypatch, bot.Bot, "_receive")
    once(130)
    telegram.queue.clear()  # as after a day
    once()
    assert telegram.texts == ["What is this?\n\nFix the login crash"]


@pytest.mark.parametrize("label", ["Task", "Memory", "Research", "For the agent"])
def test_a_stop_just_after_the_work_doubles_nothing(telegram, once, monkeypatch, notes, client, label):
    telegram.write("Fix the login crash https://a.test/1")
    once()
    telegram.press(label)
    stop_after(monkeypatch, conversation, "carry_out")
    once(130)
    written = notes()
    once()
    assert (notes(), telegram.last["buttons"]) == (written, {})
    is_for_agent = label == "For the agent"
    assert bool(written) != is_for_agent
    assert client.context("UserPromptSubmit", prompt="go").count("login crash") == is_for_agent


def test_an_update_that_keeps_stopping_the_bot_is_given_up(telegram, once, monkeypatch):
    telegram.write("/tasks")
    for _ in range(3):
        stop_after(monkeypatch, conversation, "answer_to")
        once(130)
    once()
    assert ["send it again" in text for text in telegram.texts] == [True]


def test_a_lower_id_after_a_quiet_week_is_taken(telegram, once):
    telegram.write("/tasks")
    once()
    telegram.update_ids = count(5)
    telegram.write("/tasks")
    assert once().json == {"handled": 1, "sent": 1}


def test_passing_faults_are_waited_out(telegram, once, pauses):
    telegram.write("/tasks")
    telegram.faults["getUpdates"] = ["hang up", Refusal(500, "Internal Server Error")]
    telegram.faults["sendMessage"] = [Refusal(429, "Too Many Requests: retry after 7", retry_after=7)]
    once()
    assert (pauses, telegram.texts) == ([1, 2, 7], ["No open tasks."])


def test_the_running_bot_outlasts_an_outage_but_not_a_second_poller(telegram, client, cli, pauses):
    telegram.write("/tasks")
    busy = Refusal(429, "Too Many Requests: retry after 300", retry_after=300)
    telegram.faults["getUpdates"] = [
        *DOWN,
        busy,
        None,
        Refusal(409, "Conflict: terminated by other getUpdates request"),
    ]
    ran = cli("telegram")
    assert (ran.status, pauses, telegram.texts) == (1, [1, 2, 30, 300], ["No open tasks."])
    assert "409 (Conflict" in ran.err


def test_an_outage_does_not_count_against_a_recording(telegram, once):
    telegram.speak(b"")
    for _ in range(4):
        telegram.faults["getFile"] = list(DOWN)
        once(1)
    assert (telegram.texts, telegram.calls.count("getFile")) == ([], 12)


def test_an_alert_outlasts_an_outage(telegram, once, cli):
    telegram.faults["sendMessage"] = list(DOWN)
    ran = cli("telegram", "--alert", "The backup failed")
    assert (ran.status, "the alert waits" in ran.err, "getUpdates" in telegram.calls) == (1, True, False)
    once()
    assert telegram.texts == ["Alert\n\nThe backup failed"]


def test_a_chat_that_refuses_does_not_hold_up_the_others(telegram, once, cli):
    telegram.allow(STRANGER, CHAT)
    ran = cli("telegram", "--alert", "The backup failed")
    assert (ran.status, "chat not found" in ran.err, len(telegram.texts)) == (1, True, 1)


def test_no_secret_reaches_the_disk_a_log_or_the_output(telegram, once, on_disk, caplog):
    caplog.set_level(logging.DEBUG)
    key = "ghp_" + "a1B2" * 9
    telegram.write(f"Try {TOKEN} and {key} on zebras")
    telegram.faults["sendMessage"] = ["hang up", *[Refusal(502, f"no route for /bot{TOKEN}/sendMessage")] * 2]
    output = "".join(once(1)[1:]) + caplog.text
    assert "no route for" in output and "HTTP Request" in output and on_disk("zebras")
    assert (SECRET in output, on_disk(SECRET), on_disk(key)) == (False, [], [])


@pytest.mark.parametrize(
    ("token", "why"), [("", "@BotFather"), (f"{TOKEN}\n/x", "@BotFather"), (f"{TOKEN}x", "401 (Unauthorized); check")]
)
def test_a_bad_token_is_named_and_not_shown(once, monkeypatch, token, why):
    monkeypatch.setenv("GRAPHIFY_TELEGRAM_TOKEN", token)
    error = once(1).err
    assert why in error and SECRET not in error


def test_a_store_that_cannot_be_used_is_named_and_spares_the_hook(once, client):
    with open_store(client.vault.root) as store:
        store.execute("PRAGMA user_version = 99")
    assert "newer graphify" in once(1).err
    store_file(client.vault.root).write_bytes(b"not a database" * 100)
    assert "telegram.sqlite: file is not a database; delete it" in once(1).err
    assert "graphify noted" in client.context("UserPromptSubmit", prompt="From now on always use pnpm here")


def test_the_prompt_hook_loads_nothing_for_those_who_have_no_bot(client):
    command = [sys.executable, "-X", "importtime", "-m", "graphify", "hook", "UserPromptSubmit"]
    imported = subprocess.run(command, input=json.dumps({"prompt": "go"}), capture_output=True, text=True).stderr
    assert "graphify.agent.capture.prompts" in imported
    assert [name for name in ("telegram", "sqlite3") if name in imported] == []


def test_a_real_process_holds_the_vault_until_it_is_killed(telegram, once, cli):
    with subprocess.Popen([sys.executable, "-m", "graphify", "telegram"], stderr=subprocess.DEVNULL) as process:
        try:
            telegram.write("Fix the login crash")
            while telegram.queue and process.poll() is None:
                time.sleep(0.02)
            assert "another `graphify telegram`" in once(1).err
            assert cli("telegram", "--alert", "The backup failed").status == 0
        finally:
            process.kill()
    telegram.press("Task", next(iter(telegram.messages.values())))
    once()
    assert [task["text"] for task in cli("tasks", "--json").json["tasks"]] == ["Fix the login crash"]
