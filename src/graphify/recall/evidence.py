"""Find the sentences that may answer a question: those of the best passages of the notes that recall finds."""

from heapq import nlargest
from typing import NamedTuple

from graphify.index.database import Index
from graphify.recall.fusion import Meaning
from graphify.recall.hit import Hit, Sentence, sentences_in
from graphify.recall.keywords import match, weight_of
from graphify.recall.query import Term
from graphify.recall.rank import Question, recall

_PASSAGES_A_NOTE = 2


class Passage(NamedTuple):
    """The sentences of one passage of a hit."""

    hit: Hit
    sentences: list[Sentence]


class Evidence(NamedTuple):
    """The passages that may answer a question."""

    passages: list[Passage]  # best note first
    weights: dict[Term, float]  # of the question's words; together they have 1


def find_evidence(index: Index, question: Question, meaning: Meaning | None) -> Evidence:
    """Recall notes for the question, and return the best passages of each."""
    found = recall(index, question, meaning)
    ids = {path: note for note, path in index.paths(paths=[hit.path for hit in found]).items()}
    hits = {ids[hit.path]: hit for hit in found}
    matches = match(index, question.query, groups=[hits])
    passages = []
    for note, hit in hits.items():
        numbers = index.passages(note)  # with no match to go by, the opening ones are best
        best = nlargest(_PASSAGES_A_NOTE, numbers, key=lambda number: matches.passages.get(number, 0))
        if meaning:
            best += nlargest(1, numbers, key=lambda number: meaning.passages.get(number, 0))
        for number in dict.fromkeys(best):
            if sentences := [sentence for sentence in sentences_in(index, number) if sentence.kind != "property"]:
                passages.append(Passage(hit, sentences))
    weights = {term: weight * weight_of(term, is_found=False) for term, weight in matches.weights.items()}
    total = sum(weights.values()) or 1
    return Evidence(passages, {term: weight / total for term, weight in weights.items() if weight})
