"""Mend a typo in a word that the vault lacks.

No dictionary says that `baking` is a word, and not a slip for `banking`. So a correction needs a slip that seldom makes
another word, or else a note that has the corrected word with its neighbour in the query.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from enum import IntEnum
from pathlib import Path

from graphify.index.database import Index
from graphify.index.narrowing import unseen_in
from graphify.index.queries.text import Phrase
from graphify.recall.hit import Hit
from graphify.recall.inflection import is_in_vault, with_forms
from graphify.recall.joined import with_splits
from graphify.recall.keywords import SHORT_FORMS, weight_of
from graphify.recall.query import Term, terms_of
from graphify.recall.rank import Question, recall
from graphify.recall.seeds import meaning_of
from graphify.support.stems import common_start

MAX_TYPOS = 3  # a query with more unknown words is about something else
_SHORTEST = 5  # letters
_LONG = 8  # from here on, one slip seldom makes another word
_ENOUGH_NOTES = 50  # to tell the commoner of two corrections
_VOWELS = frozenset("aeiouyаеиоуыэя")


class _Slip(IntEnum):
    NONE = 0
    POSSIBLE = 1  # but it may as well be another word
    LIKELY = 2


def recall_as_meant(index: Index, root: Path, question: Question, withheld: Collection[int] = ()) -> list[Hit]:
    """Recall for the corrected query if there is one and it finds something, and otherwise for the query as it is.

    No correction comes from the `withheld` notes, nor from those that are hidden from the asker.
    """

    def search(asked: Question) -> list[Hit]:
        asked = asked.with_timeframe(index)
        return recall(index, asked, meaning_of(index, root, asked.query))

    index.shrink_cache()
    query = corrected_query(index, question, withheld)
    if query != question.query and (hits := search(question._replace(query=query))):
        return [replace(hit, corrected_query=query) for hit in hits]
    return search(question)


def corrected_query(index: Index, question: Question, withheld: Collection[int]) -> str:
    """Return the query with its typos mended. A `withheld` or unseen note neither knows a word nor offers one."""
    unseen = {*withheld, *unseen_in(index)}
    languages = index.languages()
    terms = terms_of(question.query, languages)
    telling = [term for term in terms if not term.optional and weight_of(term, is_found=True) == 1]
    unknown = [term for term in telling if not _is_known(index, term, languages, unseen)]
    if not 0 < len(unknown) <= MAX_TYPOS:
        return question.query
    hidden = unseen | question.scope.excluded(index).keys()
    known = [term for term in telling if term not in unknown]
    pairs = [term.phrase.split() for term in terms if term.is_pair]
    meant = {term: word for term in unknown if (word := _correction(index, term, pairs, hidden))}
    still_unknown = len(unknown) - len(meant)
    is_long = all(len(term.phrase) >= _LONG for term in meant)
    if still_unknown > (len(known) + len(meant) if is_long else len(known) // 2):
        return question.query
    query = question.query
    for term, word in meant.items():
        query = re.sub(rf"(?i)(?<![^\W_]){re.escape(term.spelling)}(?![^\W_])", _in_case_of(word), query)
    return query


def _is_known(index: Index, term: Term, languages: dict[str, float], unseen: Collection[int]) -> bool:
    if is_in_vault(index, term, unseen):
        return True
    if len(term.phrase) in SHORT_FORMS and index.has_any(Phrase(term.phrase, is_prefix=True), but=unseen):
        return True
    term = with_forms(index, term, languages, index.note_count())
    return is_in_vault(index, with_splits(index, term, unseen), unseen)


def _correction(index: Index, term: Term, pairs: list[list[str]], hidden: Collection[int]) -> str | None:
    """Return the word of the vault that was most likely meant. A first letter is taken to be right, or swapped."""
    typed = term.phrase
    if not term.spelling or len(typed) < _SHORTEST:
        return None
    lengths = range(len(typed) - 2, len(typed) + 3)
    words = index.words_starting(typed[0], lengths) | index.words_starting(typed[1] + typed[0], lengths)
    choices = []
    letters = set(typed)
    for word, spelling in words.items():
        if len(letters.symmetric_difference(word)) > 3:  # quick, and true of nearly all
            continue
        slip = max(_slip(form, word) for form in {typed, typed.removesuffix("s")})
        if not slip or not (notes := index.notes_spelling(word, but=hidden, limit=_ENOUGH_NOTES)):
            continue
        beside = [" ".join(word if part == typed else part for part in pair) for pair in pairs if typed in pair]
        is_vouched_for = bool(beside) and index.has_any(*map(Phrase, beside), but=hidden)
        if is_vouched_for or slip == _Slip.LIKELY:
            # Its accents may come from a note that is hidden.
            choices.append((not is_vouched_for, -slip, -notes, word if hidden else spelling))
    return min(choices)[-1] if choices else None


def _slip(typed: str, meant: str) -> _Slip:
    """Tell whether one slip turns one word into the other. The longer they are, the less likely that is chance."""
    start = len(common_start(typed, meant))
    end = len(common_start(typed[start:][::-1], meant[start:][::-1]))
    wrong, right = typed[start : len(typed) - end], meant[start : len(meant) - end]
    # A first or a last letter makes another word, as in `director` and `directory`.
    is_one_letter = start > 0 and end > 0 and max(len(wrong), len(right)) == 1
    if len(wrong) == 2 and wrong == right[::-1]:
        enough = _SHORTEST
    elif start > 0 and typed != meant and _undoubled(typed) == _undoubled(meant):
        enough = _SHORTEST + 1
    elif is_one_letter and not (wrong and right):
        enough = _LONG - 1
    elif is_one_letter:
        enough = _LONG if {wrong, right} <= _VOWELS else _LONG + 1
    else:
        return _Slip.NONE
    # A shared ending says nothing: `baking` and `banking` are as near as `bake` and `bank`.
    ending = re.search("(?:ing|ed|er|s)$", typed[len(typed) - end :])
    length = max(len(typed), len(meant)) - (len(ending[0]) if ending else 0)
    return _Slip.LIKELY if length >= enough else _Slip.POSSIBLE


def _undoubled(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word)


def _in_case_of(word: str) -> Callable[[re.Match[str]], str]:
    """A capital tells recall that a name is meant."""
    return lambda typed: word.capitalize() if typed[0][0].isupper() else word
