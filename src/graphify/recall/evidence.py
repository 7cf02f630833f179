"""Find the passages that may answer a question, and judge whether any has enough of it to be quoted."""

from collections.abc import Collection, Container, Iterator
from heapq import nlargest
from pathlib import Path
from typing import NamedTuple

from graphify.index.database import Index
from graphify.index.vectors import passage_texts
from graphify.notes.dates import MONTHS
from graphify.notes.paths import title_of
from graphify.recall.fusion import Meaning
from graphify.recall.hit import Hit, Sentence, sentences_in
from graphify.recall.keywords import Matches, is_specific, match, weight_of
from graphify.recall.overview import NOTES_IN_OVERVIEW, news_in
from graphify.recall.periods import names_same_time, notes_of_other_times, notes_of_periods
from graphify.recall.query import ASKING_WORDS, Term
from graphify.recall.rank import Question, recall
from graphify.recall.seeds import meaning_of
from graphify.recall.shared_names import proper_names
from graphify.recall.sufficiency import USUAL_CLOSENESS, Signs, needed_coverage
from graphify.recall.timeframe import Timeframe
from graphify.recall.typos import corrected_query
from graphify.support.words import words

_PASSAGES_A_NOTE = 2
_SHORT_WORD = 4  # letters; such a word starts many others that have nothing to do with it, as `time` does `Timescale`
_NEARLY_ALL = 0.8
_ONE_SPECIFIC_WORD = 0.85  # or three general ones
_FOR_MISSING_NAME = 0.7  # more to cover, which all but rules an answer out


class Passage(NamedTuple):
    """The sentences of one passage of a hit."""

    hit: Hit
    sentences: list[Sentence]
    coverage: float  # the share of the question's weight that it has, with its note's title and date
    is_enough: bool  # to answer from
    is_of_other_time: bool  # than the question's


class Evidence(NamedTuple):
    """The passages that may answer a question."""

    passages: list[Passage]  # best note first
    weights: dict[Term, float]  # of the question's words; together they have 1
    corrected_query: str | None = None  # what was searched for in its place, if the question had a typo
    timeframe: Timeframe | None = None  # if the question counts days from today


class _Candidate(NamedTuple):
    note: int
    number: int
    hit: Hit
    sentences: list[Sentence]
    is_whole: bool = True  # or only some lines of the passage
    is_dated: bool = True  # False if the question has a timeframe, and nothing says whether this is in it

    @property
    def text(self) -> str:
        return " ".join([names_of(self.hit), *(sentence.text for sentence in self.sentences)])


def evidence_as_meant(index: Index, root: Path, question: Question, withheld: Collection[int] = ()) -> Evidence:
    """Find evidence for the question with its typos mended, if that finds any, and otherwise for it as it is.

    No correction comes from the `withheld` notes, nor from those that are hidden from the asker.
    """

    def search(query: str) -> Evidence:
        asked = question._replace(query=query).with_timeframe(index)
        return find_evidence(index, asked, meaning_of(index, root, asked.query))

    query = corrected_query(index, question, withheld)
    if query != question.query and (evidence := search(query)).passages:
        return evidence._replace(corrected_query=query)
    return search(question.query)


def find_evidence(index: Index, question: Question, meaning: Meaning | None) -> Evidence:
    """Recall notes for the question, and return the best passages of each."""
    question = question.with_timeframe(index)
    timeframe = question.timeframe
    if timeframe and not timeframe.subject:
        return _overview(index, question)
    found = recall(index, question, meaning)
    ids = {path: note for note, path in index.paths(paths=[hit.path for hit in found]).items()}
    hits = {ids[hit.path]: hit for hit in found}
    matches = match(index, question.query, groups=[hits])
    candidates = [
        _Candidate(note, number, hit, sentences)
        for note, hit in hits.items()
        for number in _best_passages(index, note, matches, meaning)
        if (sentences := [sentence for sentence in sentences_in(index, number) if sentence.kind != "property"])
    ]
    if timeframe:
        candidates = list(_within(timeframe, candidates))
    weights = {term: weight * weight_of(term, is_found=False) for term, weight in matches.weights.items()}
    total = sum(weights.values()) or 1
    weights = {term: weight / total for term, weight in weights.items() if weight}
    length = sum(weight_of(term, is_found=False) for term in weights)
    others = sum(hit.score for hit in found[1:]) / max(1, question.k - 1)
    is_name_missing = _is_name_missing(question.query, candidates)
    on_the_date = notes_of_periods(index, question.query)
    of_other_times = notes_of_other_times(index, question.query)
    date_terms = {term for term in weights if term.phrase in MONTHS or term.phrase[0].isdigit()}
    odds = _odds_of(index, candidates, meaning)
    subject = set(filter(is_specific, weights))
    passages = []
    for candidate in candidates:
        had = _terms_had(candidate, weights, matches, by_date=date_terms if candidate.note in on_the_date else ())
        is_of_the_time = timeframe is not None and candidate.is_dated
        coverage = _coverage_on_the_day(had, weights) if is_of_the_time else _coverage(had, weights)
        signs = Signs(
            lead=candidate.hit.score - others,
            closeness=meaning.closeness.get(candidate.note, 0) if meaning else USUAL_CLOSENESS,
            odds=odds.get(candidate.number),
        )
        needed = needed_coverage(question.query, signs, length=length, passage_count=matches.passage_count)
        if is_name_missing:
            needed += _FOR_MISSING_NAME
        is_of_other_time = candidate.note in of_other_times and not names_same_time(question.query, candidate.text)
        if not candidate.is_dated:  # it may be of any time, so it needs the whole subject
            is_of_other_time = len(subject) < 2 or not subject.issubset(had)
        passages.append(Passage(candidate.hit, candidate.sentences, coverage, coverage >= needed, is_of_other_time))
    return Evidence(passages, weights, timeframe=timeframe)


def _overview(index: Index, question: Question) -> Evidence:
    """Return what is new in each note of the question's days."""
    hits = recall(index, question._replace(k=NOTES_IN_OVERVIEW), meaning=None)
    ids = {path: note for note, path in index.paths(paths=[hit.path for hit in hits]).items()}
    news = news_in(index, list(ids.values()))
    passages = [
        Passage(hit, sentences, coverage=1, is_enough=True, is_of_other_time=False)
        for hit in hits
        if (sentences := news[ids[hit.path]])
    ]
    return Evidence(passages, weights={}, timeframe=question.timeframe)


def _within(timeframe: Timeframe, candidates: list[_Candidate]) -> Iterator[_Candidate]:
    """Leave out the notes of other days, but for their lines that name its days and for the successors of its notes."""
    notes = timeframe.notes
    successors = {candidate.hit.superseded_by for candidate in candidates if candidate.note in notes}
    for candidate in candidates:
        if candidate.note in notes or candidate.hit.path in successors:
            yield candidate
            continue
        naming = [one for one in candidate.sentences if timeframe.is_named_in(one.text, candidate.note)]
        if any(sentence.kind == "heading" for sentence in naming):
            yield candidate
        elif lines := {sentence.line for sentence in naming}:
            yield candidate._replace(
                sentences=[one for one in candidate.sentences if one.line in lines], is_whole=False
            )
        elif candidate.note not in timeframe.days:
            yield candidate._replace(is_dated=False)


def names_of(hit: Hit) -> str:
    """Return a hit's file name and title, which count as words of each of its passages."""
    return f"{title_of(hit.path)} {hit.title}"


def _best_passages(index: Index, note: int, matches: Matches, meaning: Meaning | None) -> list[int]:
    numbers = index.passages(note)  # with no match to go by, the opening ones are best
    best = nlargest(_PASSAGES_A_NOTE, numbers, key=lambda number: matches.passages.get(number, 0))
    if meaning:
        best += nlargest(1, numbers, key=lambda number: meaning.passages.get(number, 0))
    return list(dict.fromkeys(best))


def _odds_of(index: Index, candidates: list[_Candidate], meaning: Meaning | None) -> dict[int, float]:
    """Return the cross-encoder's log-odds by passage, or nothing if it does not judge this question."""
    if not (meaning and meaning.judge):
        return {}
    texts = passage_texts(index, [candidate.number for candidate in candidates])
    odds = meaning.judge(list(texts.values()))
    return dict(zip(texts, odds, strict=True)) if odds else {}


def _is_name_missing(query: str, candidates: list[_Candidate]) -> bool:
    """Tell whether the query has a name of several capitalised words that none of the passages has.

    A note on the film `Night Train` has most of `who directed the film Night Ferry?`, and does not answer it.
    """
    if query.istitle() or query.isupper():
        return False
    seen = _spaced(" ".join(f"{candidate.hit.path} {candidate.text}" for candidate in candidates))
    return any(" " in name and f" {name}" not in seen for name in proper_names(query))


def _terms_had(
    candidate: _Candidate, terms: Collection[Term], matches: Matches, by_date: Container[Term]
) -> list[Term]:
    """Return the terms that the search found in the passage, that start a word of it, or that its date stands for."""
    text = _spaced(candidate.text)

    def has(term: Term) -> bool:
        is_in_text = any(f" {start}" in text for start in term.beginnings)
        is_found = candidate.number in matches.found[term].passages
        if term in by_date or (is_found and (candidate.is_whole or is_in_text)):
            return True
        return len(term.phrase) > _SHORT_WORD and is_in_text

    return list(filter(has, terms))


def _coverage(had: list[Term], weights: dict[Term, float]) -> float:
    """Return the share of the question that these terms are, or 0 if they may be there by chance."""
    if sum(weight_of(term, is_found=True) for term in had) < _ONE_SPECIFIC_WORD:  # `what time is it?`
        return 0
    if all(term.is_short_form and term.phrase.isalpha() for term in had):  # `port` may or may not mean `portal`
        return 0
    share = sum(weights[term] for term in had)
    return share if len(had) > 1 or share >= _NEARLY_ALL else 0  # one word of several is chance, however rare


def _coverage_on_the_day(had: list[Term], weights: dict[Term, float]) -> float:
    """Return the coverage of a passage from the days asked about, where few words are by chance.

    It needs only the specific words, or the general ones if there are no others, as in `who called yesterday?`.
    """
    asked = [term for term in weights if not term.is_pair and term.phrase not in ASKING_WORDS]
    needed = set(filter(is_specific, asked)) or set(asked)
    return 1 if needed and needed.issubset(had) else _coverage(had, weights)


def _spaced(text: str) -> str:
    return " " + " ".join(words(text))
