"""Where recall starts: every note that answers the query by itself, and how well."""

import re
from collections import Counter
from collections.abc import Collection, Container, Mapping
from datetime import date, timedelta
from math import log
from pathlib import Path
from typing import NamedTuple

from graphify import feedback
from graphify.errors import GraphifyError
from graphify.index.database import Index
from graphify.index.queries.text import Phrase
from graphify.notes.dates import Period, periods_in
from graphify.notes.names import MAX_NAME_TERMS, NameFinder
from graphify.recall import keywords
from graphify.recall.hit import Hit
from graphify.recall.keywords import best_by_note, scaled
from graphify.recall.query import Term
from graphify.recall.scope import tagged
from graphify.recall.spread import Neighbours
from graphify.words import STOP_WORDS, fold_word, term_pattern, words

MEANING_SHARE = 0.45
_DATE_WEIGHT = 1.2
_LEAST_NAME = 0.7
_MAX_WORDS = 200
_UNCAPITALISED = 0.4
_DAYS_AFTER = 10  # what happened on a day is often written down a little later
_AFTERWARDS = 0.7


class Meaning(NamedTuple):
    """How like the query each passage is, by vectors."""

    passages: dict[int, float]
    beyond_chance: set[int]  # the notes that are more like it than an unrelated query would find any


class Seeds(NamedTuple):
    notes: dict[int, float]  # by file id; the best has 1
    passages: dict[int, float]
    weights: dict[Term, float]
    asked: list[Term]  # what the query wants to know about the notes it names


class SeedSource(NamedTuple):
    """Seeds from outside the index, such as shared memories. One that has no note in the vault has a negative id."""

    graph: Neighbours  # the vault's, with their links
    scores: Mapping[int, float] = {}  # by file id; the best has at most 1
    whole: Mapping[int, Hit] = {}  # the hits of those with no note, with all their text
    snippets: Mapping[int, Hit] = {}  # the same, with a snippet
    wanted: Collection[int] = ()  # those of them that pass the filters

    @property
    def paths(self) -> dict[int, str]:
        return {key: hit.path for key, hit in self.whole.items()}

    def added_to(self, seeds: Seeds, closed: Container[int]) -> Seeds:
        better = {note: score for note, score in self.scores.items() if score > seeds.notes.get(note, 0)}
        return seeds._replace(notes=seeds.notes | {note: better[note] for note in better if note not in closed})


def find_seeds(
    index: Index,
    query: str,
    note_count: int,
    closed: Collection[int],
    meaning: Meaning | None,
    groups: list[Collection[int]],
) -> Seeds:
    """`groups` are notes whose best are wanted, even if the vault has many better ones."""
    names, tags, dates = (
        by_name(index, query, note_count),
        by_tag(index, query),
        by_date(index, query),
    )
    alike = meaning.beyond_chance if meaning else ()
    matches = keywords.match(index, query, closed, [*groups, names.notes, tags, dates, alike])
    scores, passages = matches.notes, matches.passages
    if meaning:
        scores, passages = _with_meaning(scores, passages, meaning)
    for note, rarity in names.notes.items():
        if note not in scores and rarity < _LEAST_NAME:  # the query is about something else, and shares a word
            continue
        # Of two notes that are both named, the one with the longer title is no better an answer.
        score = scores.get(note, 0)
        scores[note] = score + rarity * (1 - score) + rarity
    for found, weight in ((tags, 1), (dates, _DATE_WEIGHT)):
        for note, score in found.items():
            scores[note] = scores.get(note, 0) + weight * score
    asked = [term for term in matches.weights if not term.optional and term.phrase not in names.words]
    open_scores = {note: score for note, score in scores.items() if score > 0 and note not in closed}
    return Seeds(scaled(open_scores), passages, matches.weights, asked)


def _with_meaning(
    notes: dict[int, float], passages: dict[int, float], meaning: Meaning
) -> tuple[dict[int, float], dict[int, float]]:
    """Likeness reorders the notes that have the query's words, and adds others only where it is beyond chance."""
    best = best_by_note(meaning.passages)
    low, high = min(best.values(), default=0), max(best.values(), default=0)

    def mixed(score: float, likeness: float) -> float:
        return (1 - MEANING_SHARE) * score + MEANING_SHARE * ((likeness - low) / (high - low) if high > low else 1)

    found = notes.keys() | meaning.beyond_chance
    by_words = scaled(passages)
    return (
        scaled({note: mixed(notes.get(note, 0), best.get(note, low)) for note in found}),
        {passage: mixed(by_words.get(passage, 0), like) for passage, like in meaning.passages.items()},
    )


def meaning_of(index: Index, root: Path, query: str) -> Meaning | None:
    from graphify.index.vectors import vectors_file  # hooks recall without vectors

    if not query.strip() or not vectors_file(root).exists():
        return None
    from graphify.recall.embed import compare

    try:
        return compare(index, root, query)
    except GraphifyError as error:
        feedback.warn(f"recall goes without vectors: {error}")
        return None


class Named(NamedTuple):
    notes: dict[int, float]
    words: set[str]  # those of the query that are spent on clear names


def by_name(index: Index, query: str, note_count: int) -> Named:
    written = term_pattern(query).findall(query)[:_MAX_WORDS]
    parts = list(map(fold_word, written))
    runs = {" ".join(parts[at : at + 1 + more]) for at in range(len(parts)) for more in range(MAX_NAME_TERMS)}
    known = [(name, note) for name, _, note in index.names(runs)]
    spans = {
        name: any(word != word.lower() for word in written[first : last + 1])
        for name, first, last in NameFinder(name for name, _ in known).spans(parts)
    }
    named = Named({}, set())
    for name, capitalised in spans.items():
        if words(name) == words(query):
            score = 1.0
        elif STOP_WORDS.issuperset(words(name)):
            continue
        else:
            score = _rarity(index.count_matches(Phrase(" ".join(words(name)))), note_count)
        # Someone who capitalises one title means the words of another as words: `the place of birth of Ada Lovelace`.
        if any(spans.values()) and not capitalised:
            score *= _UNCAPITALISED
        else:
            named.words.update(words(name))
        named.notes.update({note: max(score, named.notes.get(note, 0)) for key, note in known if key == name})
    return named


def by_tag(index: Index, query: str) -> dict[int, float]:
    """For a tag written with its hash. Without one it is a word like any other, and search finds it."""
    return {note: 1.0 for tag in re.findall(r"(?<!\S)#([\w/-]+)", query)[:10] for note in tagged(index, tag)}


def by_date(index: Index, query: str) -> dict[int, float]:
    if not (periods := periods_in(query)[:5]):
        return {}
    dated = [(file.id, file.date) for file in index.files(after="")]
    days = Counter(day for _, day in dated)
    scores = dict.fromkeys(days, 0.0)
    for period in periods:
        fits = {day: _fit(period, date.fromisoformat(day)) for day in days}
        rarity = _rarity(sum(days[day] for day in days if fits[day] == 1), len(dated))
        scores = {day: max(scores[day], fits[day] * rarity) for day in days}
    return {note: scores[day] for note, day in dated if scores[day]}


def _rarity(count: int, among: int) -> float:
    return log((among + 1) / max(1, count)) / log(among + 1) if among else 0


def _fit(period: Period, day: date) -> float:
    first, last = period.days(day.year)
    if first <= day <= last:
        return 1
    return _AFTERWARDS * max(0, 1 - (day - last) / timedelta(_DAYS_AFTER)) if day > last else 0
