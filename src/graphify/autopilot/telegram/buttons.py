"""What each button does. A kill may come between the vault's change and our record of it, so each can be done twice."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from graphify.autopilot.tasks import take_task
from graphify.autopilot.telegram.for_agent import leave_for_agent
from graphify.autopilot.telegram.outbox import Card, clipped
from graphify.autopilot.telegram.research import file_research
from graphify.autopilot.telegram.store import Store
from graphify.errors import GraphifyError
from graphify.memory.memories import GLOBAL
from graphify.memory.neighbours import surroundings
from graphify.memory.remember import Draft, body_of, cleaned, remember
from graphify.memory.tasks import MAX_TASK, all_tasks, change_task
from graphify.memory.writer import Writer
from graphify.views.refresh import write_memories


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
    if not (task := next((one for one in all_tasks(writer) if one.id == key), None)):
        raise GraphifyError("the inbox no longer has this task")
    if task.status != "open":
        return task.status.capitalize()
    change_task(writer, task, "done" if done else None, unblock=not done)
    return "Done" if done else "Unblocked"
