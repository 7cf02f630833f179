"""Notes that a query picks out by their name, their tag or their date. Each is scored by how few others share that."""

import re
from collections import Counter
from datetime import date, timedelta
from math import log
from typing import NamedTuple

from graphify.index.database import Index
from graphify.index.queries.text import Phrase
from graphify.notes.dates import Period, periods_in
from graphify.notes.names import MAX_NAME_TERMS, NameFinder
from graphify.recall.scope import tagged
from graphify.words import STOP_WORDS, fold_word, term_pattern, words

_MAX_TERMS = 200
_UNCAPITALISED = 0.4
_DAYS_AFTER = 10  # what happened on a day is often written down a little later
_AFTERWARDS = 0.7


class Named(NamedTuple):
    notes: dict[int, float]
    words: set[str]  # those of the query that are spent on clear names


def by_name(index: Index, query: str, note_count: int) -> Named:
    written = term_pattern(query).findall(query)[:_MAX_TERMS]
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
