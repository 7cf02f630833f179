"""Join notes by the people and places that they both name, though neither links the other and the name has no note."""

import re
from collections import defaultdict
from collections.abc import Mapping
from heapq import nlargest

from graphify.index.database import Index
from graphify.index.queries.text import Phrase
from graphify.recall.confidence import rarity
from graphify.recall.seeds import Seeds
from graphify.support.words import STOP_WORDS, words

_SEEDS = 3
_MAX_NAMES = 12  # of a passage
_MAX_NOTES = 30  # with a name; in more of them, or in over a quarter, it says nothing about any two
_PASSED = 0.15


def proper_names(text: str) -> list[str]:
    """Return the runs of capitalised words in a line, folded. A sentence's first word has a capital anyway."""
    written = re.findall(r"[.!?:]\s+\w+|\w+|[^\w\s]", text)[1:]
    marked = " ".join(word if word[0].isupper() and word != "I" else "|" for word in written)
    return [" ".join(name) for name in map(words, marked.split("|")) if not STOP_WORDS.issuperset(name)]


def through_names(index: Index, seeds: Seeds, starts: Mapping[str, float], note_count: int) -> dict[str, float]:
    """Return what the best seeds pass to the notes that share a rare name with their best passages, by path."""
    best = nlargest(_SEEDS, starts, key=lambda path: (starts[path], path))
    passed: defaultdict[int, float] = defaultdict(float)
    for note, path in sorted(index.paths(paths=best).items(), key=lambda entry: entry[1]):
        ties = _ties(index, note, seeds.passages, note_count)
        total = max(1, sum(ties.values()))
        for other, strength in ties.items():
            passed[other] += _PASSED * starts[path] * strength / total
    return {path: passed[note] for note, path in index.paths(ids=passed).items()}


def _ties(index: Index, note: int, passages: Mapping[int, float], note_count: int) -> dict[int, float]:
    """Return the other notes that have a name of this one's best passage. Rarer names tie more strongly."""
    best = max(index.passages(note), key=lambda number: passages.get(number, 0), default=None)
    if best is None:
        return {}
    names = dict.fromkeys(name for _, kind, text in index.pieces(best) if kind == "text" for name in proper_names(text))
    ties: defaultdict[int, float] = defaultdict(float)
    for name in list(names)[:_MAX_NAMES]:
        having = index.notes_with(Phrase(name), limit=_MAX_NOTES + 1)
        if len(having) <= min(_MAX_NOTES, note_count / 4):
            for other in set(having) - {note}:
                ties[other] += rarity(len(having), note_count) ** 2
    return ties
