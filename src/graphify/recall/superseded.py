"""A note that `supersedes` another takes over its relevance."""

from collections.abc import Container
from math import inf

from graphify.index.database import Index
from graphify.recall.about_code import Route
from graphify.recall.spread import Reached

_OUTDATED = 0.3  # of its successor's relevance, at most


def successors(index: Index, closed: Container[str]) -> dict[str, str]:
    """For each superseded note, the newest that supersedes it. Notes that supersede each other cancel out."""
    return {old: news[-1] for old, news in all_successors(index, closed).items()}


def all_successors(index: Index, closed: Container[str]) -> dict[str, list[str]]:
    """Oldest first. A note has several if it was split."""
    heirs: dict[str, list[str]] = {}
    for old, new in index.supersessions():
        if new not in closed:
            heirs.setdefault(old, []).append(new)
    newest = {old: news[-1] for old, news in heirs.items()}
    return {old: news for old, news in heirs.items() if old not in chain(old, newest)[1:]}


def hand_over(reached: Reached, heirs: dict[str, list[str]], only_found: bool) -> None:
    """With `only_found`, no note becomes a hit that was none before."""
    relevance, routes = reached
    order = _oldest_first(heirs)
    carried = dict(relevance)
    for old in order:
        for new in heirs.get(old, ()):
            if carried.get(old, 0) > carried.get(new, 0):
                carried[new] = carried[old]
                if not only_found:
                    routes[new] = _without_loops((*routes[old], new))
    relevance.update({note: carried[note] for note in order if note in (relevance if only_found else carried)})
    ceilings: dict[str, float] = {}  # for the notes that each supersedes
    for note in reversed(order):
        ceilings[note] = min((ceilings.get(new, inf) for new in heirs.get(note, ())), default=inf)
        if note in relevance:
            relevance[note] = min(relevance[note], ceilings[note])
            ceilings[note] = _OUTDATED * relevance[note]


def chain(note: str, newer: dict[str, str]) -> list[str]:
    """The note and its successors. If they go round in a circle, the last is one that came before."""
    notes, seen = [note], set()
    while note in newer and note not in seen:
        seen.add(note)
        notes.append(note := newer[note])
    return notes


def _without_loops(route: Route) -> Route:
    return route[: route.index(route[-1]) + 1]


def _oldest_first(heirs: dict[str, list[str]]) -> list[str]:
    """Each note before those that supersede it. Of a circle, some one comes first."""
    newest_first: list[str] = []
    seen: set[str] = set()
    waiting = [(note, False) for note in sorted(heirs)]
    while waiting:
        note, is_done = waiting.pop()
        if is_done:
            newest_first.append(note)
        elif note not in seen:
            seen.add(note)
            waiting += [(note, True), *((new, False) for new in heirs.get(note, ()))]
    return newest_first[::-1]
