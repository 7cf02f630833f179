"""A note that `supersedes` another takes over its relevance."""

from collections.abc import Container
from math import inf
from typing import TYPE_CHECKING

from graphify.index.database import Index

if TYPE_CHECKING:
    from graphify.recall.spread import Reached

_OUTDATED = 0.3  # of its successor's relevance, at most


def successors(index: Index, excluded: Container[str]) -> dict[str, str]:
    """Return the newest successor of each superseded note. Notes that supersede each other cancel out."""
    return {old: news[-1] for old, news in all_successors(index, excluded).items()}


def all_successors(index: Index, excluded: Container[str]) -> dict[str, list[str]]:
    """Return the successors of each superseded note, oldest first. A note has several if it was split."""
    newer: dict[str, list[str]] = {}
    for old, new in index.supersessions():
        if new not in excluded:
            newer.setdefault(old, []).append(new)
    newest = {old: news[-1] for old, news in newer.items()}
    return {old: news for old, news in newer.items() if old not in successor_chain(old, newest)[1:]}


def transfer_relevance(reached: "Reached", newer: dict[str, list[str]], only_found: bool) -> None:
    """Move relevance from superseded notes to their successors. With `only_found`, no new note becomes a hit."""
    relevance, routes = reached
    order = _oldest_first(newer)
    carried = dict(relevance)
    for old in order:
        for new in newer.get(old, ()):
            if carried.get(old, 0) > carried.get(new, 0):
                carried[new] = carried[old]
                if not only_found:
                    route = (*routes[old], new)
                    routes[new] = route[: route.index(new) + 1]  # without a loop
    relevance.update({note: carried[note] for note in order if note in (relevance if only_found else carried)})
    ceilings: dict[str, float] = {}  # for the notes that each supersedes
    for note in reversed(order):
        ceilings[note] = min((ceilings.get(new, inf) for new in newer.get(note, ())), default=inf)
        if note in relevance:
            relevance[note] = min(relevance[note], ceilings[note])
            ceilings[note] = _OUTDATED * relevance[note]


def successor_chain(note: str, newer: dict[str, str]) -> list[str]:
    """Return the note and its successors. If they form a cycle, the last is one that came before."""
    notes = [note]
    seen = set()
    while note in newer and note not in seen:
        seen.add(note)
        note = newer[note]
        notes.append(note)
    return notes


def _oldest_first(newer: dict[str, list[str]]) -> list[str]:
    """Order each note before those that supersede it. A cycle starts anywhere."""
    newest_first: list[str] = []
    seen: set[str] = set()
    waiting = [(note, False) for note in sorted(newer)]
    while waiting:
        note, is_done = waiting.pop()
        if is_done:
            newest_first.append(note)
        elif note not in seen:
            seen.add(note)
            waiting += [(note, True), *((new, False) for new in newer.get(note, ()))]
    return newest_first[::-1]
