"""Mix the scores of a query's words with those of its meaning."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from graphify.recall.keywords import Matches, best_by_note, idf, scaled

# Meaning counts most if no passage has any of the query's words, and least if one has them all.
_MOST_MEANING, _LEAST_MEANING = 0.75, 0.3
MEANING_SHARE = 0.45  # for texts that are not compared passage by passage
_PASSAGE_SHARE = 0.75
_NEARLY_AS_CLOSE = 0.6

# Gives the log-odds that each text answers the query, or None if its model cannot be run.
Judge = Callable[[Sequence[str]], list[float] | None]


class Meaning(NamedTuple):
    """How similar the notes are to the query, by vectors."""

    passages: dict[int, float]
    notes: dict[int, float]  # each as a whole
    closeness: dict[int, float]  # of each note's best passage, for any model: 0 is unrelated, and 1 the same text
    beyond_chance: set[int]  # the notes that are more like it than an unrelated query would find any
    judge: Judge | None = None


def fused(matches: Matches, meaning: Meaning) -> tuple[dict[int, float], dict[int, float]]:
    """Score notes and passages by both. Meaning reorders the word matches, and adds only the closest notes.

    They are mixed passage by passage, so that one which has both beats a note that has each in another place.
    """
    share = _MOST_MEANING - (_MOST_MEANING - _LEAST_MEANING) * _best_coverage(matches)
    passages = _mixed(scaled(matches.passages), meaning.passages, share)
    whole = _mixed(matches.whole, meaning.notes, share)
    best = best_by_note(passages)
    notes = {
        note: _PASSAGE_SHARE * best.get(note, 0) + (1 - _PASSAGE_SHARE) * whole.get(note, 0)
        for note in matches.notes.keys() | _close_notes(meaning)
    }
    # A note may match by a tag or a repeated line alone, and have no passage to be compared.
    notes |= {note: (1 - share) * score for note, score in matches.notes.items() if note not in best}
    return scaled(notes), passages


def _close_notes(meaning: Meaning) -> set[int]:
    """Return the notes that meaning alone finds: those beyond chance and, if there is one, those nearly as close."""
    if not meaning.beyond_chance:
        return set()
    least = _NEARLY_AS_CLOSE * max(meaning.closeness.values())
    return meaning.beyond_chance | {note for note, closeness in meaning.closeness.items() if closeness > least}


def _mixed(by_words: Mapping[int, float], similarities: Mapping[int, float], share: float) -> dict[int, float]:
    low, high = min(similarities.values(), default=0), max(similarities.values(), default=0)
    mixed = {row: share * ((value - low) / (high - low) if high > low else 1) for row, value in similarities.items()}
    return mixed | {row: mixed.get(row, 0) + (1 - share) * score for row, score in by_words.items()}


def _best_coverage(matches: Matches) -> float:
    """Return the largest share of the query that one passage has. Rare words count more."""
    covered: defaultdict[int, float] = defaultdict(float)
    total = 0.0
    for term, found in matches.found.items():
        if term.is_pair or (term.optional and not found.notes):
            continue
        weight = term.weight * idf(matches.passage_count, max(1, found.passage_count))
        total += weight
        for passage in found.passages:
            covered[passage] += weight
    return max(covered.values()) / total if covered else 0
