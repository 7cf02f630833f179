"""Find the notes that are like a given one: those that share its rare words, its links and its tags."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from heapq import nlargest
from math import log, sqrt
from typing import NamedTuple

from graphify.graph.topics import spellings_of, topic_of
from graphify.index.database import Index
from graphify.index.queries.files import IndexedFile
from graphify.index.queries.text import Phrase
from graphify.notes.paths import title_of
from graphify.recall.subject import Subject
from graphify.support.words import STOP_WORDS, words

_WORDS_TRIED = 400
_KEY_WORDS = 50
_LINKS_TRIED = 100
_COMMON = 1000  # notes; a word or a link that so many have is skipped, which also bounds the work in a large vault
_RARE = 40  # notes; a link that more have does not by itself make two of them closely alike
_LEAST_SHARE = 0.03  # of a note's words by weight; less is chance
_CLEAR_SHARE = 0.3  # where no note has this much, none gets the full score

NoteFilter = Callable[[IndexedFile], bool]


@dataclass
class Likeness:
    """What a note has in common with the subject. Each score is from 0 to 1."""

    words: list[str] = field(default_factory=list)  # the most telling first
    links: list[str] = field(default_factory=list)  # the rarest first
    by_words: float = 0
    by_links: float = 0
    by_name: float = 0  # how much the subject uses the words of this note's name
    word_share: float = 0  # of the subject's key words; one that a long note has only once counts less
    has_rare_link: bool = False


class _KeyWord(NamedTuple):
    """A word that the subject uses much and few other notes do."""

    weight: float  # TF-IDF
    word: str
    notes: int  # how many have it


def similar_notes(index: Index, subject: Subject, is_allowed: NoteFilter) -> dict[str, Likeness]:
    """Return what each allowed note has in common with the subject, by path, if that is anything."""
    found: defaultdict[str, Likeness] = defaultdict(Likeness)

    def is_other(file: IndexedFile) -> bool:
        return file.path != subject.node and is_allowed(file)

    _compare_words(index, subject, is_other, found)
    _compare_links(index, subject, is_other, found)
    return dict(found)


def _compare_words(index: Index, subject: Subject, is_allowed: NoteFilter, found: Mapping[str, Likeness]) -> None:
    """Score the notes by BM25, with the subject's key words as the query."""
    note_count = index.note_count()
    candidates = _weighed_words(index, subject, note_count)
    itself = 1 if subject.node and index.has_file(subject.node, searchable=True) else 0
    key_words = [key for key in candidates if key.notes > itself][:_KEY_WORDS]
    if not key_words:
        return
    shared: defaultdict[int, dict[str, float]] = defaultdict(dict)
    in_name: defaultdict[int, float] = defaultdict(float)
    times_used: defaultdict[int, float] = defaultdict(float)
    for key in key_words:
        rarity = _rarity(key.notes, note_count)
        for note, frequency in index.frequencies(Phrase(key.word), note_count).items():
            shared[note][key.word] = rarity * frequency
            times_used[note] += min(1, frequency)
        for note in index.notes_named_with(Phrase(key.word)):
            in_name[note] += key.weight

    whole = sum(_rarity(key.notes, note_count) for key in candidates[:_KEY_WORDS])
    scores = {note: score for note, parts in shared.items() if (score := sum(parts.values())) >= _LEAST_SHARE * whole}
    paths = {file.id: file.path for file in index.files(ids=scores, read=True) if is_allowed(file)}
    names = {note: in_name[note] / sqrt(_name_length(path)) for note, path in paths.items() if note in in_name}
    best = max([_CLEAR_SHARE * whole, *(scores[note] for note in paths)])
    best_name = max([key_words[0].weight, *names.values()])  # at least a name that is the subject's first key word
    for note, path in paths.items():
        found[path].words = list(shared[note])
        found[path].by_words = scores[note] / best
        found[path].word_share = times_used[note] / len(candidates[:_KEY_WORDS])
        found[path].by_name = names.get(note, 0) / best_name


def _weighed_words(index: Index, subject: Subject, note_count: int) -> list[_KeyWord]:
    """Return the subject's words by TF-IDF, highest first."""
    forms: dict[tuple[str, int], tuple[str, int]] = {}
    for word, uses in subject.words.most_common(_WORDS_TRIED):
        notes = len(index.notes_with(Phrase(word), limit=_COMMON))
        if notes < _COMMON:
            # Words that start alike and are found equally often are taken for forms of one, like `link` and `links`.
            first, earlier_uses = forms.get((word[:4], notes), (word, 0))
            forms[word[:4], notes] = first, earlier_uses + uses
    weighed = [
        _KeyWord((1 + log(uses)) * _rarity(notes, note_count), word, notes)
        for (_, notes), (word, uses) in forms.items()
    ]
    return sorted(weighed, reverse=True)


def _compare_links(index: Index, subject: Subject, is_allowed: NoteFilter, found: Mapping[str, Likeness]) -> None:
    """Score the notes by the links and tags that they share with the subject. A link to the subject is one, too."""
    note_count = index.note_count()
    topics = {topic_of(index, node) for node in subject.links}
    file_of = {node: node.partition("::")[0] for node in sorted(topics - {subject.node})}  # a symbol's, or its own
    unwanted = {file.path for file in index.files(paths=file_of.values()) if not is_allowed(file)}
    tried = [node for node, file in file_of.items() if file not in unwanted][:_LINKS_TRIED]
    if subject.node:
        tried.append(subject.node)
    sources = {node: index.linking(spellings_of(node), limit=_COMMON) for node in tried}
    shared: defaultdict[str, list[str]] = defaultdict(list)
    for node in sorted(tried, key=lambda node: len(sources[node])):
        if len(sources[node]) < _COMMON:
            for source in sources[node]:
                shared[source].append(node)

    paths = [file.path for file in index.files(paths=shared, searchable=True, read=True) if is_allowed(file)]
    weights = {node: _rarity(len(sources[node]), note_count) ** 2 for node in tried}
    overlap = {path: sum(weights[node] for node in shared[path]) for path in paths}
    closest = nlargest(_COMMON, sorted(overlap), key=overlap.__getitem__)
    # As in a cosine: an index of everything shares links with every note, and is like none of them.
    scores = {path: overlap[path] / sqrt(links) for path, links in index.link_counts(closest).items()}
    best = max(scores.values(), default=1)
    for path, score in scores.items():
        found[path].links = shared[path]
        found[path].by_links = score / best
        found[path].has_rare_link = len(sources[shared[path][0]]) < _RARE


def _rarity(having: int, note_count: int) -> float:
    """Return the inverse document frequency, which stays above 0 for what every note has."""
    return log(1 + note_count / max(1, having))


def _name_length(path: str) -> int:
    return max(1, sum(word not in STOP_WORDS for word in words(title_of(path))))
