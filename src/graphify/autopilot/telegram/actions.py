"""What the bot's commands and buttons do in the vault.

The bot may be killed between changing the vault and recording that, so every button's action is safe to repeat.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from graphify.autopilot.ask import ask
from graphify.autopilot.research_note import as_text, escaped, write_research
from graphify.autopilot.tasks import take_task
from graphify.autopilot.telegram.for_agent import leave_for_agent
from graphify.autopilot.telegram.outbox import MAX_MESSAGE, Card, clipped
from graphify.autopilot.telegram.store import Store
from graphify.errors import GraphifyError
from graphify.index.reading import read_index
from graphify.memory.filenames import file_name, title_for
from graphify.memory.journal import block_id
from graphify.memory.memories import GLOBAL
from graphify.memory.neighbours import surroundings
from graphify.memory.reader import Reader
from graphify.memory.remember import Draft, body_of, cleaned, remember
from graphify.memory.tasks import MAX_TASK, Task, all_tasks, change_task
from graphify.memory.writer import Writer
from graphify.notes.paths import cited
from graphify.settings import user_settings
from graphify.views.refresh import write_memories

_LISTED = 30
_SOURCES = 1000  # of a message's length are kept for an answer's sources
_HELP = """Send text or a voice message, and choose what it becomes: a task, a memory, or a message for the agent.
A link or a forwarded message goes to the research inbox.
Your reply to a blocked task or an alert reaches the agent.

/recall QUESTION answers from the vault
/tasks lists the open tasks"""
# It ends before the punctuation of the sentence around it, but may end in brackets of its own.
_LINK = re.compile(r"(?i)\bhttps?://(?:[^\s<>()]|\([^\s<>()]*\))+(?<![.,;:!?'\"”。，])")


def answer_to(root: Path, text: str) -> str:
    command, *rest = text.split(maxsplit=1)
    command = command.partition("@")[0].lower()  # in a group it is /tasks@name_of_bot
    if command == "/recall":
        return _recall(root, rest[0]) if rest else "Put the question after it: /recall where do we keep the tokens?"
    return _tasks(root) if command == "/tasks" else _HELP


def tasks_of(root: Path) -> list[Task]:
    return read_index(root, lambda index: all_tasks(Reader(root, index, root)), text=False)


def _recall(root: Path, question: str) -> str:
    answer = ask(root, question)
    sources = "\n".join(
        f"[{number}] {cited(citation.path, citation.line)}" for number, citation in enumerate(answer.citations, 1)
    )
    return f"{clipped(answer.answer, MAX_MESSAGE - _SOURCES - 2)}\n\n{clipped(sources, _SOURCES)}".strip()


def _tasks(root: Path) -> str:
    tasks = sorted((task for task in tasks_of(root) if task.status == "open"), key=lambda task: not task.blocked)
    lines = [f"• {'Blocked: ' if task.blocked else ''}{clipped(task.text, 120)}" for task in tasks[:_LISTED]]
    if len(tasks) > _LISTED:
        lines.append(f"and {len(tasks) - _LISTED:,} more")
    return "\n".join(lines) or "No open tasks."


def carry_out(root: Path, store: Store, card: Card, button: str, again: bool) -> str:
    """Returns what to tell the user. `again` says that an earlier try was cut off."""
    if button in ("discard", "seen"):
        return "Discarded" if button == "discard" else "Seen"
    if button == "agent":
        leave_for_agent(store, card.text)
        return "The agent gets this with your next prompt"
    work: dict[str, Callable[[Writer], str]] = {
        "task": partial(_task, text=card.text),
        "memory": partial(_memory, text=card.text, again=again),
        "research": partial(file_research, text=card.text, forwarded=card.kind == "forwarded"),
        "done": partial(_change, key=card.task, done=True),
        "unblock": partial(_change, key=card.task, done=False),
    }
    return write_memories(root, work[button], GLOBAL, folder=root)


def _task(writer: Writer, text: str) -> str:
    """A long one is cut short, and stands whole in the journal entry that it links to."""
    heard = f"From Telegram: {text}"
    added = take_task(writer, clipped(" ".join(text.split()), MAX_TASK), heard=heard, agent="telegram")
    task = added.task
    return (
        f"Added to {task.path} as #{task.category}"
        if added.status == "created"
        else f"Already in {task.path}: {task.text}"
    )


def _memory(writer: Writer, text: str, again: bool) -> str:
    draft = cleaned(writer, Draft(text))
    if again and (same := surroundings(writer, body_of(draft), GLOBAL, but=None).duplicate):
        return f"Remembered in {same.path}"  # or it would count as said twice
    kept = remember(writer, draft)
    said = f"Remembered in {kept.path}" if kept.status == "created" else f"Reinforced {kept.path}"
    return "\n".join([said, *(f"This may conflict with {path}" for path in kept.conflicts)])


def _change(writer: Writer, key: str, done: bool) -> str:
    if not (task := next((task for task in all_tasks(writer) if task.id == key), None)):
        raise GraphifyError("the inbox no longer has this task")
    if task.status != "open":
        return task.status.capitalize()
    change_task(writer, task, "done" if done else None, unblock=not done)
    return "Done" if done else "Unblocked"


def links_in(text: str) -> list[str]:
    return list(dict.fromkeys(_LINK.findall(text)))


def without_links(text: str) -> str:
    return _LINK.sub("", text).strip()


def file_research(writer: Writer, text: str, forwarded: bool) -> str:
    """Returns what to tell the user. The same message makes no second note."""
    text = writer.clean(text)
    digest = "d" + block_id(text)
    for path, known in writer.index.property_values("digest", containing=digest).items():
        if known == digest:
            return f"Already in {path}"
    links, words = [escaped(link) for link in links_in(text)], without_links(text)
    title, subfolder, properties = title_for(words), "", {"via": "telegram", "digest": digest}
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
    """The folder of the longest name that fits, be it the site or a domain above it."""
    routes = user_settings().telegram_routes.items()
    names = [(name.lower().removeprefix("www."), folder) for folder, listed in routes for name in listed]
    fitting = [(len(name), folder) for name, folder in names if name and f".{site}".endswith(f".{name}")]
    return file_name(max(fitting)[1], "") if fitting else ""
