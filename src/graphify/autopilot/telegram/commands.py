"""The bot's answers to /recall, /tasks and /help."""

from pathlib import Path

from graphify.autopilot.ask import ask
from graphify.autopilot.telegram.outbox import MAX_MESSAGE, clipped
from graphify.index.reading import read_index
from graphify.memory.reader import Reader
from graphify.memory.tasks import Task, all_tasks
from graphify.notes.paths import cited

_LISTED = 30
_SOURCES = 1000  # of a message's length are kept for an answer's sources
_HELP = """Send text or a voice message, and choose what it becomes: a task, a memory, or a message for the agent.
A link or a forwarded message goes to the research inbox.
Your reply to a blocked task or an alert reaches the agent.

/recall QUESTION answers from the vault
/tasks lists the open tasks"""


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
    sources = "\n".join(f"[{number}] {cited(one.path, one.line)}" for number, one in enumerate(answer.citations, 1))
    return f"{clipped(answer.answer, MAX_MESSAGE - _SOURCES - 2)}\n\n{clipped(sources, _SOURCES)}".strip()


def _tasks(root: Path) -> str:
    tasks = sorted((task for task in tasks_of(root) if task.status == "open"), key=lambda task: not task.blocked)
    lines = [f"• {'Blocked: ' if task.blocked else ''}{clipped(task.text, 120)}" for task in tasks[:_LISTED]]
    if len(tasks) > _LISTED:
        lines.append(f"and {len(tasks) - _LISTED:,} more")
    return "\n".join(lines) or "No open tasks."
