"""Parse one update and respond to it.

Slow work comes first and changes to the store last, since the prompt hook waits while the store is being changed.
"""

import json
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from graphify import feedback
from graphify.autopilot.telegram.actions import answer_to, carry_out, links_in, without_links
from graphify.autopilot.telegram.api import MAX_BYTES, Api, Unusable
from graphify.autopilot.telegram.for_agent import leave_for_agent
from graphify.autopilot.telegram.outbox import Card, acknowledge, clipped, offer, rewrite, say
from graphify.autopilot.telegram.store import Store, store_file
from graphify.errors import GraphifyError
from graphify.index.reading import read_index
from graphify.memory.frontmatter import items_of
from graphify.memory.memories import GLOBAL
from graphify.memory.off_record import off_record
from graphify.memory.reader import Reader
from graphify.memory.tasks import all_tasks
from graphify.sources.recording import transcribe

_MAX_MINUTES = 10  # of a recording; the bot does nothing else while it listens
_NOT_KEPT = "This message is not kept. To drop an earlier one, press its Discard, or run `graphify forget --purge`."
# An unknown one counts only by itself, since `/var is full` is a message.
_COMMAND = re.compile(r"(?i)/(recall|tasks|help|start)(@\w+)?\s|/\w+(@\w+)?$")


class Heard(NamedTuple):
    """A message, or the press of a button."""

    chat: int
    message: int
    text: str = ""
    recording: str = ""  # its file id
    seconds: int = 0
    size: int = 0
    forwarded: bool = False
    reply_to: int = 0
    press: str = ""  # the id to answer it by
    button: str = ""  # the button's data
    off_record: bool = False  # it asks not to be kept, so its text is not here


def chat_of(update: dict[str, Any]) -> dict[str, Any]:
    """Empty for a kind of update that we did not ask for."""
    chat: dict[str, Any] = _message_of(update).get("chat", {})
    return chat


def heard_in(update: dict[str, Any], clean: Callable[[str], str]) -> Heard:
    message = _message_of(update)
    heard = Heard(message["chat"]["id"], message["message_id"])
    if press := update.get("callback_query"):
        return heard._replace(press=press["id"], button=clean(press.get("data", "")))
    marks = message.get("entities") or message.get("caption_entities") or []
    hidden_links = [mark["url"] for mark in marks if mark.get("type") == "text_link"]
    recording = message.get("voice") or message.get("audio") or message.get("video_note") or {}
    text = message.get("text") or message.get("caption") or ""
    forwarded = "forward_origin" in message or "via_bot" in message
    if not forwarded and off_record(text):
        return heard._replace(off_record=True)
    return heard._replace(
        text=clean("\n".join([text, *hidden_links])),
        recording=recording.get("file_id", ""),
        seconds=recording.get("duration", 0),
        size=recording.get("file_size", 0),
        forwarded=forwarded,
        reply_to=message.get("reply_to_message", {}).get("message_id", 0),
    )


def _message_of(update: dict[str, Any]) -> dict[str, Any]:
    message: dict[str, Any] = update.get("callback_query", update).get("message", {})
    return message


class Conversation:
    def __init__(self, root: Path, store: Store, api: Api, clean: Callable[[str], str]) -> None:
        self._root, self._store, self._api, self._clean = root, store, api, clean

    def handle(self, heard: Heard, again: bool) -> None:
        try:
            if heard.press:
                self._press(heard, again)
            else:
                self._message(heard, again)
        except Unusable:
            raise
        except GraphifyError as error:
            self.fail(heard, str(error))

    def fail(self, heard: Heard, why: str) -> None:
        """A card keeps its buttons, for another try."""
        why = self._clean(why)
        feedback.warn(why)
        if heard.press:
            acknowledge(self._store, heard.chat, heard.press)
        say(self._store, heard.chat, f"That did not work: {why}")

    def _message(self, heard: Heard, again: bool) -> None:
        if _COMMAND.match(heard.text) and not heard.forwarded:
            say(self._store, heard.chat, self._clean(answer_to(self._root, heard.text)))
            return
        text = f"{heard.text}\n{self._listen(heard)}".strip() if heard.recording else heard.text
        if heard.off_record or (heard.recording and not heard.forwarded and off_record(text)):
            say(self._store, heard.chat, _NOT_KEPT)
        elif not text:
            say(self._store, heard.chat, "I heard no words." if heard.recording else "I take only text and voice.")
        elif not heard.forwarded and (card := self._replied_to(heard)):
            self._pass_on(heard, card, text)
        elif heard.forwarded or not without_links(text):
            self._file(heard, Card("forwarded" if heard.forwarded else "own", text, ["research", "discard"]), again)
        else:
            buttons = ["task", "memory", "agent", "discard"]
            if links_in(text):
                buttons.insert(0, "research")
            heading = "I heard this. What is it?" if heard.recording else "What is this?"
            offer(self._store, [heard.chat], heading, Card("own", text, buttons))

    def _press(self, heard: Heard, again: bool) -> None:
        key, _, button = heard.button.partition(":")
        row = self._store.execute("SELECT card FROM cards WHERE id = ? AND answered IS NULL", [key]).fetchone()
        card = Card(**json.loads(row[0])) if row else None
        if not card or button not in card.buttons:
            acknowledge(self._store, heard.chat, heard.press, "That is answered already.")
            return
        outcome = self._clean(carry_out(self._root, self._store, card, button, again))
        if card.takes_replies:
            self._store.execute("UPDATE cards SET answered = ? WHERE id = ?", [time.time(), key])
        else:
            self._store.execute("DELETE FROM cards WHERE id = ?", [key])
        acknowledge(self._store, heard.chat, heard.press)
        rewrite(self._store, heard.chat, heard.message, card.under(outcome))

    def _file(self, heard: Heard, card: Card, again: bool) -> None:
        try:
            outcome = carry_out(self._root, self._store, card, "research", again)
        except GraphifyError as error:
            offer(self._store, [heard.chat], f"That is not saved yet: {self._clean(str(error))}", card)
        else:
            say(self._store, heard.chat, outcome)

    def _replied_to(self, heard: Heard) -> Card | None:
        shown = "SELECT cards.card FROM shown JOIN cards ON id = shown.card WHERE chat = ? AND message = ?"
        row = self._store.execute(shown, [heard.chat, heard.reply_to]).fetchone()
        card = Card(**json.loads(row[0])) if row else None
        return card if card and card.takes_replies else None

    def _pass_on(self, heard: Heard, card: Card, text: str) -> None:
        project = read_index(
            self._root, lambda index: _project_of(Reader(self._root, index, self._root), card), text=False
        )
        about = f"the blocked task {card.task}" if card.task else "the alert"
        quoted = json.dumps(clipped(card.text, 300), ensure_ascii=False)
        leave_for_agent(self._store, f"In reply to {about}, which read {quoted}: {text}", project)
        where = f" in {project[0]}" if project else ""
        say(self._store, heard.chat, f"The agent gets this with your next prompt{where}\n\n{text}")

    def _listen(self, heard: Heard) -> str:
        if heard.seconds > _MAX_MINUTES * 60 or heard.size > MAX_BYTES:
            raise GraphifyError(f"the recording is over the limit of {_MAX_MINUTES} minutes or {MAX_BYTES / 1e6:g} MB")
        file = store_file(self._root).with_name("recording")  # one name, so the next try clears what a kill leaves
        try:
            file.write_bytes(self._api.download(heard.recording))
            return self._clean(transcribe(file))
        except Unusable:
            raise
        except GraphifyError as error:
            raise GraphifyError(str(error).replace(str(file), "the recording")) from error
        finally:
            file.unlink(missing_ok=True)


def _project_of(reader: Reader, card: Card) -> list[str]:
    """Its name and keys, by which the hook knows its folder without the index."""
    name = next((task.project for task in all_tasks(reader) if task.id == card.task), GLOBAL)
    if name == GLOBAL:
        return []
    note = reader.note_of_project(name)
    return [name, *map(str, items_of(reader.read_note(note), "project_keys") if note else ())]
