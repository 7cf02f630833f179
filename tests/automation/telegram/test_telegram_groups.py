"""The bot in a group: one that Telegram upgrades and gives a new id, and one that hides its messages."""

import sqlite3
from contextlib import closing

import pytest

from automation.telegram.bot_api import CHAT, GROUP, SUPERGROUP, Refusal
from graphify.automation.telegram.store import store_file

OTHER = -1_002_000_000_777


@pytest.fixture(autouse=True)
def group(telegram):
    telegram.allow(GROUP)
    telegram.join(GROUP)


@pytest.fixture
def alert(cli, client, pauses):
    return lambda text="The backup failed": cli("telegram", "--alert", text)


def places(telegram):
    return [message["chat"]["id"] for message in telegram.messages.values()]


def test_an_alert_follows_the_group_and_its_new_id_is_remembered(telegram, alert):
    telegram.upgrade(GROUP, SUPERGROUP)
    first, second = alert(), alert("The disk is full")
    assert (first.status, str(SUPERGROUP) in first.err, second.status, second.err) == (0, True, 0, "")
    assert (places(telegram), telegram.calls.count("sendMessage")) == ([SUPERGROUP] * 2, 3)


def test_an_alert_that_followed_takes_presses_and_replies(telegram, alert, once):
    telegram.upgrade(GROUP, SUPERGROUP)
    alert()
    card = telegram.last
    telegram.press("Seen", chat=SUPERGROUP)
    telegram.write("Try it again", chat=SUPERGROUP, reply_to_message=card)
    once()
    assert [text.partition("\n")[0] for text in telegram.texts] == ["Seen", "The agent gets this with your next prompt"]


def test_messages_from_before_and_after_an_upgrade_are_answered_in_the_new_group(telegram, once):
    telegram.write("Renew the domain", chat=GROUP)
    telegram.upgrade(GROUP, SUPERGROUP)
    telegram.write("Order toner", chat=SUPERGROUP)
    assert "is ignored" not in once().err
    assert telegram.texts == ["What is this?\n\nRenew the domain", "What is this?\n\nOrder toner"]
    assert places(telegram) == [SUPERGROUP] * 2


def test_an_upgrade_whose_notice_has_expired_is_found(telegram, once):
    telegram.upgrade(GROUP, SUPERGROUP)
    telegram.queue.clear()
    telegram.write("Order toner", chat=SUPERGROUP)
    telegram.faults["sendChatAction"] = [Refusal(502, "Bad Gateway")] * 3
    once(status=1)
    once()
    assert places(telegram) == [SUPERGROUP]


def test_no_other_chat_gains_access(telegram, once, alert):
    telegram.write(chat=OTHER, migrate_from_chat_id=GROUP)
    telegram.upgrade(-4_000_000_777, OTHER)
    telegram.write("/tasks", chat=OTHER, forward_origin={}, reply_to_message={"migrate_to_chat_id": OTHER})
    telegram.write("/tasks", chat=GROUP, reply_to_message={"migrate_to_chat_id": OTHER})
    once()
    telegram.write("/tasks", chat=OTHER)
    assert f"the chat {OTHER} is not in" in once().err
    alert()
    assert places(telegram) == [GROUP] * 2


def test_taking_the_old_id_out_of_the_settings_shuts_the_new_group_out(telegram, once, alert):
    telegram.upgrade(GROUP, SUPERGROUP)
    once()
    telegram.allow(CHAT)
    telegram.write("/tasks", chat=SUPERGROUP)
    once()
    alert()
    assert places(telegram) == [CHAT]


@pytest.mark.parametrize("listed", [(GROUP, SUPERGROUP), (SUPERGROUP, GROUP)])
def test_a_group_that_is_listed_by_both_ids_gets_each_alert_once(telegram, alert, listed):
    telegram.allow(*listed)
    telegram.upgrade(GROUP, SUPERGROUP)
    assert (alert().status, alert().status, places(telegram)) == (0, 0, [SUPERGROUP] * 2)


def test_an_edit_is_not_made_to_another_message_of_the_new_group(telegram, once):
    telegram.write("Order toner", chat=GROUP)
    once()
    telegram.press("Discard", chat=GROUP)
    telegram.upgrade(GROUP, SUPERGROUP)
    once()
    assert "editMessageText" not in telegram.calls


def test_service_messages_get_no_answer(telegram, once):
    telegram.write(chat=GROUP, new_chat_title="Ops")
    telegram.write(chat=GROUP, pinned_message={"text": "Order toner"})
    once()
    assert telegram.texts == []


def test_setting_up_offers_only_the_new_id(telegram, once):
    telegram.allow()
    telegram.upgrade(GROUP, SUPERGROUP)
    assert [chat["id"] for chat in once().json["chats"]] == [SUPERGROUP]


def test_a_group_is_told_once_that_privacy_mode_hides_its_messages(telegram, once):
    telegram.privacy_mode = True
    telegram.write("This one never arrives", chat=GROUP)
    assert "/setprivacy" in once().err
    (notice,) = telegram.messages.values()
    assert "reply to this message" in notice["text"]
    telegram.write("Order toner", chat=GROUP, reply_to_message=notice)
    assert "/setprivacy" in once().err
    assert telegram.texts[1:] == ["What is this?\n\nOrder toner"]


def test_an_administrator_or_a_private_chat_needs_no_such_notice(telegram, once):
    telegram.privacy_mode, telegram.admin_of = True, {GROUP}
    telegram.allow(CHAT, GROUP)
    assert ("privacy" in once().err, telegram.texts) == (False, [])


def test_a_store_of_the_first_version_is_upgraded_with_what_waits(telegram, client, alert, once):
    telegram.faults["sendMessage"] = [Refusal(429, "Too Many Requests", retry_after=60)]
    alert()
    with closing(sqlite3.connect(store_file(client.vault.root))) as store:
        store.executescript("DROP TABLE upgraded; PRAGMA user_version = 1")
    telegram.upgrade(GROUP, SUPERGROUP)
    once()
    assert places(telegram) == [SUPERGROUP]


def test_a_command_for_another_bot_is_left_to_it(telegram, once):
    for text in ("/help@other_bot", "/weather@other_bot Cluj", "/tasks@Vault_Bot"):
        telegram.write(text, chat=GROUP)
    once()
    assert telegram.texts == ["No open tasks."]
