"""Find the links that a reader learns from: a sentence that says how two otherwise distant notes are related."""

import re
from collections import Counter
from math import log2, sqrt

from graphify.graph.insights import LinksBetween
from graphify.graph.model import Attributes, Graph, bare_title, is_test
from graphify.support.words import STOP_WORDS, is_unspaced, words

_FEWEST_WORDS = 6  # besides the target's name; a shorter sentence claims nothing
_ENOUGH_WORDS = 12
_LONGEST_LIST = 3  # a sentence with more links only lists them
_ORDINARY = 8  # neighbours; a node with more is linked for being well known
_WORTH_SHOWING = 0.25  # a full sentence between two ordinary nodes that nothing else joins has 0.5, or 1 with a reason
# These send the reader somewhere, or tell them what to do.
_DIRECTIONS = re.compile(
    r"\b(?:see|refer to|(?:learn|read|find out) more|more (?:info\w*|details?)|check out|head (?:over )?to|go to|here"
    r"|(?:be )?found (?:in|at|on|under)|click|tap|select|please|you|your)\b"
    r"|参[见阅考]|详[见情]|查看|前往|点击|[请你您]",
    re.IGNORECASE,
)
_REASONS = re.compile(
    r"\b(?:because|therefore|unlike|(?:is|are|much|just) like|just as|similar\w*|same|analog\w+|remind\w*|whereas"
    r"|although|but|instead|contradict\w*|explain\w*|inspir\w+|influenc\w+|based on|derive\w*|caus\w+"
    r"|le(?:d|ads?) to|bec[oa]mes?)\b|因为|所以|类似|就像|相反|源[于自]|导致|启发|但",
    re.IGNORECASE,
)
_END = re.compile(r"[.!?…。！？][\"”’)]?(?:\[\^\w+\])*$")
_ENTRY = re.compile(r"(.{1,60}?)(?:: |：| [-–—] )")  # as in `Name: what it is`


def surprises(graph: Graph, between: LinksBetween, count: int) -> list[Attributes]:
    """Return up to `count` links across communities, the most telling first. A vault may well have none."""
    sentences = Counter([link["context"] for link in graph.links if link["context"] and link["relation"] == "links_to"])
    scored = []
    busy = {node for node, near in graph.adjacency.items() if sqrt(_ORDINARY / (len(near) or 1)) < _WORTH_SHOWING}
    for link in graph.links:
        # With a busy end `_distance` would be too small, whatever else holds.
        if not link["context"] or link["source"] in busy or link["target"] in busy:
            continue
        start, end = graph.nodes[link["source"]], graph.nodes[link["target"]]
        if start["community"] == end["community"] or not _may_surprise(link, start, end):
            continue
        # The sentence of a template stands in many notes, and that of a list has many links.
        if sentences[link["context"]] > _LONGEST_LIST:
            continue
        distance = _distance(graph, between, start, end)
        if distance >= _WORTH_SHOWING and (score := distance * _substance(link, end)) >= _WORTH_SHOWING:
            scored.append((score, link))

    shown = []
    used: set[str | frozenset[int]] = set()  # no node, and no pair of communities, is shown twice
    for _, link in sorted(scored, key=lambda entry: -entry[0]):
        ends = link["source"], link["target"]
        communities = frozenset(graph.nodes[end]["community"] for end in ends)
        if used.isdisjoint([*ends, communities]):
            used.update([*ends, communities])
            shown.append(link)
    return shown[:count]


def _may_surprise(link: Attributes, start: Attributes, end: Attributes) -> bool:
    """Return whether a link is sure enough. A guess that crosses communities is more often wrong than surprising."""
    if is_test(start) or start.get("template") or end.get("template"):
        return False
    if link["relation"] in ("calls", "inherits"):
        return bool(link["confidence"] == "EXTRACTED")
    is_in_prose = link["relation"] == "links_to" and "property" not in link
    return bool(link["relation"] == "relates" or (is_in_prose and end["kind"] == "note"))


def _distance(graph: Graph, between: LinksBetween, start: Attributes, end: Attributes) -> float:
    """Return how little else would lead a reader from one node to the other, from 0 to 1."""
    near_start, near_end = graph.adjacency[start["id"]], graph.adjacency[end["id"]]
    busiest = max(len(near_start), len(near_end), _ORDINARY)
    distance = sqrt(_ORDINARY / busiest) / sqrt(1 + log2(between[start["community"], end["community"]] or 1))
    if distance < _WORTH_SHOWING:
        return distance
    # A neighbour of both makes the link expected, unless it is everyone's neighbour.
    shared = sum(min(1, _ORDINARY / len(graph.adjacency[node])) for node in near_start.keys() & near_end.keys())
    distance /= sqrt(1 + shared)
    if _content_words(bare_title(start)) & _content_words(bare_title(end)):
        distance /= 2
    return distance


def _substance(link: Attributes, end: Attributes) -> float:
    """Return how much the link's sentence says about the two, from 0 to 1."""
    sentence = link["context"]
    if link["relation"] != "links_to":  # a line of code, the label of an arrow or a model's finding
        return 0.5
    names = _content_words(" ".join([bare_title(end), *end["aliases"]]))
    entry = _ENTRY.match(sentence)
    if _DIRECTIONS.search(sentence) or (entry and names & _content_words(entry[1])):
        return 0
    length = sum(0.5 if is_unspaced(word) else 1 for word in words(sentence) if word not in names)
    if length < _FEWEST_WORDS:
        return 0
    if _REASONS.search(sentence):
        return min(1, length / _ENOUGH_WORDS)
    is_finished = _END.search(sentence)  # a heading or an item in a list seldom is
    return min(1, length / _ENOUGH_WORDS) * (0.5 if is_finished else 0.3)


def _content_words(text: str) -> set[str]:
    return {word for word in words(text) if word not in STOP_WORDS and not word.isdigit()}
