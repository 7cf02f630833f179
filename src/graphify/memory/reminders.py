"""The rules that share words with something an agent is about to do."""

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
from graphify.index.reach import node_of_file
from graphify.memory.memories import GLOBAL, RULE_TYPES, Memory, by_priority, find_memories, project_named
from graphify.memory.reader import Reader
from graphify.memory.reading import one_line, said_in
from graphify.recall.about_code import notes_about
from graphify.words import tokens, words

_CANDIDATES = 24
_MAX_RULE_CHARACTERS = 600  # characters of a rule
_SHORT = 160  # a rule that is no longer says nothing in passing
_TYPES = ("decision", "gotcha", "pattern")
_MAX_MEMORY_CHARACTERS = 400  # characters


class Reminder(NamedTuple):
    """A memory on one line. It is no `Rule`, since importing dataclasses would slow every tool call."""

    memory: Memory
    text: str


def fitting_rules(reader: Reader, weights: Mapping[str, float], but: Collection[str], most: int) -> list[Reminder]:
    """Best first. A failure counts as a rule only once it was reinforced; till then it is one thing that happened."""
    scores = _fitting(_scores(weights, lambda word: reader.index.notes_with(Phrase(word))))
    rows = reader.index.likely_rules(scores, reader.settings.memory_folder)
    ours = {name for name in {row[2] for row in rows} if project_named(name) in (reader.project, GLOBAL)}
    found = sorted((-scores[note], path) for note, path, project in rows if project in ours)
    order = {path: at for at, (_, path) in enumerate(found[: 4 * _CANDIDATES + len(but)])}
    memories = [
        one
        for one in find_memories(reader.index, reader.settings, paths=order)
        if one.active and one.id not in but and one.type in RULE_TYPES and (one.type != "failure" or one.reinforced)
    ]
    best = by_priority(sorted(memories, key=lambda one: order[one.path])[:_CANDIDATES])
    said = [(one, text) for one in best if (text := one_line(said_in(reader, one), _MAX_RULE_CHARACTERS))]
    return _confirmed(said, weights)[:most]


def _confirmed(rules: list[tuple[Memory, str]], weights: Mapping[str, float]) -> list[Reminder]:
    """By what each says now, since the index also has the titles that it links to. A word in passing counts half."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("""CREATE VIRTUAL TABLE rules USING fts5 (text, gist, tokenize = "porter ascii tokenchars '+#'")""")
        for at, (memory, text) in enumerate(rules):
            said = [" ".join(words(part)) for part in (text, _gist(memory, text))]
            db.execute("INSERT INTO rules (rowid, text, gist) VALUES (?, ?, ?)", [at, *said])

        def rules_with(column: str, word: str) -> list[int]:
            return [at for (at,) in db.execute(f"SELECT rowid FROM rules WHERE {column} MATCH ?", [f'"{word}"'])]

        anywhere = _scores(weights, partial(rules_with, "rules"))
        in_gist = _scores(weights, partial(rules_with, "gist"))
    scores = _fitting({at: (score + in_gist[at]) / 2 for at, score in anywhere.items()})
    return [Reminder(*rules[at]) for at in sorted(scores, key=lambda at: (-scores[at], at))]


def _gist(memory: Memory, text: str) -> str:
    """Of a long rule: its title, its tags, its first clause and what it sets as code."""
    if len(text) > _SHORT:
        code = re.findall(r"(?<!`)`([^` ][^`]*)`(?!`)", text)
        text = " ".join([memory.title, re.split(r"[.:;] |[。：；]", text)[0], *code])
    return " ".join([text, *memory.tags])


def _scores(weights: Mapping[str, float], having: Callable[[str], list[int]]) -> dict[int, float]:
    scores: defaultdict[int, float] = defaultdict(float)
    for word, weight in weights.items():
        for row in having(word):
            scores[row] += weight
    return scores


def _fitting(scores: dict[int, float]) -> dict[int, float]:
    return {row: score for row, score in scores.items() if score >= 1}


def within(rules: list[Reminder], budget: float) -> list[Reminder]:
    while rules and sum(tokens(rule.text) + 10 for rule in rules) > budget - 70:  # the rest is for the frame
        rules.pop()
    return rules


def memories_about(reader: Reader, file: str, but: Collection[str], most: int) -> list[Reminder]:
    """The closest first. Only a file that is in the graph has any."""
    node = node_of_file(reader.root, Path(os.path.realpath(file)))
    if not node or not (notes := notes_about(reader.index, node)):
        return []
    memories = [
        one
        for one in by_priority(find_memories(reader.index, reader.settings, paths=notes))
        if one.active and one.id not in but and one.project in (reader.project, GLOBAL)
        if one.type in _TYPES or (one.is_rule and one.type != "failure")
    ]
    closest = sorted(memories, key=lambda one: -notes[one.path][0])[:most]
    return [Reminder(one, text) for one in closest if (text := one_line(said_in(reader, one), _MAX_MEMORY_CHARACTERS))]
