"""`Vault.telegram`: run the bot for the chats in `telegram_chats`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from graphify.autopilot.telegram import bot
from graphify.autopilot.telegram.api import open_api
from graphify.errors import GraphifyError
from graphify.settings import user_settings


@dataclass(frozen=True)
class Messages:
    """How many updates the bot handled, and how many messages it sent."""

    handled: int
    sent: int


@dataclass(frozen=True)
class Telegram:
    """`ready` is called once the bot is set up. With `once`, a method handles what waits, and returns."""

    root: Path

    def alert(self, text: str) -> Messages:
        """Send a text to the allowed chats."""
        chats = user_settings().telegram_chats
        if not chats:
            raise GraphifyError("`telegram_chats` is empty; `graphify telegram` helps to fill it")
        with open_api() as api:
            return Messages(handled=0, sent=bot.alert(self.root, api, chats, text))

    def listen(self, *, once: bool = False, ready: Callable[[], None] | None = None) -> Messages:
        """Answer the allowed chats until interrupted."""
        with open_api() as api:
            if ready:
                ready()
            done = bot.listen(self.root, api, user_settings().telegram_chats, once)
        return Messages(done.handled, done.sent)

    def find_chats(self, *, once: bool = False, ready: Callable[[], None] | None = None) -> dict[int, str]:
        """Return the names of the chats that have written to the bot, by id. The vault is not used."""
        with open_api() as api:
            if ready:
                ready()
            return bot.chats_that_wrote(api, once)
