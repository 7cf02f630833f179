"""A note that `supersedes` another takes over its relevance."""

from collections.abc import Container

from graphify.index.database import Index
from graphify.recall.spread import Reached, Route

_OUTDATED = 0.3  # of its successor's relevance, at most


def successors(db: Index, closed: Container[str]) -> dict[str, str]:
    """For each superseded note, the newest that supersedes it. Notes that supersede each other cancel out."""
    rows = db.execute(
        "SELECT target, source FROM edges INDEXED BY edges_superseding JOIN files ON path = source"
        " WHERE lower(property) = 'supersedes' AND target != source ORDER BY date, source"
    )
    newer = {old: new for old, new in rows if new not in closed}
    return {old: new for old, new in newer.items() if old not in chain(old, newer)[1:]}


def hand_over(reached: Reached, newer: dict[str, str], only_found: bool) -> None:
    """With `only_found`, no note becomes a hit that was none before."""
    relevance, routes = reached
    chains = sorted((chain(old, newer) for old in newer if old in relevance), key=len, reverse=True)
    for line in chains:
        for steps, new in enumerate(line[1:], 2):
            if relevance[line[0]] > relevance.get(new, 0) and (new in relevance or not only_found):
                relevance[new] = relevance[line[0]]
                if not only_found:
                    routes[new] = _without_loops((*routes[line[0]], *line[1:steps]))
    for old in sorted(relevance.keys() & newer.keys(), key=lambda old: len(chain(old, newer))):
        if found := [relevance[new] for new in chain(old, newer)[1:] if new in relevance]:
            relevance[old] = min(relevance[old], _OUTDATED * found[0])


def chain(note: str, newer: dict[str, str]) -> list[str]:
    """The note and its successors. If they go round in a circle, the last is one that came before."""
    notes, seen = [note], set()
    while note in newer and note not in seen:
        seen.add(note)
        notes.append(note := newer[note])
    return notes


def _without_loops(route: Route) -> Route:
    return route[: route.index(route[-1]) + 1]
