"""A note's place in the graph."""

from collections import Counter
from dataclasses import dataclass
from math import log
from pathlib import Path

from graphify.graph.communities import with_communities
from graphify.graph.model import Attributes
from graphify.graph.read import read_graph
from graphify.index.database import Index
from graphify.index.queries.text import Phrase
from graphify.index.reading import read_index
from graphify.notes.paths import title_of
from graphify.recall import keywords
from graphify.recall.lookup import find_node
from graphify.recall.spread import Neighbours, around
from graphify.recall.superseded import successors
from graphify.words import STOP_WORDS

_CLOSE_NOTES = 5
_TELLING_WORDS = 8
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


@dataclass(frozen=True)
class Close:
    """A note that is close to it, but not linked."""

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


def explain(root: Path, name: str) -> Explanation:
    def question(index: Index) -> Explanation:
        node = find_node(index, name)
        graph = with_communities(root, *read_graph(index))
        attributes = graph.nodes[node]
        community = next(one for one in graph.attributes()["communities"] if one["id"] == attributes["community"])
        out, into = (
            sorted((_link(link, other) for link in graph.links if link[end] == node != link[other]), key=_order)
            for end, other in (("source", "target"), ("target", "source"))
        )
        # Only between notes could a mention have been a link.
        linked = {node, *(one.node for one in out + into if one.relation != "mentions" or attributes["kind"] != "note")}
        newer = successors(index, ()).get(node)
        return Explanation(node, attributes["label"], community, newer, out, into, _close(index, node, linked))

    return read_index(root, question)


def _link(link: Attributes, other: str) -> Link:
    relation, line = link.get("property") or link["relation"], int(link["source_location"][1:])
    return Link(link[other], relation, link["confidence"], link["source_file"], line, link["context"])


def _order(link: Link) -> tuple[int, str, int]:
    return {"mentions": 1, "tagged": 2}.get(link.relation, 0), link.source_file, link.line


def _close(index: Index, node: str, linked: set[str]) -> list[Close]:
    """By shared neighbours and by shared rare words, so that even an orphan gets suggestions."""
    reached = around(Neighbours(index), node)
    paths = {note: path for note, path in index.paths(searchable=True).items() if path not in linked}
    by_links = keywords.scaled({note: reached.relevance.get(path, 0) for note, path in paths.items()})
    by_words = keywords.match(index, _telling_words(index, node)).notes
    scores = {paths[note]: by_links[note] + _WORDS_SHARE * by_words.get(note, 0) for note in paths}
    least = _LEAST_CLOSENESS * max(scores.values(), default=0)
    best = sorted((path for path in scores if scores[path] > least), key=lambda path: (-scores[path], path))
    return [Close(path, list(reached.routes.get(path, ()))) for path in best[:_CLOSE_NOTES]]


def _telling_words(index: Index, node: str) -> str:
    """The words that this note uses much and few others do."""
    said = index.words_of(node)
    if said is None:
        return title_of(node)
    counts = Counter(word for word in said if word not in STOP_WORDS and not word.isdigit())
    notes = index.note_count()
    scores = {}
    for word, count in counts.most_common(200):
        using = index.count_matches(Phrase(word))
        if using > 1:
            scores[word] = (1 + log(count)) * log((notes + 1) / using)
    return " ".join(sorted(scores, key=lambda word: -scores[word])[:_TELLING_WORDS])
