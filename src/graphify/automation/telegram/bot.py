"""The bot's loop: store the updates, handle them, send the replies, and confirm them only with the next poll."""

import json
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from graphify.automation.telegram.api import LONG_POLL, Api, Unavailable, open_api
from graphify.automation.telegram.chats import AllowedChats
from graphify.automation.telegram.conversation import (
    Conversation,
    Incoming,
    is_service_message,
    message_of,
    parse_update,
    tasks_of,
)
from graphify.automation.telegram.outbox import Card, offer, say, send_waiting
from graphify.automation.telegram.store import Store, open_store
from graphify.errors import GraphifyError
from graphify.index.refresh import check_folder
from graphify.memory.journal import block_id
from graphify.memory.memories import GLOBAL
from graphify.memory.webhook import send_new_tasks
from graphify.settings import user_settings
from graphify.support import feedback
from graphify.support.buffer import using_buffer
from graphify.support.encoding import valid_unicode
from graphify.support.locks import locked
from graphify.support.secret_filter import redact
from graphify.support.sql import read_meta

_DAY = 86400
_RETRY_SECONDS = 30  # seconds, at least, when Telegram is unavailable
_TRIES = 3  # at an update that brings the bot down
_PRIVACY_MODE = (
    "In this group Telegram shows me only commands, and replies to my messages. To send me something, reply to this"
    " message. To let me see everything, make me an administrator."
)


@dataclass(frozen=True)
class Messages:
    """How many updates the bot handled, and how many messages it sent."""

    handled: int
    sent: int


@dataclass(frozen=True)
class Telegram:
    """The vault's bot. `ready` is called once it is set up. With `once`, a method handles what waits, and returns."""

    root: Path

    def alert(self, text: str) -> Messages:
        """Send a text to the allowed chats. It does not poll, so it works beside the running bot."""
        listed = user_settings().telegram_chats
        if not listed:
            raise GraphifyError("`telegram_chats` is empty; `graphify telegram` helps to fill it")
        with open_api() as api:
            if not (text := _cleaner(api)(text)):
                raise GraphifyError("there is nothing to put in the alert")
            with open_store(self.root) as store:
                chats = AllowedChats(store, listed)
                with store:
                    _offer_alert(store, chats.current(), text)
                try:
                    sent = send_waiting(self.root, store, api, chats)
                except GraphifyError as error:
                    raise GraphifyError(f"{error}; the alert waits for the next `graphify telegram`") from error
        if sent.refused:
            raise GraphifyError("not every chat got the alert; a bot can write only to a chat that has written to it")
        return Messages(handled=0, sent=sent.messages)

    def listen(self, *, once: bool = False, ready: Callable[[], None] | None = None) -> Messages:
        """Answer the allowed chats until interrupted."""
        with open_api() as api:
            if ready:
                ready()
            listed = user_settings().telegram_chats
            check_folder(self.root)
            with locked(self.root, "telegram", timeout=0), open_store(self.root) as store:
                bot = Bot(self.root, store, api, AllowedChats(store, listed))
                with suppress(GraphifyError):  # the first poll reports it
                    bot.explain_privacy_mode()
                while True:
                    try:
                        if not bot.turn(0 if once else LONG_POLL) and once:
                            return Messages(bot.handled, bot.sent)
                    except Unavailable as error:
                        if once:
                            raise
                        feedback.warn(f"{error}; the bot keeps trying")
                        time.sleep(max(error.pause or 0, _RETRY_SECONDS))

    def find_chats(self, *, once: bool = False, ready: Callable[[], None] | None = None) -> dict[int, str]:
        """Return the names of the chats that have written to the bot, by id. Nothing is confirmed or stored."""
        with open_api() as api:
            if ready:
                ready()
            while not (updates := api.updates(None, 0 if once else LONG_POLL)) and not once:
                pass
        messages = list(filter(None, map(message_of, updates)))
        upgraded = {message["chat"]["id"] for message in messages if "migrate_to_chat_id" in message}
        chats = [message["chat"] for message in messages if message["chat"]["id"] not in upgraded]
        return {chat["id"]: chat.get("title") or chat.get("username") or chat.get("first_name", "") for chat in chats}


class Bot:
    """Handles the updates of the allowed chats, and counts them and its messages."""

    def __init__(self, root: Path, store: Store, api: Api, chats: AllowedChats) -> None:
        self.handled = self.sent = 0
        self._root = root
        self._store = store
        self._api = api
        self._chats = chats
        self._clean = _cleaner(api)
        self._conversation = Conversation(root, store, api, self._clean)
        # It is used for one poll and never stored: after a quiet week, Telegram's next id may be a lower one.
        self._offset: int | None = None

    def explain_privacy_mode(self) -> None:
        """Warn of each group whose plain messages never reach the bot, and tell its members once what does."""
        for group in self._chats.hiding_messages(self._api):
            feedback.warn(
                f"privacy mode hides plain messages in the group {group} from the bot; make it an administrator there,"
                " or turn the mode off with /setprivacy at @BotFather and add the bot to the group again"
            )
            with self._store:
                if _is_news(self._store, f"privacy mode {group}"):
                    say(self._store, group, _PRIVACY_MODE)

    def turn(self, wait: int) -> bool:
        """Handle the stored updates, send what is due, and poll. Return whether any update came."""
        self._send()
        for key, stored, tries in self._store.execute(
            "SELECT id, heard, tries FROM updates WHERE heard IS NOT NULL ORDER BY rowid"
        ).fetchall():
            self._handle(key, Incoming(**json.loads(stored)), tries)
            self._send()
        try:
            send_new_tasks(self._root)
            _offer_notices(self._root, self._store, self._chats.current(), self._clean)
        except GraphifyError as error:  # as when the vault's drive is away
            feedback.warn(str(error))
        self._send()
        return self._receive(wait)

    def _receive(self, wait: int) -> bool:
        offset, self._offset = self._offset, None
        updates = self._api.updates(offset, wait)
        messages = list(map(message_of, updates))
        self._chats.follow_upgrades(self._api, messages)
        messages = [{} if self._is_for_another_bot(message) else message for message in messages]
        now = time.time()
        with self._store:
            # Telegram keeps an update for a day.
            self._store.execute("DELETE FROM updates WHERE heard IS NULL AND time < ?", [now - 2 * _DAY])
            self._store.execute("DELETE FROM cards WHERE answered < ?", [now - 30 * _DAY])
            self._store.execute("DELETE FROM shown WHERE card NOT IN (SELECT id FROM cards)")
            for update, message in zip(updates, messages, strict=True):
                if message and (chat := message["chat"]["id"]) not in self._chats:
                    feedback.warn(f"the chat {chat} is not in `telegram_chats`, so it is ignored")
                elif message and not is_service_message(message):
                    row = [update["update_id"], now, json.dumps(parse_update(update, self._clean)._asdict())]
                    self._store.execute("INSERT OR IGNORE INTO updates VALUES (?, ?, ?, 0)", row)
        self._offset = updates[-1]["update_id"] + 1 if updates else None
        return bool(updates)

    def _is_for_another_bot(self, message: dict[str, Any]) -> bool:
        """An administrator of a group also gets commands such as `/help@other_bot`."""
        command = re.match(r"/\w+@(\w+)", message.get("text", ""))
        if not command or message["chat"]["id"] >= 0:
            return False
        return command[1].lower() != self._name

    @cached_property
    def _name(self) -> str:
        return str(self._api.call("getMe", {})["username"]).lower()

    def _handle(self, key: int, incoming: Incoming, tries: int) -> None:
        self._set_tries(key, tries + 1)
        try:
            with self._store:
                if tries >= _TRIES:
                    self._conversation.fail(incoming, f"the bot stopped {_TRIES} times over one message; send it again")
                elif incoming.chat in self._chats:
                    self._conversation.handle(incoming, again=tries > 0)
                self._store.execute("UPDATE updates SET heard = NULL WHERE id = ?", [key])
        except GraphifyError:  # Telegram's fault, and not the update's
            self._set_tries(key, tries)
            raise
        self.handled += 1

    def _set_tries(self, key: int, tries: int) -> None:
        with self._store:
            self._store.execute("UPDATE updates SET tries = ? WHERE id = ?", [tries, key])

    def _send(self) -> None:
        self.sent += send_waiting(self._root, self._store, self._api, self._chats).messages


def _cleaner(api: Api) -> Callable[[str], str]:
    """Return a filter for secrets. Addresses and phone numbers stay, since the user sent them or asked for them."""
    return lambda text: api.without_token(redact(valid_unicode(text), contacts=False)[0]).strip()


def _offer_alert(store: Store, chats: Sequence[int], text: str) -> None:
    offer(store, chats, "Alert", Card("alert", text, ["task", "seen"]))


def _offer_notices(root: Path, store: Store, chats: Sequence[int], clean: Callable[[str], str]) -> None:
    """Queue a card for each blocked task and for the nightly run's problems, once each."""
    tasks = tasks_of(root)
    with using_buffer(root) as buffer:
        night = json.loads(read_meta(buffer, "nightly") or "{}")
    blocked = {task.id: task for task in tasks if task.blocked and task.status == "open"}
    with store:
        # One that is blocked anew is told of anew.
        store.executemany("DELETE FROM told WHERE key = ?", [[task.id] for task in tasks if task.id not in blocked])
        for task in blocked.values():
            if _is_news(store, task.id):
                where = "" if task.project == GLOBAL else f" in {task.project}"
                card = Card("blocked", clean(task.text), ["done", "unblock"], task.id)
                offer(store, chats, f"Blocked{where}. A reply reaches the agent.", card)
        new = [text for text in night.get("problems", ()) if _is_news(store, block_id(f"{night['report']} {text}"))]
        if new:
            _offer_alert(store, chats, clean("\n".join([f"The nightly run had problems ({night['report']}):", *new])))


def _is_news(store: Store, key: str) -> bool:
    return bool(store.execute("INSERT OR IGNORE INTO told VALUES (?)", [key]).rowcount)
