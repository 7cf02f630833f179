"""Queue the bot's messages in the transaction of the change that they report, and send them afterwards."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from graphify.automation.telegram.api import Api, Refused, Upgraded
from graphify.automation.telegram.chats import AllowedChats
from graphify.automation.telegram.store import Store
from graphify.support import feedback
from graphify.support.locks import locked

MAX_MESSAGE = 4096  # UTF-16 units
_QUOTED = 3000  # of a card's text, which leaves room for what is said about it
_LABELS = {
    "task": "Task",
    "memory": "Memory",
    "agent": "For the agent",
    "research": "Research",
    "discard": "Discard",
    "done": "Done",
    "unblock": "Unblock",
    "seen": "Seen",
}


class Card(NamedTuple):
    """A message with buttons, of which only the first press counts."""

    kind: Literal["own", "forwarded", "blocked", "alert"]
    text: str
    buttons: Sequence[str]
    task: str = ""  # the id of the blocked one

    @property
    def takes_replies(self) -> bool:
        """Whether a reply to the card goes to the agent."""
        return self.kind in ("blocked", "alert")

    def under(self, heading: str) -> str:
        """Return the card's text under a heading, short enough for one message."""
        return f"{clipped(heading, 1000)}\n\n{clipped(self.text, _QUOTED)}"


class Sent(NamedTuple):
    """How many messages went out, and how many Telegram refused."""

    messages: int
    refused: int


def say(store: Store, chat: int, text: str) -> None:
    """Queue a plain message."""
    _queue(store, chat, "sendMessage", _plain(chat, text))


def offer(store: Store, chats: Sequence[int], heading: str, card: Card) -> None:
    """Store a card, and queue it with its buttons for each chat."""
    key = os.urandom(8).hex()
    store.execute("INSERT INTO cards VALUES (?, ?, NULL)", [key, json.dumps(card._asdict())])
    buttons = [{"text": _LABELS[name], "callback_data": f"{key}:{name}"} for name in card.buttons]
    keyboard = {"reply_markup": {"inline_keyboard": [buttons[at : at + 2] for at in range(0, len(buttons), 2)]}}
    for chat in chats:
        _queue(store, chat, "sendMessage", _plain(chat, card.under(heading)) | keyboard, key)


def rewrite(store: Store, chat: int, message: int, text: str) -> None:
    """Queue an edit that replaces a message's text and removes its buttons."""
    _queue(store, chat, "editMessageText", _plain(chat, text) | {"message_id": message})


def acknowledge(store: Store, chat: int, press: str, text: str = "") -> None:
    """Queue the answer to the press of a button."""
    _queue(store, chat, "answerCallbackQuery", {"callback_query_id": press, "text": text})


def send_waiting(root: Path, store: Store, api: Api, chats: AllowedChats) -> Sent:
    """Send what is queued, at least once: the Bot API cannot tell whether a request that was cut off arrived."""
    messages = refused = 0
    with locked(root, "telegram-send"):  # `--alert` sends beside the running bot
        while row := store.execute("SELECT * FROM outbox ORDER BY id LIMIT 1").fetchone():
            key, queued_for, method, stored, card = row
            chat = chats.id_now(queued_for)
            body = json.loads(stored)
            if "chat_id" in body:
                body["chat_id"] = chat
            is_due = queued_for in chats and not _is_shown(store, chat, card)
            is_stale = method == "editMessageText" and chat != queued_for  # a supergroup numbers its messages anew
            result = None
            try:
                result = api.call(method, body) if is_due and not is_stale else None
            except Refused as error:
                if isinstance(error, Upgraded) and chat == queued_for:
                    chats.follow(chat, error.supergroup)
                    if chats.id_now(chat) != chat:
                        continue
                if method == "sendMessage":  # a late answer to a press, or an edit of a deleted message, is no loss
                    feedback.warn(f"a message to the chat {chat} is dropped: {error}")
                    refused += 1
            with store:
                store.execute("DELETE FROM outbox WHERE id = ?", [key])
                if card and result:
                    store.execute("REPLACE INTO shown VALUES (?, ?, ?)", [chat, result["message_id"], card])
            if result and method == "sendMessage":
                messages += 1
    return Sent(messages, refused)


def _is_shown(store: Store, chat: int, card: str | None) -> bool:
    """Tell whether the chat has this card already, as when it is listed by its old id and its new one."""
    return bool(store.execute("SELECT 1 FROM shown WHERE chat = ? AND card = ?", [chat, card]).fetchone())


def clipped(text: str, limit: int) -> str:
    """Cut the text to `limit` UTF-16 units, which is how Telegram counts."""
    units = text.encode("utf-16-le", errors="replace")
    return text if len(units) <= 2 * limit else units[: 2 * limit - 2].decode("utf-16-le", errors="ignore") + "…"


def _plain(chat: int, text: str) -> dict[str, Any]:
    """Return a message's body. Without `parse_mode` text stays text; a preview would make Telegram fetch the link."""
    return {"chat_id": chat, "text": clipped(text, MAX_MESSAGE), "link_preview_options": {"is_disabled": True}}


def _queue(store: Store, chat: int, method: str, body: dict[str, Any], card: str | None = None) -> None:
    store.execute("INSERT INTO outbox VALUES (NULL, ?, ?, ?, ?)", [chat, method, json.dumps(body), card])
