"""Find the memories to show an agent before a tool call: rules that match it, and memories about its file."""

import os
import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from graphify.index.queries.text import Phrase
from graphify.memory.doubts import pair_remarks, unsettled_pairs
from graphify.memory.memories import GLOBAL, RULE_TYPES, Memory, by_priority, find_memories, project_named
from graphify.memory.reader import Reader
from graphify.memory.reading import memory_text, one_line
from graphify.support.words import estimate_tokens, words

_CANDIDATES = 24
_MAX_RULE_CHARACTERS = 600
_SHORT_RULE = 160  # characters; in a rule of up to this length, every word counts in full
_MAX_MEMORY_CHARACTERS = 400


class Reminder(NamedTuple):
    """A memory on one line. It is no `Rule`, since importing dataclasses would slow every tool call."""

    memory: Memory
    text: str


def matching_rules(reader: Reader, weights: Mapping[str, float], but: Collection[str], most: int) -> list[Reminder]:
    """Return up to `most` matching rules, best first. A failure counts as a rule only once it was reinforced."""
    matches = _scores(weights, lambda word: reader.index.notes_with(Phrase(word)))
    scores = {note: score for note, score in matches.items() if score >= 1}
    rows = reader.index.likely_rules(scores, reader.settings.memory_folder)
    ours = {name for name in {project for _, _, project in rows} if project_named(name) in (reader.project, GLOBAL)}
    found = sorted((-scores[note], path) for note, path, project in rows if project in ours)
    order = {path: rank for rank, (_, path) in enumerate(found[: 4 * _CANDIDATES + len(but)])}
    candidates = find_memories(reader.index, reader.settings, paths=order)
    rules = [rule for rule in candidates if rule.active and rule.id not in but and rule.type in RULE_TYPES]
    memories = [rule for rule in rules if rule.type != "failure" or (rule.reinforced and rule.is_rule)]
    best = by_priority(sorted(memories, key=lambda memory: order[memory.path])[:_CANDIDATES])
    return _with_doubts(reader, _rescored(_as_reminders(reader, best, _MAX_RULE_CHARACTERS), weights)[:most])


def _rescored(rules: list[Reminder], weights: Mapping[str, float]) -> list[Reminder]:
    """Score each rule by its own text, since the index also has linked titles. A word outside the gist counts half."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("""CREATE VIRTUAL TABLE rules USING fts5 (text, gist, tokenize = "porter ascii tokenchars '+#'")""")
        for row, (memory, text) in enumerate(rules):
            columns = [" ".join(words(part)) for part in (text, _gist(memory, text))]
            db.execute("INSERT INTO rules (rowid, text, gist) VALUES (?, ?, ?)", [row, *columns])

        def rules_with(column: str, word: str) -> list[int]:
            return [row for (row,) in db.execute(f"SELECT rowid FROM rules WHERE {column} MATCH ?", [f'"{word}"'])]

        anywhere = _scores(weights, partial(rules_with, "rules"))
        in_gist = _scores(weights, partial(rules_with, "gist"))
    scores = {row: (score + in_gist[row]) / 2 for row, score in anywhere.items()}
    return [rules[row] for row in sorted(scores, key=lambda row: (-scores[row], row)) if scores[row] >= 1]


def _gist(memory: Memory, text: str) -> str:
    """Return a rule's tags and text; of a long rule, only its title, first clause and code."""
    if len(text) > _SHORT_RULE:
        code = re.findall(r"(?<!`)`([^` ][^`]*)`(?!`)", text)
        text = " ".join([memory.title, re.split(r"[.:;] |[。：；]", text)[0], *code])
    return " ".join([text, *memory.tags])


def _scores(weights: Mapping[str, float], rows_with: Callable[[str], list[int]]) -> dict[int, float]:
    scores: defaultdict[int, float] = defaultdict(float)
    for word, weight in weights.items():
        for row in rows_with(word):
            scores[row] += weight
    return scores


def within_budget(rules: list[Reminder], budget: float) -> list[Reminder]:
    """Drop rules from the end until the rest fit a budget of tokens."""
    while rules and sum(estimate_tokens(rule.text) + 10 for rule in rules) > budget - 70:  # the rest is for the frame
        rules.pop()
    return rules


def memories_about(reader: Reader, file: str, but: Collection[str], most: int) -> list[Reminder]:
    """Return the memories about a file of code and its callers, closest first. The file must be in the graph."""
    from graphify.index.inventory import node_of_file  # most tool calls do not need these
    from graphify.recall.about_code import notes_about

    node = node_of_file(reader.root, Path(os.path.realpath(file)))
    if not node or not (notes := notes_about(reader.index, node)):
        return []
    memories = [
        memory
        for memory in by_priority(find_memories(reader.index, reader.settings, paths=notes))
        if memory.active and memory.id not in but and memory.project in (reader.project, GLOBAL)
        if memory.type in ("decision", "gotcha", "pattern") or (memory.is_rule and memory.type != "failure")
    ]
    closest = sorted(memories, key=lambda memory: -notes[memory.path][0])[:most]
    return _with_doubts(reader, _as_reminders(reader, closest, _MAX_MEMORY_CHARACTERS))


def _with_doubts(reader: Reader, reminders: list[Reminder]) -> list[Reminder]:
    remarks = pair_remarks(unsettled_pairs(reader, reader.project)) if reminders else {}
    return [
        Reminder(memory, f"{text} [{remarks[memory.path]}]" if memory.path in remarks else text)
        for memory, text in reminders
    ]


def _as_reminders(reader: Reader, memories: list[Memory], longest: int) -> list[Reminder]:
    return [Reminder(memory, text) for memory in memories if (text := one_line(memory_text(reader, memory), longest))]
