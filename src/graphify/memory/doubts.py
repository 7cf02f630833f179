"""Pairs of memories that may contradict each other and that nobody has settled, and how a doubt is worded."""

from collections.abc import Iterable
from typing import NamedTuple

from graphify.index.queries.memories import MAY_CONFLICT
from graphify.memory.memories import GLOBAL, Memory, find_memories
from graphify.memory.reader import Reader
from graphify.memory.reading import one_line

_MAX_RULE = 600  # characters

HOW_TO_SETTLE = (
    "Follow the newer for now. When it matters, ask the user which holds, and settle it: revise_memory with"
    " `supersedes` or `keep_both`, or `graphify settle ID ID --keep newer|older|both`."
)


class Pair(NamedTuple):
    """Two active memories, of which the newer may reverse the older."""

    newer: Memory
    older: Memory


def unsettled_pairs(reader: Reader, project: str | None = None) -> list[Pair]:
    """Return the pairs that `may_conflict_with` records, newest first: all, or those that hold in a project."""
    if not (links := reader.index.linked_by(MAY_CONFLICT)):
        return []
    found = find_memories(reader.index, reader.settings, paths={path for link in links for path in link})
    active = {each.path: each for each in found if each.active and (not project or each.project in (project, GLOBAL))}
    return newest_first(pair_of(active[one], active[other]) for one, other in links if {one, other} <= active.keys())


def pair_of(one: Memory, other: Memory) -> Pair:
    """Order two memories by date. Of one day, the first is taken to be the newer."""
    return Pair(one, other) if (one.created or "") >= (other.created or "") else Pair(other, one)


def newest_first(pairs: Iterable[Pair]) -> list[Pair]:
    """Sort pairs, and keep each once, whichever way round it comes."""
    distinct: dict[frozenset[str], Pair] = {}
    for pair in pairs:
        distinct.setdefault(frozenset(memory.path for memory in pair), pair)
    return sorted(distinct.values(), key=lambda pair: [memory.created or "" for memory in pair], reverse=True)


def label_of(memory_id: str, created: str | None, until: object) -> str:
    """Return a memory's id and dates, as in `m3f9a0c41d2, 2026-03-09, until 2026-03-15`."""
    return ", ".join(filter(None, [memory_id, created, f"until {until}" if until else ""]))


def quoted_rule(rule: Memory, text: str) -> str:
    """Return a rule's text on one line, with its label."""
    return f"{one_line(text, _MAX_RULE)} ({label_of(rule.id, rule.created, rule.until)})"


def pair_remarks(pairs: list[Pair]) -> dict[str, str]:
    """Return, by path, what to say beside a memory that is shown without the other of its pair."""
    remarks: dict[str, str] = {}
    for newer, older in pairs:
        remarks.setdefault(
            newer.path, f"unsettled: may reverse the older {label_of(older.id, older.created, older.until)}"
        )
    for newer, older in pairs:  # that it may be reversed matters more
        remarks[older.path] = (
            f"unsettled: may be reversed by the newer {label_of(newer.id, newer.created, newer.until)}"
        )
    return remarks
