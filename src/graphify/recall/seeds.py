"""Find where recall starts: the notes that match the query by keywords, vectors, name, tag or date."""

import re
from collections.abc import Callable, Collection, Container, Mapping
from pathlib import Path
from typing import NamedTuple

from graphify.errors import GraphifyError
from graphify.index.database import Index
from graphify.index.queries.text import Phrase
from graphify.notes.names import MAX_NAME_TERMS, NameFinder
from graphify.recall import keywords
from graphify.recall.confidence import confidence_of_notes, is_off_topic, rarity
from graphify.recall.demotion import asked_templates
from graphify.recall.fusion import Meaning, fused
from graphify.recall.hit import Hit
from graphify.recall.keywords import Groups, scaled
from graphify.recall.periods import notes_of_periods
from graphify.recall.query import Term
from graphify.recall.scope import tagged
from graphify.recall.spread import Neighbours
from graphify.recall.timeframe import Timeframe
from graphify.support import feedback
from graphify.support.languages import ENGLISH
from graphify.support.words import STOP_WORDS, fold_word, term_pattern, words

_DATE_WEIGHT = 1.2
_LEAST_NAME = 0.7
_MAX_WORDS = 200
_UNCAPITALISED = 0.4


class Seeds(NamedTuple):
    """The notes and passages that match a query by themselves, and how well."""

    notes: dict[int, float]  # by file id; the best has 1
    passages: dict[int, float]
    weights: dict[Term, float]
    asked: list[Term]  # what the query wants to know about the notes it names
    confidence: Callable[[int], float] = lambda note: 0  # by file id


class SeedSource(NamedTuple):
    """Seeds from outside the index, such as shared memories. One that has no note in the vault has a negative id."""

    graph: Neighbours  # the vault's, with their links
    scores: Mapping[int, float] = {}  # by file id; the best has at most 1
    confidence: Mapping[int, float] = {}
    whole: Mapping[int, Hit] = {}  # the hits of those with no note, with all their text
    snippets: Mapping[int, Hit] = {}  # the same, with a snippet
    wanted: Collection[int] = ()  # those of them that pass the filters

    @property
    def paths(self) -> dict[int, str]:
        """The paths of the hits that have no note, by id."""
        return {key: hit.path for key, hit in self.whole.items()}

    def added_to(self, seeds: Seeds, excluded: Container[int]) -> Seeds:
        """Return the seeds with this source's scores, where those are better."""
        better = {note: score for note, score in self.scores.items() if score > seeds.notes.get(note, 0)}
        notes = seeds.notes | {note: better[note] for note in better if note not in excluded}

        def confidence(note: int) -> float:
            return max(seeds.confidence(note), self.confidence.get(note, 0))

        return seeds._replace(notes=notes, confidence=confidence)


def find_seeds(
    index: Index,
    query: str,
    meaning: Meaning | None,
    *,
    timeframe: Timeframe | None,
    note_count: int,
    excluded: Collection[int],
    groups: Groups,
    share_searched: float,
) -> Seeds:
    """Score the notes that match the query, or none if it is off topic.

    The best of each group are scored even if the vault has many better. `share_searched` of the notes pass the filters.
    """
    names, name_words = _by_name(index, query, note_count)
    names |= asked_templates(index, query)
    # A tag without its hash is a word like any other, and keyword search finds it.
    tags = {note: 1.0 for tag in re.findall(r"(?<!\S)#([\w/-]+)", query)[:10] for note in tagged(index, tag)}
    dates = notes_of_periods(index, query, timeframe)
    alike = meaning.beyond_chance if meaning else ()
    matches = keywords.match(index, query, excluded, [*groups, names, tags, dates, alike])
    scores, passages = fused(matches, meaning) if meaning else (dict(matches.notes), matches.passages)
    for note, bonus in names.items():
        if note not in scores and bonus < _LEAST_NAME:  # the query is about something else, and shares a word
            continue
        # Of two notes that are both named, the one with the longer title is no better an answer.
        score = scores.get(note, 0)
        scores[note] = score + bonus * (1 - score) + bonus
    for found, weight in ((tags, 1), (dates, _DATE_WEIGHT)):
        for note, score in found.items():
            scores[note] = scores.get(note, 0) + weight * score
    asked = [term for term in matches.weights if not term.optional and term.phrase not in name_words]
    open_scores = {note: score for note, score in scores.items() if score > 0 and note not in excluded}
    closeness = meaning.closeness if meaning else None
    confidence = confidence_of_notes(open_scores, matches, closeness=closeness, names=names, pointed_at=[tags, dates])
    if is_off_topic(
        query,
        matches,
        map(confidence, sorted(open_scores, key=open_scores.__getitem__, reverse=True)),
        share_searched=share_searched,
        has_vectors=meaning is not None,
        is_english=index.languages().get(ENGLISH, 0) >= 1 / 2,
    ):
        return Seeds({}, {}, matches.weights, asked)
    return Seeds(scaled(open_scores), passages, matches.weights, asked, confidence)


def meaning_of(index: Index, root: Path, query: str, *, rerank: bool = True) -> Meaning | None:
    """Compare the query with the vault's vectors. If it has none, return None and load nothing that they need.

    A caller that cannot spare a tenth of a second sets `rerank` to False.
    """
    from graphify.recall.auto_embed import uses_vectors  # hooks recall without vectors

    try:
        if not query.strip() or not uses_vectors(root):
            return None
        from graphify.recall.embed import compare_each
        from graphify.recall.judge import judge_for

        meaning = next(compare_each(index, root, [query], among=None), None)
        return meaning._replace(judge=judge_for(index, root, query)) if meaning and rerank else meaning
    except GraphifyError as error:
        feedback.warn(f"recall goes without vectors: {error}")
        return None


def _by_name(index: Index, query: str, note_count: int) -> tuple[dict[int, float], set[str]]:
    """Score the notes that the query names by how rare the name is. Also return the words of the clear names."""
    written = term_pattern(query).findall(query)[:_MAX_WORDS]
    parts = list(map(fold_word, written))
    runs = {" ".join(parts[at : at + 1 + more]) for at in range(len(parts)) for more in range(MAX_NAME_TERMS)}
    known = [(name, note) for name, _, note in index.names(runs)]
    spans = {
        name: any(word != word.lower() for word in written[first : last + 1])
        for name, first, last in NameFinder(name for name, _ in known).spans(parts)
    }
    scores: dict[int, float] = {}
    name_words: set[str] = set()
    for name, capitalised in spans.items():
        if words(name) == words(query):
            score = 1.0
        elif STOP_WORDS.issuperset(words(name)):
            continue
        else:
            score = rarity(index.count_matches(Phrase(" ".join(words(name)))), note_count)
        # Someone who capitalises one title means the words of another as words: `the place of birth of Ada Lovelace`.
        if any(spans.values()) and not capitalised:
            score *= _UNCAPITALISED
        else:
            name_words.update(words(name))
        scores.update({note: max(score, scores.get(note, 0)) for key, note in known if key == name})
    return scores, name_words
