"""BM25 of notes and of their passages, from the full-text tables."""

from collections import defaultdict
from collections.abc import Mapping
from math import inf, log
from typing import NamedTuple, TypeVar

from graphify.index.database import Index
from graphify.index.passages import PASSAGE_BITS
from graphify.recall.query import Term, terms_of
from graphify.recall.topic import is_on_topic, notes_on_topic

Key = TypeVar("Key")

_NOTE_COLUMNS = "3, 2, 1, 0.05"  # names, tags, body, template
_PASSAGE_COLUMNS = "3, 1"  # names, body
_OTHER_FORM = 0.8
_PASSAGE_SHARE = 0.6
_NO_PASSAGE = 0.18  # just keeps a note among the hits when only its tags or a repeated line match
SHORT_FORMS = range(4, 7)  # a word this long that no note has may be short for one, as `auth` is


class Matches(NamedTuple):
    notes: dict[int, float]  # by file id; the best has 1
    passages: dict[int, float]
    weights: dict[Term, float]  # rarer terms weigh more


def match(db: Index, query: str) -> Matches:
    counts = db.execute("SELECT count(*), total(english), total(passages) FROM searchable").fetchone()
    note_count, english, passage_count = counts
    notes: defaultdict[int, float] = defaultdict(float)
    passages: defaultdict[int, float] = defaultdict(float)
    found_in, rarity, weights = {}, {}, {}
    for term in terms_of(query, english / note_count) if note_count else []:
        in_notes = _frequencies(db, "note_search", _NOTE_COLUMNS, note_count, term)
        if not in_notes and term.phrase.isalpha() and len(term.phrase) in SHORT_FORMS:
            term = term._replace(is_short_form=True)
            in_notes = _frequencies(db, "note_search", _NOTE_COLUMNS, note_count, term)
        found_in[term] = in_notes
        rarity[term] = idf(note_count, max(1, len(in_notes)))
        weights[term] = weight = term.weight * rarity[term]
        if not in_notes:
            continue
        for note, frequency in in_notes.items():
            notes[note] += weight * frequency
        in_passages = _frequencies(db, "passage_search", _PASSAGE_COLUMNS, passage_count, term)
        # In a vault of few long notes, most words are in most notes, and only the passages tell which are rare.
        weight = (weight + term.weight * idf(passage_count, len(in_passages))) / 2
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


def strengths(db: Index, term: Term, note_count: int) -> dict[int, float]:
    """How much of the term each note has: 1 for once in a note of the usual length, and never above 2.2."""
    return _frequencies(db, "note_search", _NOTE_COLUMNS, note_count, term)


def best_by_note(passages: Mapping[int, float]) -> dict[int, float]:
    best: dict[int, float] = {}
    for passage, score in passages.items():
        if score > best.get(passage >> PASSAGE_BITS, -inf):
            best[passage >> PASSAGE_BITS] = score
    return best


def scaled(scores: Mapping[Key, float]) -> dict[Key, float]:
    top = max(scores.values(), default=0) or 1
    return {key: score / top for key, score in scores.items()}


def _frequencies(db: Index, table: str, columns: str, rows: float, term: Term) -> dict[int, float]:
    """BM25's measure of how often the term is in each row, in whichever form it is there most."""
    search = f"SELECT rowid, bm25({table}, {columns}) FROM {table} WHERE {table} MATCH ?"
    wanted = [(f'"{term.phrase}"', 1.0), *((f'"{form}"', _OTHER_FORM) for form in term.forms)]
    if start := term.phrase if term.is_short_form else term.root:
        wanted.append((f'"{start}"*', _OTHER_FORM))
    found: dict[int, float] = {}
    for expression, weight in wanted:
        scores = db.execute(search, [expression]).fetchall()
        # FTS5's own IDF is all but zero for a word in half the rows, which in a small vault is most that matter.
        scale = -weight / max(1e-6, log((rows - len(scores) + 0.5) / (len(scores) + 0.5)))
        if expression.endswith("*") and not term.is_short_form:
            others = {note for (note,) in db.execute("SELECT id FROM searchable WHERE NOT english")}
            shift = PASSAGE_BITS if table == "passage_search" else 0
            scores = [row for row in scores if row[0] >> shift in others]
        found.update({row: score * scale for row, score in scores if score * scale > found.get(row, 0)})
    return found


def idf(rows: float, matching: int) -> float:
    return log(1 + (rows - matching + 0.5) / (matching + 0.5))
