"""The loop: store what came, handle it, send what that gave, and only with the next poll confirm it."""

import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from graphify import feedback
from graphify.autopilot.telegram.api import LONG_POLL, Api, Unavailable
from graphify.autopilot.telegram.conversation import Conversation
from graphify.autopilot.telegram.heard import Heard, chat_of, heard_in
from graphify.autopilot.telegram.notices import offer_alert, offer_notices
from graphify.autopilot.telegram.outbox import send_waiting
from graphify.autopilot.telegram.store import Store, open_store
from graphify.autopilot.webhook import send_new_tasks
from graphify.encoding import valid_unicode
from graphify.errors import GraphifyError
from graphify.index.reading import check_folder
from graphify.locks import locked
from graphify.secret_filter import redact

_DAY = 86400
_REST = 30  # seconds, at least, when Telegram is unavailable
_TRIES = 3  # at an update that brings the bot down


class Bot:
    def __init__(self, root: Path, store: Store, api: Api, chats: Sequence[int]) -> None:
        self.handled = self.sent = 0
        self._root, self._store, self._api, self._chats = root, store, api, chats
        self._clean = _cleaner(api)
        self._conversation = Conversation(root, store, api, self._clean)
        # It is used for one poll and never stored: after a quiet week, Telegram's next id may be a lower one.
        self._offset: int | None = None

    def turn(self, wait: int) -> bool:
        """Returns whether anything came."""
        self._send()
        for key, stored, tries in self._store.execute(
            "SELECT id, heard, tries FROM updates WHERE heard IS NOT NULL ORDER BY rowid"
        ).fetchall():
            self._handle(key, Heard(**json.loads(stored)), tries)
            self._send()
        try:
            send_new_tasks(self._root)
            offer_notices(self._root, self._store, self._chats, self._clean)
        except GraphifyError as error:  # as when the vault's drive is away
            feedback.warn(str(error))
        self._send()
        return self._receive(wait)

    def _receive(self, wait: int) -> bool:
        offset, self._offset = self._offset, None
        updates, now = self._api.updates(offset, wait), time.time()
        with self._store:
            # Telegram keeps an update for a day.
            self._store.execute("DELETE FROM updates WHERE heard IS NULL AND time < ?", [now - 2 * _DAY])
            self._store.execute("DELETE FROM cards WHERE answered < ?", [now - 30 * _DAY])
            self._store.execute("DELETE FROM shown WHERE card NOT IN (SELECT id FROM cards)")
            for update in updates:
                if (chat := chat_of(update).get("id")) in self._chats:
                    row = [update["update_id"], now, json.dumps(heard_in(update, self._clean)._asdict())]
                    self._store.execute("INSERT OR IGNORE INTO updates VALUES (?, ?, ?, 0)", row)
                elif chat:
                    feedback.warn(f"the chat {chat} is not in `telegram_chats`, so it is ignored")
        self._offset = updates[-1]["update_id"] + 1 if updates else None
        return bool(updates)

    def _handle(self, key: int, heard: Heard, tries: int) -> None:
        self._count(key, tries + 1)
        try:
            with self._store:
                if tries >= _TRIES:
                    self._conversation.fail(heard, f"the bot stopped {_TRIES} times over one message; send it again")
                elif heard.chat in self._chats:
                    self._conversation.handle(heard, again=tries > 0)
                self._store.execute("UPDATE updates SET heard = NULL WHERE id = ?", [key])
        except GraphifyError:  # Telegram's fault, and not the update's
            self._count(key, tries)
            raise
        self.handled += 1

    def _count(self, key: int, tries: int) -> None:
        with self._store:
            self._store.execute("UPDATE updates SET tries = ? WHERE id = ?", [tries, key])

    def _send(self) -> None:
        self.sent += send_waiting(self._root, self._store, self._api, self._chats).messages


def listen(root: Path, api: Api, chats: Sequence[int], once: bool) -> Bot:
    """It ends only if `once`, when nothing more waits."""
    check_folder(root)
    with locked(root, "telegram", patience=0), open_store(root) as store:
        bot = Bot(root, store, api, chats)
        while True:
            try:
                if not bot.turn(0 if once else LONG_POLL) and once:
                    return bot
            except Unavailable as error:
                if once:
                    raise
                feedback.warn(f"{error}; the bot keeps trying")
                time.sleep(max(error.pause or 0, _REST))


def alert(root: Path, api: Api, chats: Sequence[int], text: str) -> int:
    """Returns how many messages went out. It does not poll, so it works beside the running bot."""
    if not (text := _cleaner(api)(text)):
        raise GraphifyError("there is nothing to put in the alert")
    with open_store(root) as store:
        with store:
            offer_alert(store, chats, text)
        try:
            sent = send_waiting(root, store, api, chats)
        except GraphifyError as error:
            raise GraphifyError(f"{error}; the alert waits for the next `graphify telegram`") from error
    if sent.refused:
        raise GraphifyError("not every chat got the alert; a bot can write only to a chat that has written to it")
    return sent.messages


def chats_that_wrote(api: Api, once: bool) -> dict[int, str]:
    """Their names, by id. Nothing is confirmed, stored or answered."""
    while not (updates := api.updates(None, 0 if once else LONG_POLL)) and not once:
        pass
    chats = filter(None, map(chat_of, updates))
    return {one["id"]: one.get("title") or one.get("username") or one.get("first_name", "") for one in chats}


def _cleaner(api: Api) -> Callable[[str], str]:
    """Addresses and phone numbers stay, since the user sent them or asked for them."""
    return lambda text: api.without_token(redact(valid_unicode(text), contacts=False)[0]).strip()
