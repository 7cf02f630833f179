"""Where recall starts: every note that answers the query by itself, and how well."""

from collections.abc import Collection, Container, Mapping
from typing import NamedTuple

from graphify.index.database import Index
from graphify.recall import keywords, named
from graphify.recall.hit import Hit
from graphify.recall.keywords import best_by_note, scaled
from graphify.recall.neighbours import Neighbours
from graphify.recall.query import Term

MEANING_SHARE = 0.45
_DATE_WEIGHT = 1.2
_LEAST_NAME = 0.7


class Meaning(NamedTuple):
    """How like the query each passage is, by vectors."""

    passages: dict[int, float]
    beyond_chance: set[int]  # the notes that are more like it than an unrelated query would find any


class Seeds(NamedTuple):
    notes: dict[int, float]  # by file id; the best has 1
    passages: dict[int, float]
    weights: dict[Term, float]
    asked: list[Term]  # what the query wants to know about the notes it names


class SeedSource(NamedTuple):
    """Seeds from outside the index, such as shared memories. One that has no note in the vault has a negative id."""

    graph: Neighbours  # the vault's, with their links
    scores: Mapping[int, float] = {}  # by file id; the best has at most 1
    whole: Mapping[int, Hit] = {}  # the hits of those with no note, with all their text
    snippets: Mapping[int, Hit] = {}  # the same, with a snippet
    wanted: Collection[int] = ()  # those of them that pass the filters

    @property
    def paths(self) -> dict[int, str]:
        return {key: hit.path for key, hit in self.whole.items()}

    def added_to(self, seeds: Seeds, closed: Container[int]) -> Seeds:
        better = {note: score for note, score in self.scores.items() if score > seeds.notes.get(note, 0)}
        return seeds._replace(notes=seeds.notes | {note: better[note] for note in better if note not in closed})


def find_seeds(
    index: Index,
    query: str,
    note_count: int,
    closed: Collection[int],
    meaning: Meaning | None,
    groups: list[Collection[int]],
) -> Seeds:
    """`groups` are notes whose best are wanted, even if the vault has many better ones."""
    names, tags, dates = (
        named.by_name(index, query, note_count),
        named.by_tag(index, query),
        named.by_date(index, query),
    )
    alike = meaning.beyond_chance if meaning else ()
    matches = keywords.match(index, query, closed, [*groups, names.notes, tags, dates, alike])
    scores, passages = matches.notes, matches.passages
    if meaning:
        scores, passages = _with_meaning(scores, passages, meaning)
    for note, rarity in names.notes.items():
        if note not in scores and rarity < _LEAST_NAME:  # the query is about something else, and shares a word
            continue
        # Of two notes that are both named, the one with the longer title is no better an answer.
        score = scores.get(note, 0)
        scores[note] = score + rarity * (1 - score) + rarity
    for found, weight in ((tags, 1), (dates, _DATE_WEIGHT)):
        for note, score in found.items():
            scores[note] = scores.get(note, 0) + weight * score
    asked = [term for term in matches.weights if not term.optional and term.phrase not in names.words]
    open_scores = {note: score for note, score in scores.items() if score > 0 and note not in closed}
    return Seeds(scaled(open_scores), passages, matches.weights, asked)


def _with_meaning(
    notes: dict[int, float], passages: dict[int, float], meaning: Meaning
) -> tuple[dict[int, float], dict[int, float]]:
    """Likeness reorders the notes that have the query's words, and adds others only where it is beyond chance."""
    best = best_by_note(meaning.passages)
    low, high = min(best.values(), default=0), max(best.values(), default=0)

    def mixed(score: float, likeness: float) -> float:
        return (1 - MEANING_SHARE) * score + MEANING_SHARE * ((likeness - low) / (high - low) if high > low else 1)

    found = notes.keys() | meaning.beyond_chance
    by_words = scaled(passages)
    return (
        scaled({note: mixed(notes.get(note, 0), best.get(note, low)) for note in found}),
        {passage: mixed(by_words.get(passage, 0), like) for passage, like in meaning.passages.items()},
    )
