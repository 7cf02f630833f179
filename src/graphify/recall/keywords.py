"""Keyword search: the BM25 of notes and their passages."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from math import inf, log
from typing import NamedTuple, TypeVar

from graphify.index.database import Index
from graphify.index.queries.text import PASSAGE_BITS, Phrase, Unit
from graphify.recall.forms import irregular_forms
from graphify.recall.inflection import is_in_vault, with_forms, with_head
from graphify.recall.joined import with_splits
from graphify.recall.query import ASKING_WORDS, Term, terms_of
from graphify.support.stems import stem
from graphify.support.words import is_unspaced

Key = TypeVar("Key")
Groups = Iterable[Collection[int]]  # sets of file ids
_Frequencies = tuple[dict[int, float], int]

_PASSAGE_SHARE = 0.6
_NO_PASSAGE = 0.18  # just keeps a note among the hits when only its tags or a repeated line match
SHORT_FORMS = range(4, 7)  # a word this long that no note has may be short for one, as `auth` is
_OTHER_FORM = 0.8
_COMPOUND = 0.6
_USUAL_WORD = 6  # letters
_SATURATION = 1.2  # BM25's k1
LARGE = 10_000  # notes; up to here all are scored
LENGTH = 1000  # of the shortlist
_COMMON = 0.1  # the share of notes with a word from which it is tried only if the others find too few
_GENERAL_WEIGHT = 0.3

# Words that turn up in text on any subject. How rare they are in one vault says nothing about that.
_GENERAL_WORDS = """able add ask back bad become begin best better big bring call change check choose come common could
day decide different easy end enough even every explain far favorite favourite feel find first follow get give go going
good great happen hard help high home important include keep know large last late learn leave let life like little live
long look lot low main make mean move near need never new next now number often old one open part people pick place plan
play please point possible put question quick read real really right run say see seem set show simple small something
start still stop take talk tell thing think time today top try turn two use usual want way week well work world write
wrong year"""
_GENERAL_ELSEWHERE = """azi bine bun buna care fac face mare nou pot trebuie vreau
bugun buyuk gerek iyi kim lazim sey var yeni yok zaman"""
_GENERAL_CHINESE = "今天 现在 最好 时候 应该 需要 知道 东西 事情"
_GENERAL = frozenset([*_GENERAL_WORDS.split(), *_GENERAL_ELSEWHERE.split(), *map(" ".join, _GENERAL_CHINESE.split())])


class Found(NamedTuple):
    """Where one term is, with BM25's term frequency: 1 for once in a text of the usual length, and at most 2.2."""

    notes: dict[int, float]
    passages: dict[int, float]
    passage_count: int  # also those that a large vault's shortlist leaves out


class Matches(NamedTuple):
    """The keyword scores for one query."""

    notes: dict[int, float]  # by file id; the best has 1
    passages: dict[int, float]
    weights: dict[Term, float]  # rarer terms weigh more
    whole: dict[int, float]  # the notes' own BM25, without their passages'; the best has 1
    found: dict[Term, Found]
    passage_count: float  # of the vault


def match(index: Index, query: str, excluded: Collection[int] = (), groups: Groups = ()) -> Matches:
    """Score notes and passages. Of a large vault, only a shortlist: none of `excluded`, and each group's best."""
    note_count, passage_count = index.search_totals()
    if not note_count:
        return Matches({}, {}, {}, {}, {}, 0)
    terms = terms_in(index, query, note_count)
    among = _shortlist(index, terms, note_count, excluded, groups) if note_count > LARGE else None
    notes: defaultdict[int, float] = defaultdict(float)
    passages: defaultdict[int, float] = defaultdict(float)
    found = {}
    weights = {}
    for term in terms:
        in_notes, having = _frequencies(index, "note", note_count, term, among)
        weights[term] = weight = term.weight * idf(note_count, max(1, having)) * _by_length(term, note_count)
        for note, frequency in in_notes.items():
            notes[note] += weight * frequency
        in_passages, having = _frequencies(index, "passage", passage_count, term, among) if in_notes else ({}, 0)
        found[term] = Found(in_notes, in_passages, having)
        # In a vault of few long notes, most words are in most notes, and only the passages tell which are rare.
        weight = (weight + term.weight * idf(passage_count, having)) / 2
        for passage, frequency in in_passages.items():
            passages[passage] += weight * frequency
    specific = notes_on_topic({term: where.notes for term, where in found.items()})
    whole = scaled({note: score for note, score in notes.items() if note in specific})
    best = scaled(best_by_note(passages))
    note_share = 1 - _PASSAGE_SHARE
    mixed = {note: note_share * whole[note] + _PASSAGE_SHARE * best.get(note, _NO_PASSAGE) for note in whole}
    return Matches(scaled(mixed), passages, weights, whole, found, passage_count)


def terms_in(index: Index, query: str, note_count: int) -> list[Term]:
    """Return the query's terms, each with the words of the vault that count as it."""
    languages = index.languages()
    terms = [with_forms(index, term, languages, note_count) for term in terms_of(query, languages)]
    return [_as_short_form(index, with_head(index, with_splits(index, term), languages)) for term in terms]


def strengths(index: Index, term: Term, note_count: int) -> dict[int, float]:
    """Return how much of the term each note has: 1 for once in a note of the usual length, and never above 2.2."""
    return _frequencies(index, "note", note_count, term, among=None)[0]


def best_by_note(passages: Mapping[int, float]) -> dict[int, float]:
    """Return the score of each note's best passage."""
    best: dict[int, float] = {}
    for passage, score in passages.items():
        if score > best.get(passage >> PASSAGE_BITS, -inf):
            best[passage >> PASSAGE_BITS] = score
    return best


def scaled(scores: Mapping[Key, float]) -> dict[Key, float]:
    """Scale scores so that the best is 1."""
    top = max(scores.values(), default=0) or 1
    return {key: score / top for key, score in scores.items()}


def _by_length(term: Term, note_count: int) -> float:
    """A few notes cannot show which words are rare, but long words tend to be. This fades as the vault grows."""
    length = min(len(term.spelling) or _USUAL_WORD, 2 * _USUAL_WORD)
    return float((length / _USUAL_WORD) ** (2 / max(2, note_count) ** 2))


def _as_short_form(index: Index, term: Term) -> Term:
    """`auth` may be short for a word, and `3.4` for a version."""
    is_word = term.phrase.isalpha() and len(term.phrase) in SHORT_FORMS
    if "." in term.phrase or (is_word and not is_in_vault(index, term)):
        return term._replace(is_short_form=True)
    return term


def idf(rows: float, matching: int) -> float:
    """Return BM25's inverse document frequency."""
    return log(1 + (rows - matching + 0.5) / (matching + 0.5))


def _frequencies(index: Index, unit: Unit, rows: float, term: Term, among: set[int] | None) -> _Frequencies:
    """Return BM25's term frequency by row, for the term in all its forms, and how many rows have it, scored or not.

    There are `rows` notes or passages. With `among`, only those notes' rows are scored.
    """
    found: dict[int, float] = {}
    forms = _forms_of(term)
    having = 0
    for form, weight in forms.items():
        scores, having = index.bm25_among(form, unit, among)
        # FTS5's own IDF is all but zero for a word in half the rows, which in a small vault is most that matter.
        scale = -weight / max(1e-6, log((rows - having + 0.5) / (having + 0.5)))
        frequencies = {row: score * scale for row, score in scores.items()}
        frequencies |= {row: _together(found[row], frequencies[row]) for row in frequencies.keys() & found.keys()}
        found |= frequencies
    if among is None:
        return found, len(found)
    return found, having if len(forms) == 1 else index.count_matches(*forms, unit=unit)


def _together(one: float, other: float) -> float:
    """Add two of BM25's term frequencies, as if the two words were one."""
    most = _SATURATION + 1
    uses = sum(frequency / max(1e-6, most - frequency) for frequency in (one, other))
    return most * uses / (uses + 1)


def _forms_of(term: Term) -> dict[Phrase, float]:
    """Return the phrases that count as the term, each with its weight."""
    forms = dict.fromkeys(map(Phrase, term.compounds), _COMPOUND) | dict.fromkeys(map(Phrase, term.forms), _OTHER_FORM)
    if term.is_short_form:
        forms[Phrase(term.phrase + "." * ("." in term.phrase), is_prefix=True)] = _OTHER_FORM
    forms[Phrase(term.phrase)] = 1.0
    # The index takes words with one English stem for one word, which must not count twice.
    by_stem = {(stem("porter", form.words), form.is_prefix): form for form in sorted(forms, key=forms.__getitem__)}
    return {form: forms[form] for form in by_stem.values()}


def _shortlist(index: Index, terms: list[Term], note_count: int, excluded: Collection[int], groups: Groups) -> set[int]:
    """Choose the notes worth scoring: the best by plain BM25, and each group's, such as those that pass a filter."""
    words = [_forms_of(term) for term in terms if not term.is_pair]
    rare = [form for forms in words if index.count_matches(*forms) < _COMMON * note_count for form in forms]
    every = [form for forms in words for form in forms]

    def best(among: Collection[int] | None) -> set[int]:
        found: set[int] = set()
        # Each search finds more than the one before, and costs more.
        for phrases, templates in ((rare, True), (every, False), (every, True)):
            if phrases and len(found) < LENGTH // 4:
                found.update(index.best_notes(phrases, templates=templates, but=excluded, among=among, limit=LENGTH))
        return found

    chosen = best(None)
    for group in groups:
        chosen.update(group if len(group) <= LENGTH or not words else best(group))
    return chosen


def notes_on_topic(found_in: Mapping[Term, Collection[int]]) -> set[int]:
    """Return the notes with a specific word of the query, or with any word if none is specific.

    So `make` is no answer to `how to make pancakes`, nor the twelfth of every month to `room 12`.
    """
    specific = [notes for term, notes in found_in.items() if is_specific(term) and not _is_small_number(term)]
    return set().union(*(specific or found_in.values()))


def weight_of(term: Term, is_found: bool) -> float:
    """Return how much the term says about the query's topic."""
    if term.optional and not is_found:  # of a run of Chinese characters, about every other pair is a word
        return term.weight / 2 if is_unspaced(term.phrase) else 0
    return term.weight * (_GENERAL_WEIGHT if _is_general(term) else 1)


def is_specific(term: Term) -> bool:
    """Tell whether the term says anything about the query's topic by itself."""
    return not (term.is_pair or term.phrase in ASKING_WORDS or _is_general(term))


def _is_small_number(term: Term) -> bool:
    return term.phrase.isdigit() and len(term.phrase) <= 2


def _is_general(term: Term) -> bool:
    stems = [term.phrase.removesuffix(ending) for ending in ("", "s", "d", "ed", "ing")]
    return not _GENERAL.isdisjoint([*stems, *irregular_forms(term.phrase)])
