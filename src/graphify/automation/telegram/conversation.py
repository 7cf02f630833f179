"""Respond to one update: a message, a command or the press of a button.

Slow work comes first and changes to the store last, since the prompt hook waits while the store is being changed.
The bot may be killed between changing the vault and recording that, so every button's action is safe to repeat.
"""

import json
import re
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from graphify.agent.rule_files.refresh import write_memories
from graphify.analysis.ask import ask
from graphify.automation.research_note import as_text, escape_url, write_research
from graphify.automation.telegram.api import MAX_BYTES, Api, Unusable
from graphify.automation.telegram.for_agent import leave_for_agent
from graphify.automation.telegram.outbox import MAX_MESSAGE, Card, acknowledge, clipped, offer, rewrite, say
from graphify.automation.telegram.store import Store, store_file
from graphify.errors import GraphifyError
from graphify.index.refresh import read_index
from graphify.memory.editing import items_of
from graphify.memory.filenames import file_name, title_for
from graphify.memory.journal import block_id
from graphify.memory.memories import GLOBAL
from graphify.memory.neighbours import find_nearby_notes
from graphify.memory.off_record import off_record
from graphify.memory.reader import Reader
from graphify.memory.remember import Draft, body_of, cleaned, remember
from graphify.memory.task_lines import MAX_TASK, Task
from graphify.memory.tasks import all_tasks, change_task, take_task
from graphify.memory.writer import Writer
from graphify.notes.paths import cited
from graphify.settings import user_settings
from graphify.sources.recording import transcribe
from graphify.support import feedback
from graphify.support.file_access import delete_file

_MAX_MINUTES = 10  # of a recording; the bot does nothing else while it listens
_NOT_KEPT = "This message is not kept. To drop an earlier one, press its Discard, or run `graphify forget --purge`."
# An unknown one counts only by itself, since `/var is full` is a message.
_COMMAND = re.compile(r"(?i)/(recall|tasks|help|start)(@\w+)?\s|/\w+(@\w+)?$")
_SERVICE_FIELD = re.compile(
    r"migrate_|(new|left|delete)_chat_|\w+_chat_created|pinned_message|message_auto_delete|(general_)?forum_topic_"
    r"|video_chat_|boost_added|chat_background_set|chat_owner_"
)
_LISTED = 30
_SOURCES = 1000  # of a message's length are kept for an answer's sources
_HELP = """Send text or a voice message, and choose what it becomes: a task, a memory, or a message for the agent.
A link or a forwarded message goes to the research inbox.
Your reply to a blocked task or an alert reaches the agent.

/recall QUESTION answers from the vault
/tasks lists the open tasks"""
# It ends before the punctuation of the sentence around it, but may end in brackets of its own.
_LINK = re.compile(r"(?i)\bhttps?://(?:[^\s<>()]|\([^\s<>()]*\))+(?<![.,;:!?'\"”。，])")


class Incoming(NamedTuple):
    """The part of an update that is stored, without secrets: a message, or the press of a button."""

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


def message_of(update: dict[str, Any]) -> dict[str, Any]:
    """Return an update's message, which is empty for a kind of update that we did not ask for."""
    message: dict[str, Any] = update.get("callback_query", update).get("message", {})
    return message


def is_service_message(message: dict[str, Any]) -> bool:
    """Tell whether it is Telegram's own notice, such as that somebody has joined the group."""
    return any(map(_SERVICE_FIELD.match, message))


def parse_update(update: dict[str, Any], clean: Callable[[str], str]) -> Incoming:
    """Return the part of a raw update that is stored. `clean` takes the secrets out."""
    message = message_of(update)
    incoming = Incoming(message["chat"]["id"], message["message_id"])
    if press := update.get("callback_query"):
        return incoming._replace(press=press["id"], button=clean(press.get("data", "")))
    marks = message.get("entities") or message.get("caption_entities") or []
    hidden_links = [mark["url"] for mark in marks if mark.get("type") == "text_link"]
    recording = message.get("voice") or message.get("audio") or message.get("video_note") or {}
    text = message.get("text") or message.get("caption") or ""
    forwarded = "forward_origin" in message or "via_bot" in message
    if not forwarded and off_record(text):
        return incoming._replace(off_record=True)
    return incoming._replace(
        text=clean("\n".join([text, *hidden_links])),
        recording=recording.get("file_id", ""),
        seconds=recording.get("duration", 0),
        size=recording.get("file_size", 0),
        forwarded=forwarded,
        reply_to=message.get("reply_to_message", {}).get("message_id", 0),
    )


class Conversation:
    """Responds to updates. Its replies are queued in the store."""

    def __init__(self, root: Path, store: Store, api: Api, clean: Callable[[str], str]) -> None:
        self._root = root
        self._store = store
        self._api = api
        self._clean = clean

    def handle(self, incoming: Incoming, again: bool) -> None:
        """Respond to an update. `again` says that an earlier try was cut off."""
        try:
            if incoming.press:
                self._press(incoming, again)
            else:
                self._message(incoming, again)
        except Unusable:
            raise
        except GraphifyError as error:
            self.fail(incoming, str(error))

    def fail(self, incoming: Incoming, why: str) -> None:
        """Tell the user that an update failed. A card keeps its buttons, for another try."""
        why = self._clean(why)
        feedback.warn(why)
        if incoming.press:
            acknowledge(self._store, incoming.chat, incoming.press)
        say(self._store, incoming.chat, f"That did not work: {why}")

    def _message(self, incoming: Incoming, again: bool) -> None:
        if _COMMAND.match(incoming.text) and not incoming.forwarded:
            say(self._store, incoming.chat, self._clean(answer_to(self._root, incoming.text)))
            return
        text = f"{incoming.text}\n{self._transcribe(incoming)}".strip() if incoming.recording else incoming.text
        if incoming.off_record or (incoming.recording and not incoming.forwarded and off_record(text)):
            say(self._store, incoming.chat, _NOT_KEPT)
        elif not text:
            reply = "I heard no words." if incoming.recording else "I take only text and voice."
            say(self._store, incoming.chat, reply)
        elif not incoming.forwarded and (card := self._replied_to(incoming)):
            self._pass_on(incoming, card, text)
        elif incoming.forwarded or not _LINK.sub("", text).strip():
            card = Card("forwarded" if incoming.forwarded else "own", text, ["research", "discard"])
            self._file_as_research(incoming, card, again)
        else:
            buttons = ["task", "memory", "agent", "discard"]
            if _LINK.search(text):
                buttons.insert(0, "research")
            heading = "I heard this. What is it?" if incoming.recording else "What is this?"
            offer(self._store, [incoming.chat], heading, Card("own", text, buttons))

    def _press(self, incoming: Incoming, again: bool) -> None:
        key, _, button = incoming.button.partition(":")
        row = self._store.execute("SELECT card FROM cards WHERE id = ? AND answered IS NULL", [key]).fetchone()
        card = Card(**json.loads(row[0])) if row else None
        if not card or button not in card.buttons:
            acknowledge(self._store, incoming.chat, incoming.press, "That is answered already.")
            return
        outcome = self._clean(carry_out(self._root, self._store, card, button, again))
        if card.takes_replies:
            self._store.execute("UPDATE cards SET answered = ? WHERE id = ?", [time.time(), key])
        else:
            self._store.execute("DELETE FROM cards WHERE id = ?", [key])
        acknowledge(self._store, incoming.chat, incoming.press)
        rewrite(self._store, incoming.chat, incoming.message, card.under(outcome))

    def _file_as_research(self, incoming: Incoming, card: Card, again: bool) -> None:
        try:
            outcome = carry_out(self._root, self._store, card, "research", again)
        except GraphifyError as error:
            offer(self._store, [incoming.chat], f"That is not saved yet: {self._clean(str(error))}", card)
        else:
            say(self._store, incoming.chat, outcome)

    def _replied_to(self, incoming: Incoming) -> Card | None:
        shown = "SELECT cards.card FROM shown JOIN cards ON id = shown.card WHERE chat = ? AND message = ?"
        row = self._store.execute(shown, [incoming.chat, incoming.reply_to]).fetchone()
        card = Card(**json.loads(row[0])) if row else None
        return card if card and card.takes_replies else None

    def _pass_on(self, incoming: Incoming, card: Card, text: str) -> None:
        root = self._root
        project = read_index(root, lambda index: _project_of(Reader(root, index, root), card), text=False)
        about = f"the blocked task {card.task}" if card.task else "the alert"
        quoted = json.dumps(clipped(card.text, 300), ensure_ascii=False)
        leave_for_agent(self._store, f"In reply to {about}, which read {quoted}: {text}", project)
        where = f" in {project[0]}" if project else ""
        say(self._store, incoming.chat, f"The agent gets this with your next prompt{where}\n\n{text}")

    def _transcribe(self, incoming: Incoming) -> str:
        if incoming.seconds > _MAX_MINUTES * 60 or incoming.size > MAX_BYTES:
            raise GraphifyError(f"the recording is over the limit of {_MAX_MINUTES} minutes or {MAX_BYTES / 1e6:g} MB")
        file = store_file(self._root).with_name("recording")  # one name, so the next try clears what a kill leaves
        try:
            file.write_bytes(self._api.download(incoming.recording))
            return self._clean(transcribe(file))
        except Unusable:
            raise
        except GraphifyError as error:
            raise GraphifyError(str(error).replace(str(file), "the recording")) from error
        finally:
            delete_file(file)


def _project_of(reader: Reader, card: Card) -> list[str]:
    """Return the name and keys of a card's project, by which the hook knows its folder without the index."""
    name = next((task.project for task in all_tasks(reader) if task.id == card.task), GLOBAL)
    if name == GLOBAL:
        return []
    note = reader.note_of_project(name)
    return [name, *map(str, items_of(reader.read_note(note), "project_keys") if note else ())]


def answer_to(root: Path, text: str) -> str:
    """Return the reply to /recall, /tasks or /help."""
    command, *rest = text.split(maxsplit=1)
    command = command.partition("@")[0].lower()  # in a group it is /tasks@name_of_bot
    if command == "/recall":
        return _recall(root, rest[0]) if rest else "Put the question after it: /recall where do we keep the tokens?"
    return _list_tasks(root) if command == "/tasks" else _HELP


def tasks_of(root: Path) -> list[Task]:
    """Return all of the vault's tasks."""
    return read_index(root, lambda index: all_tasks(Reader(root, index, root)), text=False)


def _recall(root: Path, question: str) -> str:
    answer = ask(root, question)
    places = [cited(citation.path, citation.line) for citation in answer.citations]
    sources = "\n".join(f"[{number}] {place}" for number, place in enumerate(places, 1))
    return f"{clipped(answer.answer, MAX_MESSAGE - _SOURCES - 2)}\n\n{clipped(sources, _SOURCES)}".strip()


def _list_tasks(root: Path) -> str:
    tasks = sorted((task for task in tasks_of(root) if task.status == "open"), key=lambda task: not task.blocked)
    lines = [f"• {'Blocked: ' if task.blocked else ''}{clipped(task.text, 120)}" for task in tasks[:_LISTED]]
    if len(tasks) > _LISTED:
        lines.append(f"and {len(tasks) - _LISTED:,} more")
    return "\n".join(lines) or "No open tasks."


def carry_out(root: Path, store: Store, card: Card, button: str, again: bool) -> str:
    """Do what a button says, and return what to tell the user. `again` says that an earlier try was cut off."""
    if button in ("discard", "seen"):
        return "Discarded" if button == "discard" else "Seen"
    if button == "agent":
        leave_for_agent(store, card.text)
        return "The agent gets this with your next prompt"
    work: dict[str, Callable[[Writer], str]] = {
        "task": partial(_add_task, text=card.text),
        "memory": partial(_add_memory, text=card.text, again=again),
        "research": partial(_file_research, text=card.text, forwarded=card.kind == "forwarded"),
        "done": partial(_change_task, key=card.task, done=True),
        "unblock": partial(_change_task, key=card.task, done=False),
    }
    return write_memories(root, work[button], GLOBAL, folder=root)


def _add_task(writer: Writer, text: str) -> str:
    """Add a task. A long one is cut short, and stands whole in the journal entry that it links to."""
    line = clipped(" ".join(text.split()), MAX_TASK)
    added = take_task(writer, line, heard=f"From Telegram: {text}", agent="telegram")
    if added.status == "created":
        return f"Added to {added.task.path} as #{added.task.category}"
    return f"Already in {added.task.path}: {added.task.text}"


def _add_memory(writer: Writer, text: str, again: bool) -> str:
    draft = cleaned(writer, Draft(text))
    if again and (same := find_nearby_notes(writer, body_of(draft), GLOBAL).duplicate):
        return f"Remembered in {same.path}"  # or it would count as said twice
    kept = remember(writer, draft)
    said = f"Remembered in {kept.path}" if kept.status == "created" else f"Reinforced {kept.path}"
    return "\n".join([said, *(f"This may conflict with {path}" for path in kept.conflicts)])


def _change_task(writer: Writer, key: str, done: bool) -> str:
    if not (task := next((task for task in all_tasks(writer) if task.id == key), None)):
        raise GraphifyError("the inbox no longer has this task")
    if task.status != "open":
        return task.status.capitalize()
    change_task(writer, task, "done" if done else None, unblock=not done)
    return "Done" if done else "Unblocked"


def _file_research(writer: Writer, text: str, forwarded: bool) -> str:
    """Save a link or forwarded message once as a research note, fetching nothing. Return what to tell the user."""
    text = writer.clean(text)
    digest = "d" + block_id(text)
    for path, known in writer.index.property_values("digest", containing=digest).items():
        if known == digest:
            return f"Already in {path}"
    links = [escape_url(link) for link in dict.fromkeys(_LINK.findall(text))]
    words = _LINK.sub("", text).strip()
    title = title_for(words)
    subfolder = ""
    properties = {"via": "telegram", "digest": digest}
    paragraphs = ["Forwarded, so in somebody else's words:"] if forwarded else []
    if words:
        paragraphs.append("\n".join(f"> {as_text(line)}".rstrip() for line in text.split("\n")))
    if links:
        site = _site(links[0])
        title = title or re.sub(r"(?i)^https?://(www\.)?|[?#].*", "", links[0])
        subfolder = _route(site)
        properties |= {"url": links[0], "site": site}
        paragraphs.append("\n".join(f"- <{link}>" for link in links))
    return f"Saved in {write_research(writer, subfolder, title, properties, paragraphs)}"


def _site(link: str) -> str:
    with suppress(ValueError):
        return (urlsplit(link).hostname or "").removeprefix("www.")
    return ""


def _route(site: str) -> str:
    """Return the folder of the longest name in `telegram_routes` that fits the site or a domain above it."""
    routes = user_settings().telegram_routes.items()
    names = [(name.lower().removeprefix("www."), folder) for folder, listed in routes for name in listed]
    fitting = [(len(name), folder) for name, folder in names if name and f".{site}".endswith(f".{name}")]
    return file_name(max(fitting)[1], "") if fitting else ""
