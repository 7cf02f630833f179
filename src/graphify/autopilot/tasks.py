"""Take in a task, whichever door it came by: once, with a category and a link to its origin."""

import re
from dataclasses import dataclass
from typing import Literal

from graphify.inert import inert
from graphify.memory.duplicates import stems
from graphify.memory.journal import add_entry
from graphify.memory.tasks import (
    Task,
    add_task,
    add_to_task,
    all_tasks,
    categories,
    check_task,
    copied_notes,
    private_tasks,
    repeated,
)
from graphify.memory.writer import Writer
from graphify.settings import VaultSettings

# A category of the user's own is known by its name alone. Of two that fit equally, the earlier wins.
_SIGNS = {
    "n8n": "n8n workflow",
    "bug": "fix bug crash broken regression fail failure flaky error leak race wrong repara eroare hata düzelt",
    "research": "research investigate compare evaluate explore study paper read cerceteaza araştır",
    "video": "video remotion footage subtitle thumbnail screencast youtube reel",
    "infra": """deploy deployment server docker kubernetes k8s terraform ci pipeline dns certificate tls backup nginx
        postgres redis cluster staging cron monitoring rotate provision helm aws sunucu""",
    "app": "endpoint api ui page screen button form feature component frontend backend route login test migration",
}


@dataclass(frozen=True)
class AddedTask:
    """A new task, or the one that already says the same."""

    task: Task
    status: Literal["created", "unchanged"]


def take_task(
    writer: Writer,
    text: str,
    category: str = "",
    blocked: bool = False,
    heard: str = "",
    agent: str = "",
    repeat_closed: bool = True,
) -> AddedTask:
    """`heard` is plain text that says where it came up. It goes in the journal of `agent`, and the task links there."""
    text = " ".join(writer.clean(text).split())
    tasks = [*all_tasks(writer), *private_tasks(writer)]
    copies = copied_notes(tasks)  # what is open only in a copy may be deleted with it
    known = [task for task in tasks if task.path not in copies and (task.status == "open" or not repeat_closed)]
    same = repeated(writer, text, known)
    if same and same.status != "open":
        return AddedTask(same, "unchanged")
    if not same:
        check_task(text)
    is_worth_an_entry = heard and (repeat_closed or not same)  # the user's words always are
    entry = add_entry(writer, inert(writer.clean(heard)), agent, "created") if is_worth_an_entry else None
    if same:
        return AddedTask(add_to_task(writer, same, text, category, blocked), "unchanged")
    origin = f"{entry.path}#^{entry.block}" if entry else ""
    return AddedTask(add_task(writer, text, category or category_of(text, writer.settings), origin, blocked), "created")


def category_of(text: str, settings: VaultSettings) -> str:
    known, said = categories(settings), stems(text)
    opening = stems(re.split(r"\s", text, maxsplit=1)[0])  # `Fix the login page` is a bug

    def fit(category: str) -> int:
        name, signs = stems(category), stems(_SIGNS.get(category, ""))
        named = 3 if name and name <= said else 0
        return named + len(signs & said) + 2 * len(signs & opening)

    best = max(sorted(known, key=lambda one: [*_SIGNS, one].index(one)), key=fit)
    return best if fit(best) else known[-1]
