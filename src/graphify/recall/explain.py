"""Explain a note's place in the graph."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import log
from pathlib import Path

from graphify.graph.communities import with_communities
from graphify.graph.model import Attributes, bare_title
from graphify.graph.topics import joined
from graphify.index.database import Index
from graphify.index.queries.text import Phrase
from graphify.index.refresh import read_index
from graphify.notes.paths import title_of
from graphify.recall import keywords
from graphify.recall.lookup import find_node
from graphify.recall.spread import Neighbours, around
from graphify.recall.superseded import successors
from graphify.support.words import STOP_WORDS

_CLOSE_NOTES = 5
_KEY_WORDS = 8
_WORDS_SHARE = 0.5
_LEAST_CLOSENESS = 0.25


@dataclass(frozen=True)
class Link:
    """A link to or from the node that is explained."""

    node: str  # the other end
    relation: str
    confidence: str
    source_file: str
    line: int
    context: str
    anchors: list[str]  # the headings and blocks of its target that it points to


@dataclass(frozen=True)
class Close:
    """A note that is close to the explained node, but not linked with it."""

    path: str
    via: list[str]  # empty if only their words are alike


@dataclass(frozen=True)
class Explanation:
    """A node's community, links and close notes."""

    id: str
    title: str
    community: Attributes
    superseded_by: str | None
    links_out: list[Link]
    links_in: list[Link]
    close: list[Close]
    labels: dict[str, str]  # what to show for each other node that is named here


def explain(root: Path, name: str) -> Explanation:
    """Return the community, links and close notes of the node with this name."""

    def read(index: Index) -> Explanation:
        node = find_node(index, name)
        graph = with_communities(root, index)
        attributes = graph.nodes[node]
        community = next(row for row in graph.attributes()["communities"] if row["id"] == attributes["community"])
        links = joined(graph).links
        out = _links(links, node, end="source", other="target")
        into = _links(links, node, end="target", other="source")
        # Only between notes could a mention have been a link.
        linked = {node, *(end.node for end in out + into if end.relation != "mentions" or attributes["kind"] != "note")}
        newer = successors(index, ()).get(node)
        close = _close(index, node, linked)
        named = [link.node for link in out + into] + [step for note in close for step in (*note.via[1:], note.path)]
        return Explanation(
            id=node,
            title=bare_title(attributes),
            community=community,
            superseded_by=newer,
            links_out=out,
            links_in=into,
            close=close,
            labels=index.labels([*named, newer] if newer else named),
        )

    return read_index(root, read)


def _links(links: Iterable[Attributes], node: str, end: str, other: str) -> list[Link]:
    """Return the links that have the node as their `end`, with mentions and tags last."""
    found = []
    for link in links:
        if link[end] == node != link[other]:
            found.append(
                Link(
                    node=link[other],
                    relation=link.get("property") or link["relation"],
                    confidence=link["confidence"],
                    source_file=link["source_file"],
                    line=int(link["source_location"][1:]),
                    context=link["context"],
                    anchors=link.get("anchors", []),
                )
            )
    order = {"mentions": 1, "tagged": 2}
    return sorted(found, key=lambda link: (order.get(link.relation, 0), link.source_file, link.line))


def _close(index: Index, node: str, linked: set[str]) -> list[Close]:
    """Find unlinked notes by shared neighbours and shared rare words, so that even an orphan gets suggestions."""
    reached = around(Neighbours(index), node)
    paths = {note: path for note, path in index.paths(searchable=True).items() if path not in linked}
    by_links = keywords.scaled({note: reached.relevance.get(path, 0) for note, path in paths.items()})
    by_words = keywords.match(index, _key_words(index, node)).notes
    scores = {paths[note]: by_links[note] + _WORDS_SHARE * by_words.get(note, 0) for note in paths}
    least = _LEAST_CLOSENESS * max(scores.values(), default=0)
    best = sorted((path for path in scores if scores[path] > least), key=lambda path: (-scores[path], path))
    return [Close(path, list(reached.routes.get(path, ()))) for path in best[:_CLOSE_NOTES]]


def _key_words(index: Index, node: str) -> str:
    """Return the words that this note uses much and few others do."""
    note_words = index.words_of(node)
    if note_words is None:
        return title_of(node)
    counts = Counter(word for word in note_words if word not in STOP_WORDS and not word.isdigit())
    notes = index.note_count()
    scores = {}
    for word, count in counts.most_common(200):
        using = index.count_matches(Phrase(word))
        if using > 1:
            scores[word] = (1 + log(count)) * log((notes + 1) / using)
    return " ".join(sorted(scores, key=lambda word: -scores[word])[:_KEY_WORDS])
