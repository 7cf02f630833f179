"""Say how sure it is that a note bears on a query, on one scale for all queries and vaults.

A score only orders one query's hits. Confidence weighs what a note has of the query against what chance would give in
a vault of that size. Its weights are those of a logistic regression; `docs/benchmarks.md` says on what.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from math import exp, log, sqrt
from typing import NamedTuple

from graphify.recall.keywords import Matches, best_by_note, is_specific, weight_of
from graphify.recall.query import Term
from graphify.support.words import words

_LEAST = 0.2  # a question gets no hits if no note reaches this
_SMALL_VAULT = 150  # passages; among fewer, even one specific word is seldom there by chance
_MIDDLING_VAULT = 1000
_LOOKUP_WORDS = 3
_POINTED_AT = 0.6  # for a note that the query picks out by a tag, a date or all of its words
_RARE = 0.7  # on the scale of `rarity`: in at most 4 of 150 passages, or 16 of 10,000
_SUBJECT = 0.5  # a word in this share of the passages is what the vault is about


class _Weights(NamedTuple):
    """What each sign adds to the log-odds."""

    words: float
    meaning: float
    name: float
    size: float
    bias: float


_BY_WORDS = _Weights(words=3.5, meaning=0, name=3, size=-0.4, bias=-2.4)
_WITH_MEANING = _Weights(words=1.5, meaning=15, name=1.6, size=-0.5, bias=-2.6)


def confidence(*, words: float, closeness: float | None, name: float = 0, passages: float) -> float:
    """Return a note's confidence, from 0 to 1, in a vault of so many passages.

    `words` is from `word_evidence`, `closeness` from `Meaning` if there are vectors, and `name` is how rare the note's
    name is if the query has it.
    """
    weights = _BY_WORDS if closeness is None else _WITH_MEANING
    for_it = weights.words * words + weights.meaning * (closeness or 0) + weights.name * name
    against = weights.size * log(passages + 1) + weights.bias
    return 1 / (1 + exp(-max(-30, for_it + against)))


def word_evidence(found_in: Mapping[Term, Mapping[int, float]]) -> dict[int, float]:
    """Return how much of the query each note or passage has, given each term's BM25 frequencies.

    The sum is divided by the root of the query's length, as in a cosine. A share would find one word of two as good as
    five of ten, and a count would favour long prompts.
    """
    weights = {term: weight_of(term, is_found=bool(rows)) for term, rows in found_in.items() if not term.is_pair}
    length = sqrt(max(1, sum(weights.values())))
    evidence: defaultdict[int, float] = defaultdict(float)
    for term, weight in weights.items():
        for row, frequency in found_in[term].items():
            evidence[row] += weight * frequency / length
    return evidence


def confidence_of_notes(
    notes: Container[int],
    matches: Matches,
    *,
    closeness: Mapping[int, float] | None,
    names: Mapping[int, float],
    pointed_at: Iterable[Mapping[int, float]],
) -> Callable[[int], float]:
    """Return a function that gives a note's confidence: thousands of notes may match, and few are asked about.

    It is 0 for all but `notes`. `pointed_at` holds scores up to 1 that are enough by themselves.
    """
    in_notes = word_evidence({term: found.notes for term, found in matches.found.items()})
    in_passages = best_by_note(word_evidence({term: found.passages for term, found in matches.found.items()}))
    pointers = [*pointed_at, _with_every_word(matches), _with_two_rare_words(matches)]

    def confidence_of(note: int) -> float:
        if note not in notes:
            return 0
        by_evidence = confidence(
            words=(in_notes.get(note, 0) + in_passages.get(note, 0)) / 2,
            closeness=None if closeness is None else closeness.get(note, 0),
            name=names.get(note, 0),
            passages=matches.passage_count,
        )
        return max(by_evidence, *[_POINTED_AT * scores.get(note, 0) for scores in pointers])

    return confidence_of


def is_off_topic(
    query: str,
    matches: Matches,
    confidences: Iterable[float],
    *,
    share_searched: float,
    has_vectors: bool,
    is_english: bool,
) -> bool:
    """Tell whether the vault has nothing on a question, given its notes' confidences. One that is enough ends it.

    `share_searched` is the share of the notes that pass the filters, and `is_english` says whether most notes are.
    """
    specific = [found.passage_count for term, found in matches.found.items() if is_specific(term)]
    if is_lookup(query) or max(specific, default=0) > _SUBJECT * matches.passage_count:
        return False
    passages = share_searched * matches.passage_count
    # Of two words, one often names the kind of answer and is not in it, as in `which version of Node do we use?`.
    if not has_vectors and 0 < len(specific) <= 2 and passages < _MIDDLING_VAULT:
        return False
    # The general words of other languages are not known, so fair questions in them get less confidence.
    least = least_confidence(passages) * (1 if has_vectors or is_english else 1 / 2)
    return all(one < least for one in confidences)


def is_lookup(query: str) -> bool:
    """Tell whether a query is so short that it is a search for its words, and any note with one is worth showing."""
    return len(words(query)) <= _LOOKUP_WORDS


def least_confidence(passages: float) -> float:
    """Return what the best note must reach for a question to get hits, when so many passages are searched."""
    return _LEAST * min(1, passages / _SMALL_VAULT) ** 4


def rarity(count: int, among: float) -> float:
    """Return 1 for something that one of all has, and next to 0 for something that all have."""
    return log((among + 1) / max(1, count)) / log(among + 1) if among else 0


def _with_two_rare_words(matches: Matches) -> dict[int, float]:
    """Score the notes with a passage in which two rare words of the query meet, as they seldom do by chance."""
    rare = [
        found.passages
        for term, found in matches.found.items()
        if is_specific(term) and not term.optional and rarity(found.passage_count, matches.passage_count) >= _RARE
    ]
    counts = Counter(passage for passages in rare for passage in passages)
    return best_by_note({passage: 1 / 2 for passage, count in counts.items() if count > 1})


def _with_every_word(matches: Matches) -> dict[int, float]:
    """Score the notes that have all of the query's words in one passage, by how few such passages there are."""
    wanted = [found for term, found in matches.found.items() if not term.optional]
    if not wanted or not any(map(is_specific, matches.found)):
        return {}
    passages = set(wanted[0].passages).intersection(*(found.passages for found in wanted[1:]))
    return best_by_note(dict.fromkeys(passages, rarity(len(passages), matches.passage_count)))
