"""BM25 of notes and of their passages, from the full-text tables."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from math import inf, log
from typing import NamedTuple, TypeVar

from graphify.index.database import Index
from graphify.index.queries.text import PASSAGE_BITS
from graphify.recall.fulltext import forms_of, look_up
from graphify.recall.query import Term, terms_of
from graphify.recall.shortlist import LARGE, shortlist
from graphify.recall.topic import is_on_topic, notes_on_topic

Key = TypeVar("Key")

_PASSAGE_SHARE = 0.6
_NO_PASSAGE = 0.18  # just keeps a note among the hits when only its tags or a repeated line match
SHORT_FORMS = range(4, 7)  # a word this long that no note has may be short for one, as `auth` is


class Matches(NamedTuple):
    notes: dict[int, float]  # by file id; the best has 1
    passages: dict[int, float]
    weights: dict[Term, float]  # rarer terms weigh more


def match(index: Index, query: str, closed: Collection[int] = (), groups: Iterable[Collection[int]] = ()) -> Matches:
    """Of a large vault, only a shortlist is scored. None of `closed` is on it, and the best of each group are."""
    note_count, english, passage_count = index.search_totals()
    if not note_count:
        return Matches({}, {}, {})
    terms = [_as_short_form(index, term, note_count) for term in terms_of(query, english / note_count)]
    among = shortlist(index, terms, note_count, closed, groups) if note_count > LARGE else None
    notes: defaultdict[int, float] = defaultdict(float)
    passages: defaultdict[int, float] = defaultdict(float)
    found_in, rarity, weights = {}, {}, {}
    for term in terms:
        found_in[term], having = look_up(index, "note", note_count, term, among)
        rarity[term] = idf(note_count, max(1, having))
        weights[term] = weight = term.weight * rarity[term]
        if not found_in[term]:
            continue
        for note, frequency in found_in[term].items():
            notes[note] += weight * frequency
        in_passages, having = look_up(index, "passage", passage_count, term, among)
        # In a vault of few long notes, most words are in most notes, and only the passages tell which are rare.
        weight = (weight + term.weight * idf(passage_count, having)) / 2
        for passage, frequency in in_passages.items():
            passages[passage] += weight * frequency
    if not is_on_topic(found_in, rarity, passage_count):
        return Matches({}, {}, weights)
    telling = notes_on_topic(found_in)
    whole, best = (
        scaled({note: score for note, score in notes.items() if note in telling}),
        scaled(best_by_note(passages)),
    )
    mixed = {
        note: (1 - _PASSAGE_SHARE) * score + _PASSAGE_SHARE * best.get(note, _NO_PASSAGE)
        for note, score in whole.items()
    }
    return Matches(scaled(mixed), passages, weights)


def strengths(index: Index, term: Term, note_count: int) -> dict[int, float]:
    """How much of the term each note has: 1 for once in a note of the usual length, and never above 2.2."""
    return look_up(index, "note", note_count, term).strengths


def best_by_note(passages: Mapping[int, float]) -> dict[int, float]:
    best: dict[int, float] = {}
    for passage, score in passages.items():
        if score > best.get(passage >> PASSAGE_BITS, -inf):
            best[passage >> PASSAGE_BITS] = score
    return best


def scaled(scores: Mapping[Key, float]) -> dict[Key, float]:
    top = max(scores.values(), default=0) or 1
    return {key: score / top for key, score in scores.items()}


def _as_short_form(index: Index, term: Term, note_count: int) -> Term:
    if not (term.phrase.isalpha() and len(term.phrase) in SHORT_FORMS):
        return term
    is_known = index.notes_with(*forms_of(term._replace(root="")), limit=1)
    if is_known or (term.root and strengths(index, term, note_count)):
        return term
    return term._replace(is_short_form=True)


def idf(rows: float, matching: int) -> float:
    return log(1 + (rows - matching + 0.5) / (matching + 0.5))
