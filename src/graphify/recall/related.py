"""Suggest the notes that a note should probably link to. See `docs/reference/ranking.md`.

Notes that are alike link to the same notes. So the similar notes vote with their links, and to that is added how much
a candidate is like the note itself, and whether either names the other.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from heapq import nlargest
from math import log2
from pathlib import Path
from typing import NamedTuple

from graphify.graph.topics import spellings_of
from graphify.index.database import Index
from graphify.index.queries.files import IndexedFile
from graphify.notes.paths import IMAGES, extension
from graphify.recall.about_code import notes_about
from graphify.recall.copies import retired_copies
from graphify.recall.expired import expired_memories
from graphify.recall.keywords import scaled
from graphify.recall.on_topic import on_topic
from graphify.recall.reasons import Evidence, Wording
from graphify.recall.similar import Likeness, NoteFilter, similar_notes
from graphify.recall.subject import Subject, indexed_subject
from graphify.recall.superseded import all_successors
from graphify.settings import vault_settings

_VOTERS = 50
_CITED_VOTER = 0.25  # a reason counts a voter that has this much of the similarity of the candidate's first
_MOST_LINKS = 300  # a note with more is a list of everything, and has no vote
_CLEAR_VOTE = 1.0  # about two notes that are much alike; where no candidate has this, votes count for less
# What the other evidence is worth, where the most votes are worth 1.
_ALIKE = 0.5
_NAME_WORDS = 0.5
_NAMED_HERE = 0.5
_NAMED_THERE = 0.25
_ABOUT_CODE = 2
_LEAST_EVIDENCE = 0.1


@dataclass(frozen=True)
class Related:
    """A note that another should probably link to."""

    path: str
    title: str
    score: float  # the best has 1
    reason: str
    via: list[str]  # the nodes from the note to this one that the reason rests on; empty if that is only their words


class _Ranked(NamedTuple):
    path: str
    score: float
    evidence: list[Evidence]


def related_to(index: Index, root: Path, node: str, k: int, *, withheld: Container[str] = ()) -> list[Related]:
    """Return up to `k` notes that are not yet linked with the node either way, best first.

    Retired notes, templates and the paths in `withheld` are neither suggested nor named in a reason.
    """
    if k < 0:
        raise ValueError("k cannot be negative")
    settings = vault_settings(root)
    archive = settings.archive_folder
    unwanted = {*index.archived_notes(archive), *retired_copies(index, archive).values(), *all_successors(index, ())}
    unwanted.update(index.templates().values(), expired_memories(index, settings.memory_folder).values())
    is_note = index.has_file(node, kind="note")

    def is_allowed(file: IndexedFile) -> bool:
        is_code_for_a_note = is_note and file.kind == "file"
        return file.path not in unwanted and file.path not in withheld and not is_code_for_a_note

    subject = indexed_subject(index, node)
    linked = {node, *subject.links, *index.linking(spellings_of(node))}
    if not is_note:  # only between notes could a mention have been a link
        linked.update(link.source for link in index.links_to(node))
        linked.update(link.target for link in index.links_from(node))
    ranked = _rank(index, subject, similar_notes(index, subject, is_allowed), is_allowed, linked)[:k]
    titles = index.titles(entry.path for entry in ranked)
    wording = Wording(index, node)
    return [
        Related(
            path=path,
            title=titles[path],
            score=score,
            reason=wording.reason(evidence, path),
            via=wording.route(evidence, path),
        )
        for path, score, evidence in ranked
    ]


def sure_links(index: Index, subject: Subject, is_allowed: NoteFilter) -> dict[str, float]:
    """Score the notes that a new note can link to without anyone looking, best first.

    They are ranked as by `related_to`, but each must itself be about the same thing or share a rare link.
    """
    similar = similar_notes(index, subject, is_allowed)
    close = on_topic(index, subject, similar) | {path for path, likeness in similar.items() if likeness.has_rare_link}
    ranked = _rank(index, subject, similar, lambda file: file.path in close, linked=set(subject.links))
    return {entry.path: entry.score for entry in ranked}


def _rank(
    index: Index, subject: Subject, similar: Mapping[str, Likeness], is_allowed: NoteFilter, linked: set[str]
) -> list[_Ranked]:
    """Add up the evidence for each allowed note that is not `linked`, and return them best first."""
    # Squared, so that a few notes that are much alike outweigh many that are a little.
    squares = {path: (like.by_words + like.by_links) ** 2 for path, like in similar.items()}
    # A linked note can be so much alike that all others would seem far, so it does not set the scale.
    highest = max([1, *(square for path, square in squares.items() if path not in linked)])
    similarity = {path: min(1, square / highest) for path, square in squares.items()}
    votes = _votes(index, similarity)
    evidence: defaultdict[str, list[Evidence]] = defaultdict(list)
    for path, found in (*_resemblances(similar, similarity), *_mentions(index, subject.node, is_allowed)):
        evidence[path].append(found)

    files = index.files(paths=(votes.keys() | evidence.keys()) - linked, searchable=True, read=True)
    candidates = {file.path for file in files if is_allowed(file) and extension(file.path) not in IMAGES}
    totals = {path: sum(votes[path].values()) for path in candidates & votes.keys()}
    most = max([_CLEAR_VOTE, *totals.values()])
    for path, total in totals.items():
        least = _CITED_VOTER * max(similarity[voter] for voter in votes[path])
        cited = [voter for voter in votes[path] if similarity[voter] >= least]
        evidence[path].append(Evidence("votes", total / most, cited))

    sums = {path: sum(found.weight for found in evidence[path]) for path in candidates}
    scores = scaled({path: total for path, total in sums.items() if total >= _LEAST_EVIDENCE})
    ranked = [_Ranked(path, round(score, 4), evidence[path]) for path, score in scores.items()]
    return sorted(ranked, key=lambda entry: (-entry.score, entry.path))


def _votes(index: Index, similarity: Mapping[str, float]) -> dict[str, dict[str, float]]:
    """Return, for each node that the most similar notes link to, the vote of each of them, most similar first."""
    voters = nlargest(_VOTERS, sorted(similarity), key=similarity.__getitem__)
    link_counts = index.link_counts(voters)
    targets = index.targets(voter for voter, links in link_counts.items() if links <= _MOST_LINKS)
    votes: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for voter in voters:
        for target in targets.get(voter, ()):
            votes[target][voter] = similarity[voter] / log2(2 + link_counts[voter])  # each of many links says less
    return votes


def _resemblances(similar: Mapping[str, Likeness], similarity: Mapping[str, float]) -> Iterator[tuple[str, Evidence]]:
    """Yield each note's own similarity, split into what its words and what its links give."""
    for path, like in similar.items():
        weight = _ALIKE * similarity[path] / (like.by_words + like.by_links)
        if like.words:
            yield path, Evidence("words", weight * like.by_words + _NAME_WORDS * like.by_name**2, like.words)
        if like.links:
            yield path, Evidence("links", weight * like.by_links, like.links)


def _mentions(index: Index, node: str, is_allowed: NoteFilter) -> Iterator[tuple[str, Evidence]]:
    """Yield the notes that the node names in plain text, those that name it, and those about it if it is code."""
    if not node:
        return
    named = {link.target: link for link in index.links_from(node) if link.relation == "mentions"}
    naming = {link.source: link for link in index.links_to(node) if link.relation == "mentions"}
    for path, link in named.items():
        yield path, Evidence("named here", _NAMED_HERE * link.score, line=link.line)
    for path, link in naming.items():
        yield path, Evidence("named there", _NAMED_THERE * link.score, line=link.line)
    for path, (closeness, route) in notes_about(index, node).items():
        files = index.files(paths=[step.partition("::")[0] for step in route[1:-1]])
        if len(route) > 2 and all(map(is_allowed, files)):
            yield path, Evidence("code", _ABOUT_CODE * closeness, route[1:-1])
