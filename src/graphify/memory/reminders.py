"""Find the memories to show an agent before a tool call: rules that match it, and memories about its file."""

import os
import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import closing
from enum import IntEnum
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from graphify.index.queries.text import Phrase
from graphify.memory.doubts import pair_remarks, unsettled_pairs
from graphify.memory.forbids.stored import forbidding_notes, prohibitions_in
from graphify.memory.memories import GLOBAL, Memory, by_priority, find_memories, project_named, text_in
from graphify.memory.reader import Reader
from graphify.memory.reading import memory_text, one_line, read_or_warn
from graphify.support.words import estimate_tokens, words

_CANDIDATES = 16
_BATCH = 300  # notes that are looked up at once
_MAX_RULE_CHARACTERS = 600
_EVERYDAY_VERBS = ("install", "build", "check", "start", "stop", "update", "create", "apply", "remove", "sync")
_SHORT_RULE = 160  # characters; in a rule of up to this length, every word counts in full


class Fit(IntEnum):
    """How well a memory fits a call. It is shown again only for a call that it fits better."""

    NONE = 0
    HINT = 1  # they share a subject
    FILE = 2  # it names the call's file
    NAMED = 3  # it names what the call runs
    EXACT = 4  # it names the program and its subcommand, or the call goes against it


class CallSubject(NamedTuple):
    """What a tool call is about."""

    weights: Mapping[str, float]  # by word
    acts: Collection[str]  # the words for what it runs, calls or imports
    steps: list[str]  # its commands, or the lines that it writes


class Reminder(NamedTuple):
    """A memory on one line. It is no `Rule`, since importing dataclasses would slow every tool call."""

    memory: Memory
    text: str
    fit: Fit = Fit.NONE


def matching_rules(reader: Reader, call: CallSubject, spent: Mapping[str, Fit], most: int) -> list[Reminder]:
    """Return up to `most` rules that fit the call better than they were `spent` on, best first.

    A failure counts as a rule only once it was reinforced.
    """
    likely = memories_among(reader, _likely_rules(reader, call), limit=_CANDIDATES, only=partial(_is_open_rule, spent))
    best = not_enforced(reader, likely)
    fitting = [(fit, rule) for fit, rule in _fits(reader, best, call) if fit > spent.get(rule.id, Fit.NONE)]
    fits = {rule.path: fit for fit, rule in fitting}
    shown = as_reminders(reader, [rule for _, rule in fitting[:most]], _MAX_RULE_CHARACTERS)
    return [reminder._replace(fit=fits[reminder.memory.path]) for reminder in shown]


def _likely_rules(reader: Reader, call: CallSubject) -> Iterator[tuple[str, str | None]]:
    """Yield the path and project of the rules that share enough words, best first. Few are wanted of thousands."""
    scores = _scores(call.weights, lambda word: reader.index.notes_with(Phrase(word)))
    notes = sorted((note for note, score in scores.items() if score >= 1), reverse=True)
    notes.sort(key=scores.__getitem__, reverse=True)
    for start in range(0, len(notes), _BATCH):
        rows = reader.index.likely_rules(notes[start : start + _BATCH], reader.settings.memory_folder)
        yield from ((path, project) for _, path, project in sorted(rows, key=lambda row: (-scores[row[0]], row[1])))


def _is_open_rule(spent: Mapping[str, Fit], memory: Memory) -> bool:
    is_rule = memory.is_rule and (memory.type != "failure" or memory.reinforced > 0)
    return is_rule and spent.get(memory.id) != Fit.EXACT


def not_enforced(reader: Reader, memories: list[Memory], *, on_files: bool = False) -> list[Memory]:
    """Leave out the rules that stop calls, or `on_files` those that guard a path. No other call needs them."""
    found = prohibitions_in(forbidding_notes(reader)) if memories else []
    enforced = {one.path for one in found if not on_files or one.entry.action != "run"}
    return [memory for memory in memories if memory.path not in enforced]


def _holds_here(reader: Reader, project: str | None) -> bool:
    return project_named(project) in (reader.project, GLOBAL)


def _fits(reader: Reader, rules: list[Memory], call: CallSubject) -> list[tuple[Fit, Memory]]:
    """Judge each rule by its own text, since the index also has linked titles. A word outside the gist counts half."""
    if not rules:
        return []
    texts = [one_line(text_to_match(reader, rule), _MAX_RULE_CHARACTERS) for rule in rules]
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("""CREATE VIRTUAL TABLE rules USING fts5 (text, gist, tokenize = "porter ascii tokenchars '+#'")""")
        for row, (rule, text) in enumerate(zip(rules, texts, strict=True)):
            columns = [" ".join(words(part)) for part in (text, _gist(rule, text))]
            db.execute("INSERT INTO rules (rowid, text, gist) VALUES (?, ?, ?)", [row, *columns])

        def rules_with(column: str, word: str) -> list[int]:
            return [row for (row,) in db.execute(f"SELECT rowid FROM rules WHERE {column} MATCH ?", [f'"{word}"'])]

        anywhere = _scores(call.weights, partial(rules_with, "rules"))
        in_gist = _scores(call.weights, partial(rules_with, "gist"))
        acts_named = _scores(dict.fromkeys(call.acts, 1), partial(rules_with, "gist"))
    scores = {row: (score + in_gist[row]) / 2 for row, score in anywhere.items()}
    fitting = [row for row, score in scores.items() if score >= 1 and not _only_seems_to_fit(call, texts[row], score)]
    fits = {row: _fit(call, texts[row], acts_named[row]) for row in fitting}
    return [(fits[row], rules[row]) for row in sorted(fits, key=lambda row: (fits[row] <= Fit.HINT, -scores[row], row))]


def _only_seems_to_fit(call: CallSubject, rule: str, score: float) -> bool:
    """`Install the hooks` is not about `pip install`, and what to do about an error waits for that error."""
    verb = rule.partition(" ")[0].lower()
    if verb in ("if", "when"):
        return bool(re.match(r"[^,]*\b(?:says|complains|throws|fails? with|you (?:see|get))\b", rule))
    return verb in _EVERYDAY_VERBS and score - call.weights.get(verb, 0) < 0.5


def _fit(call: CallSubject, rule: str, acts_named: float) -> Fit:
    if not call.steps:
        return Fit.HINT
    from graphify.memory.obeying import Conduct, conduct_of  # a call that fits no rule need not load it

    by_words = Fit.EXACT if acts_named > 1 else Fit.NAMED if acts_named else Fit.HINT
    by_conduct = {
        Conduct.BREAKS: Fit.EXACT,
        Conduct.IS_OCCASION: Fit.EXACT if acts_named else Fit.HINT,
        Conduct.SEEMS_TO_OBEY: Fit.HINT,
        Conduct.OBEYS: Fit.NONE,
    }
    return by_conduct.get(conduct_of(call.steps, rule), by_words)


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


def memories_among(
    reader: Reader, rows: Iterable[tuple[str, str | None]], *, limit: int, only: Callable[[Memory], bool] = bool
) -> list[Memory]:
    """Return the first active memories that hold in the project, the weightiest first. A row is a path and project."""
    # Room is left for those that turn out to be retired.
    ours = islice((path for path, project in rows if _holds_here(reader, project)), 3 * limit)
    order = {path: rank for rank, path in enumerate(ours)}
    found = find_memories(reader.index, reader.settings, paths=order) if order else []
    active = sorted(
        (memory for memory in found if memory.active and only(memory)), key=lambda memory: order[memory.path]
    )
    return by_priority(active[:limit])


def text_to_match(reader: Reader, memory: Memory) -> str:
    """Return a memory's text for matching, and never for showing: a plain line skips the slow secret filter."""
    text = text_in(read_or_warn(reader, memory.path))
    return memory_text(reader, memory) if any(mark in text for mark in ("\n", "%%", "<")) else text


def memories_about(reader: Reader, file: str) -> list[Memory]:
    """Return the memories about a file's symbols and its callers, closest first. The file must be in the graph."""
    from graphify.index.inventory import node_of_file  # most tool calls do not need these
    from graphify.recall.about_code import notes_about

    node = node_of_file(reader.root, Path(os.path.realpath(file)))
    if not node or not (notes := notes_about(reader.index, node)):
        return []
    memories = [
        memory
        for memory in by_priority(find_memories(reader.index, reader.settings, paths=notes))
        if memory.active and memory.project in (reader.project, GLOBAL)
        if memory.type in ("decision", "gotcha", "pattern") or (memory.is_rule and memory.type != "failure")
    ]
    return sorted(memories, key=lambda memory: -notes[memory.path][0])


def as_reminders(reader: Reader, memories: list[Memory], longest: int) -> list[Reminder]:
    """Return what may be shown of each memory, in at most `longest` characters, and any doubt about it."""
    remarks = pair_remarks(unsettled_pairs(reader, reader.project)) if memories else {}
    return [
        Reminder(memory, f"{text} [{remarks[memory.path]}]" if memory.path in remarks else text)
        for memory in memories
        if (text := one_line(memory_text(reader, memory), longest))
    ]
