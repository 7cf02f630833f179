"""The sentences that may answer a question: those of the best passages of the notes that recall finds."""

from collections.abc import Mapping
from heapq import nlargest
from typing import NamedTuple

from graphify.index.database import Index
from graphify.recall.hit import Hit, Sentence, sentences_in
from graphify.recall.keywords import match, weight_of
from graphify.recall.query import Term
from graphify.recall.rank import Question, recall
from graphify.recall.seeds import Meaning

_PASSAGES_A_NOTE = 2


class Passage(NamedTuple):
    hit: Hit
    sentences: list[Sentence]


class Evidence(NamedTuple):
    passages: list[Passage]  # best note first
    weights: dict[Term, float]  # of the question's words; together they have 1


def find_evidence(index: Index, question: Question, meaning: Meaning | None) -> Evidence:
    found = recall(index, question, meaning)
    ids = {path: note for note, path in index.paths(paths=[hit.path for hit in found]).items()}
    hits = {ids[hit.path]: hit for hit in found}
    matches = match(index, question.query, groups=[hits])
    passages = []
    for note, hit in hits.items():
        for number in _best_of(index.passages(note), matches.passages, meaning):
            if sentences := [one for one in sentences_in(index, number) if one.kind != "property"]:
                passages.append(Passage(hit, sentences))
    weights = {term: weight * weight_of(term, False) for term, weight in matches.weights.items()}
    total = sum(weights.values()) or 1
    return Evidence(passages, {term: weight / total for term, weight in weights.items() if weight})


def _best_of(numbers: list[int], by_words: Mapping[int, float], meaning: Meaning | None) -> list[int]:
    """With no match to go by, the opening ones."""
    best = nlargest(_PASSAGES_A_NOTE, numbers, key=lambda number: by_words.get(number, 0))
    if meaning:
        best += nlargest(1, numbers, key=lambda number: meaning.passages.get(number, 0))
    return list(dict.fromkeys(best))
