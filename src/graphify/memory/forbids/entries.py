"""How an entry of `forbids` is spelled, as in `edit vendor/` and `run git push --force without asking`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

FORBIDS = "forbids"
_ACTIONS = ("edit existing", "edit", "delete", "commit", "run")
_ASKS = " without asking"
_NONE = ("", "none")


class Entry(NamedTuple):
    """One thing that a rule forbids."""

    action: str  # one of `_ACTIONS`
    target: str  # a path, or for `run` a command
    is_direct: bool = False  # a generator may write the path, and a runner may start the command
    asks: bool = False  # the user is asked, and the call is never denied

    def __str__(self) -> str:
        manner = _manner(self.action) if self.is_direct else ""
        return f"{self.action} {self.target}{manner}{_ASKS if self.asks else ''}"


def read_entry(written: str) -> Entry | None:
    """Read an entry, or return None if it names nothing. One without an action is a path if it looks like one."""
    text = " ".join(written.replace("`", "").split())
    asks = text.endswith((_ASKS, f"{_ASKS} me"))
    text = text.rpartition(_ASKS)[0] if asks else text
    first, second, *_ = [*text.lower().replace(":", " ").split(), "", ""]
    action = f"{first} {second}" if f"{first} {second}" in _ACTIONS else first if first in _ACTIONS else ""
    target = text[len(action) :].removeprefix(":").strip()
    if not action:
        action = "edit" if re.fullmatch(r"\S*[./*]\S*|[A-Z]\S*", target.removesuffix(_manner("edit"))) else "run"
    is_direct = target.endswith(_manner(action))
    target = target.removesuffix(_manner(action))
    return Entry(action, target, is_direct=is_direct, asks=asks) if any(map(str.isalnum, target)) else None


def entries_in(value: object) -> list[Entry]:
    """Return the entries of the property as someone wrote it: a list, or a single text."""
    entries = []
    for item in value if isinstance(value, list) else [value]:
        # YAML reads `- run: pip` as a map.
        texts = [f"{key} {target}" for key, target in item.items()] if isinstance(item, dict) else [item]
        entries += [read_entry(text) for text in texts if isinstance(text, str) and text.lower() not in _NONE]
    return [entry for entry in entries if entry]


def entries_given(given: str | Iterable[str] | None) -> list[str] | None:
    """Spell the entries that a caller gave. "none" clears them, and None leaves them to the rule's words."""
    if given is None:
        return None
    items = [item.strip() for item in ([given] if isinstance(given, str) else given)]
    named = [item for item in items if item.lower() not in _NONE]
    for item in named:
        if not read_entry(item):
            raise ValueError(f'forbids: {item!r} names no path or command; write "edit vendor/" or "run pip"')
    return list(dict.fromkeys(map(str, entries_in(named))))


def _manner(action: str) -> str:
    return " directly" if action == "run" else " by hand"
