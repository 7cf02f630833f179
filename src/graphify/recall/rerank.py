"""Let a cross-encoder read the best few passages, and lift the notes whose passages answer the query."""

from collections.abc import Mapping, Sequence
from heapq import nlargest
from math import exp
from typing import NamedTuple

from graphify.index.database import Index
from graphify.index.vectors import embedded_text, passage_texts
from graphify.recall.fusion import Judge
from graphify.recall.seeds import Seeds, SeedSource

PASSAGES_TO_READ = 12  # each takes about 10 ms
_PASSAGES_A_NOTE = 2
_FURTHER_PASSAGE = 0.9  # of its turn, so that a note's second passage yields to the first of a note that is as good
_LEAST_SCORE = 0.3  # a note with less seldom catches up
_WEIGHT = 0.05  # a note's score gains so much for each point of the model's log-odds


class Lifts(NamedTuple):
    """What scores are multiplied by. The passage that answers worst has 1, like all that were not read."""

    notes: dict[str, float]  # by path
    passages: dict[int, float]


class _Reading(NamedTuple):
    turn: float  # the higher, the sooner it is read
    path: str
    passage: int  # or the negative id of a hit that has no note
    text: str


def lifts_for(
    index: Index, judge: Judge, best: Sequence[tuple[int, str, float]], seeds: Seeds, source: SeedSource
) -> Lifts:
    """Have the most promising passages judged. `best` holds the id, path and score of each of the best notes."""
    readings = [
        reading
        for note, path, score in best
        if score >= _LEAST_SCORE
        for reading in _readings(index, note, path, score, seeds.passages, source)
    ]
    chosen = nlargest(PASSAGES_TO_READ, readings, key=lambda reading: reading.turn)
    has_rivals = len({reading.path for reading in chosen}) > 1
    if not has_rivals or not (odds := judge([reading.text for reading in chosen])):
        return Lifts({}, {})
    lifts = Lifts({}, {})
    for reading, value in zip(chosen, odds, strict=True):
        lift = exp(_WEIGHT * (value - min(odds)))
        lifts.notes[reading.path] = max(lift, lifts.notes.get(reading.path, 1))
        lifts.passages[reading.passage] = lift
    return lifts


def _readings(
    index: Index, note: int, path: str, score: float, matches: Mapping[int, float], source: SeedSource
) -> list[_Reading]:
    """Return a note's best passages, each with its turn."""
    if note in source.whole:
        return [_Reading(score, path, note, embedded_text(path, [source.whole[note].snippet]))]
    numbers = nlargest(_PASSAGES_A_NOTE, index.passages(note), key=lambda number: matches.get(number, 0))
    texts = passage_texts(index, numbers)
    readings = []
    for at, number in enumerate(numbers):
        share = _FURTHER_PASSAGE * matches.get(number, 0) / (matches.get(numbers[0]) or 1) if at else 1
        readings.append(_Reading(score * share, path, number, texts[number]))
    return readings
