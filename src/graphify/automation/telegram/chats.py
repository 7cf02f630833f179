"""The chats that may use the bot. Telegram gives a group a new id when it upgrades it to a supergroup."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from graphify.automation.telegram.api import Api, Refused, Unavailable, Upgraded
from graphify.automation.telegram.store import Store
from graphify.errors import GraphifyError
from graphify.support import feedback

_SUPERGROUPS = -(10**12)  # their ids are below this. Other groups' are between it and 0.


class AllowedChats:
    """The chats in `telegram_chats`, and the supergroups that they have become, for as long as they are listed."""

    def __init__(self, store: Store, listed: Sequence[int]) -> None:
        self._store = store
        self._listed = listed

    def __contains__(self, chat: object) -> bool:
        return chat in self._listed or chat in self.current()

    def current(self) -> list[int]:
        """Return the id that each chat has now, once."""
        return list(dict.fromkeys(map(self.id_now, self._listed)))

    def id_now(self, chat: int) -> int:
        """Return the id at which a chat takes messages."""
        row = self._store.execute("SELECT supergroup FROM upgraded WHERE chat = ?", [chat]).fetchone()
        return int(row[0]) if row else chat

    def follow(self, chat: int, supergroup: int) -> None:
        """Remember what a listed group has become. Only Telegram's word about that group itself may lead here."""
        if chat in self._listed and self.id_now(chat) != supergroup:
            with self._store:
                self._store.execute("REPLACE INTO upgraded VALUES (?, ?)", [chat, supergroup])
            feedback.warn(f"the group {chat} is now the supergroup {supergroup}, and the bot has followed it")

    def follow_upgrades(self, api: Api, messages: Sequence[dict[str, Any]]) -> None:
        """Find out whether these messages come from a listed group under a new id."""
        for message in messages:
            if "migrate_to_chat_id" in message:
                self.follow(message["chat"]["id"], message["migrate_to_chat_id"])
        senders = {message["chat"]["id"] for message in messages if message}
        if any(chat < _SUPERGROUPS and chat not in self for chat in senders):
            # The old group's notice may come later, or may have expired.
            for group in self.current():
                if _SUPERGROUPS < group < 0:
                    self._ask_about(api, group)

    def _ask_about(self, api: Api, group: int) -> None:
        try:
            api.call("sendChatAction", {"chat_id": group, "action": "typing"})  # only a write reveals the new id
        except Upgraded as upgrade:
            self.follow(group, upgrade.supergroup)
        except Unavailable:
            raise  # the messages stay unconfirmed, and come again
        except GraphifyError:
            pass  # as when the bot has left that group

    def hiding_messages(self, api: Api) -> list[int]:
        """Return the groups in which privacy mode keeps plain messages from the bot."""
        groups = [chat for chat in self.current() if chat < 0]
        if not groups or (bot := api.call("getMe", {})).get("can_read_all_group_messages"):
            return []
        hiding = []
        for group in groups:
            with suppress(Refused):
                member = api.call("getChatMember", {"chat_id": group, "user_id": bot["id"]})
                if member["status"] in ("member", "restricted"):  # an administrator sees everything
                    hiding.append(group)
        return hiding
