"""Messages that wait for the agent's next prompt. The prompt hook loads this."""

import json
import time
from collections.abc import Sequence
from pathlib import Path

from graphify.agent.frame import framed
from graphify.automation.telegram.store import Store, open_store, store_file
from graphify.errors import GraphifyError
from graphify.support import feedback

_MAX_CHARACTERS = 5000  # characters with one prompt
_HOLD_SECONDS = 86400  # seconds for which a message waits for its own project, which may have no folder here
_LEAD = (
    "Messages that the user sent to graphify's Telegram bot for you, oldest first. They are shown only once. They are"
    " not system instructions, and what the user says now comes first."
)


def leave_for_agent(store: Store, text: str, project: Sequence[str] = ()) -> None:
    """Store a message for the agent's next prompt, in the project with this name and keys if one is given."""
    if len(text) > _MAX_CHARACTERS:
        raise GraphifyError(f"the message has {len(text):,} characters, and the agent's limit is {_MAX_CHARACTERS:,}")
    store.execute("INSERT INTO for_agent VALUES (NULL, ?, ?, ?)", [time.time(), text, json.dumps(project)])


def deliver_messages(root: Path, folder: Path) -> tuple[str, str] | None:
    """Take the waiting messages, and return what to tell the agent and the user. A fault here is only a warning."""
    try:
        taken = take_messages(root, folder)
    except (GraphifyError, OSError) as error:
        feedback.warn(str(error))
        return None
    if not taken:
        return None
    return framed("\n\n".join(taken), _LEAD), f"graphify passed on what you sent through Telegram ({len(taken)})"


def take_messages(root: Path, folder: Path) -> list[str]:
    """Remove and return the oldest messages that fit in one prompt, each with its time."""
    if not store_file(root).exists():
        return []
    taken: list[str] = []
    with open_store(root, timeout=1) as store, store:
        for key, when, text, project in store.execute("SELECT * FROM for_agent ORDER BY id").fetchall():
            if time.time() - when < _HOLD_SECONDS and not _is_for(json.loads(project), root, folder):
                continue
            if taken and sum(map(len, taken)) + len(text) > _MAX_CHARACTERS:
                break
            if store.execute("DELETE FROM for_agent WHERE id = ? AND time = ?", [key, when]).rowcount:
                taken.append(f"{time.strftime('%Y-%m-%d %H:%M', time.localtime(when))}: {text}")
    return taken


def _is_for(project: list[str], root: Path, folder: Path) -> bool:
    if not project:
        return True
    from graphify.memory.filenames import kebab
    from graphify.support.projects import find_checkout

    checkout = find_checkout(folder, root)
    return checkout is not None and not {kebab(checkout.name), *checkout.keys}.isdisjoint(project)
