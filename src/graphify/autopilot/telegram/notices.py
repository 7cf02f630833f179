"""What the bot tells unasked: blocked tasks and the nightly run's problems, once each."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from graphify.autopilot.telegram.commands import tasks_of
from graphify.autopilot.telegram.outbox import Card, offer
from graphify.autopilot.telegram.store import Store
from graphify.buffer import using_buffer
from graphify.memory.journal import block_id
from graphify.memory.memories import GLOBAL
from graphify.sql import read_meta


def offer_alert(store: Store, chats: Sequence[int], text: str) -> None:
    offer(store, chats, "Alert", Card("alert", text, ["task", "seen"]))


def offer_notices(root: Path, store: Store, chats: Sequence[int], clean: Callable[[str], str]) -> None:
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
        new = [one for one in night.get("problems", ()) if _is_news(store, block_id(f"{night['report']} {one}"))]
        if new:
            offer_alert(store, chats, clean("\n".join([f"The nightly run had problems ({night['report']}):", *new])))


def _is_news(store: Store, key: str) -> bool:
    return bool(store.execute("INSERT OR IGNORE INTO told VALUES (?)", [key]).rowcount)
