"""Put the whole graph together: nodes and links with their PageRank and their named communities."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from colorsys import hls_to_rgb
from functools import partial
from itertools import chain
from math import sqrt
from pathlib import Path

import numpy as np

from graphify.graph.algorithms import ClusteringMethod
from graphify.graph.history import carry_over, history_file, read_history, write_history
from graphify.graph.model import Adjacency, Attributes, Community, Graph, Nodes, bare_title, homes_of
from graphify.graph.naming import with_names
from graphify.graph.read import read_graph
from graphify.graph.strength import strength
from graphify.graph.terms import title_words
from graphify.graph.topics import tag_links
from graphify.graph.traits import Traits
from graphify.index.database import Index
from graphify.settings import vault_settings

_DAMPING = 0.85
_ROUNDS = 60
_SAME_FOLDER = 0.2
_GOLDEN_TURN = 0.381966  # steps of this much around the colour wheel stay as far apart as can be
_GREY = "#868d96"

# From each node's community, and whether the ids are the last build's, to the user's names. "" takes one back.
GivenNames = Callable[[dict[str, int], bool], dict[int, str]]


def _strengths(links: list[Attributes]) -> dict[tuple[str, str], float]:
    """Return the strongest link from each node to each other. Repeating a link adds no weight."""
    strongest: dict[tuple[str, str], float] = {}
    for link in links:
        pair = link["source"], link["target"]
        value = strength(link["relation"], link["confidence_score"])
        if value > strongest.get(pair, 0) and pair[0] != pair[1]:
            strongest[pair] = value
    return strongest


def _adjacency(nodes: Iterable[str], strengths: dict[tuple[str, str], float], tag_of: dict[str, str]) -> Adjacency:
    """Return the undirected graph, in which a link back doubles the weight. A tag link's edges go to its tag."""
    if tag_of:
        strengths = dict(strengths)
        for source, missing in [pair for pair in strengths if pair[1] in tag_of]:
            pair = source, tag_of[missing]
            strengths[pair] = max(strengths.pop((source, missing)), strengths.get(pair, 0))
    adjacency: Adjacency = {node: {} for node in nodes}
    for (source, target), value in strengths.items():
        near = adjacency[source]
        near[target] = adjacency[target][source] = near.get(target, 0) + value
    return adjacency


def _pagerank(nodes: list[str], strengths: dict[tuple[str, str], float]) -> dict[str, float]:
    """Compute what `networkx.pagerank` does, without SciPy."""
    if not nodes:
        return {}
    numbers = {node: number for number, node in enumerate(nodes)}
    ends = np.fromiter(map(numbers.__getitem__, chain.from_iterable(strengths)), int)
    sources, targets = ends[::2].copy(), ends[1::2].copy()  # or every round would copy them
    weights = np.fromiter(strengths.values(), float)
    shares = _DAMPING * weights / np.bincount(sources, weights, len(nodes))[sources]
    ranks = np.full(len(nodes), 1 / len(nodes))
    for _ in range(_ROUNDS):
        passed = np.bincount(targets, ranks[sources] * shares, len(nodes))
        ranks = passed + (1 - passed.sum()) / len(nodes)
    return dict(zip(nodes, ranks.round(10).tolist(), strict=True))


def _between_files(adjacency: Adjacency, homes: dict[str, str]) -> Adjacency:
    """Give each file its symbols' edges. Many add up to less than their sum, or code would outweigh all notes."""
    if not homes:
        return adjacency
    squares: Adjacency = {node: defaultdict(float) for node in adjacency if node not in homes}
    for node, neighbours in adjacency.items():
        own = squares[file := homes.get(node, node)]
        for other, weight in neighbours.items():
            if (other_file := homes.get(other, other)) != file:
                own[other_file] += weight * weight
    merged = {node: {other: round(sqrt(total), 9) for other, total in row.items()} for node, row in squares.items()}
    # A script that nothing imports goes with the largest file in its folder.
    largest: dict[str, str] = {}
    for file, _ in Counter(homes.values()).most_common():
        if (host := largest.setdefault(file.rpartition("/")[0], file)) != file and not squares[file]:
            merged[file][host] = merged[host][file] = _SAME_FOLDER
    return merged


def _stray_templates(nodes: Nodes, adjacency: Adjacency, traits: Traits) -> dict[str, str]:
    """Give one host to the templates that lead to no real note, and to their tags, so that they make one community."""
    groups = []
    seen = set()
    for template in adjacency:
        if nodes[template].get("template") and adjacency[template] and template not in seen:
            group = [template]
            seen.add(template)
            for node in group:  # it grows meanwhile
                reached = [other for other in adjacency[node] if other not in seen and not traits.has_traits(other)]
                seen.update(reached)
                group += reached
            if not any(traits.has_traits(other) for node in group for other in adjacency[node]):
                groups.append(group)
    return {node: groups[0][0] for group in groups[1:] for node in group}


def with_communities(
    root: Path,
    index: Index,
    method: ClusteringMethod | None = None,
    fresh: bool = False,
    given_names: GivenNames | None = None,
) -> Graph:
    """Read the graph, with its PageRank and communities. Without a `method`, that of the last build holds."""
    nodes, links = read_graph(index)
    strengths = _strengths(links)
    pagerank = _pagerank(list(nodes), strengths)
    tag_of = tag_links(nodes)
    adjacency = _adjacency(nodes, strengths, tag_of)
    homes = homes_of(nodes)
    hosts = homes | tag_of  # these nodes are not clustered, and go where their host does
    between = _between_files({node: near for node, near in adjacency.items() if node not in tag_of}, homes)
    traits = Traits(nodes, links, index.blocks_at, vault_settings(root))
    strays = _stray_templates(nodes, between, traits)
    between = {node: near for node, near in between.items() if node not in strays}
    hosts = {node: strays.get(host, host) for node, host in hosts.items()} | strays
    last = read_history(history_file(root), fresh)
    history = carry_over(last, between, method or last.method, partial(_title_words, nodes))
    community_of = {node: history.community_of[hosts.get(node, node)] for node in nodes}
    if given_names:
        given = given_names(community_of, bool(last.records))
        records = {number: old._replace(given=given.get(number, old.given)) for number, old in history.records.items()}
        history = history._replace(records=records)

    ranks = dict(pagerank)
    for node, host in hosts.items():  # rank drains from a file into its symbols, so it is given back
        ranks[host] += pagerank[node]
    members, outer = defaultdict(list), defaultdict(list)  # all, and those that were clustered
    for node in sorted(nodes, key=lambda node: -ranks[node]):
        members[community_of[node]].append(node)
        if node not in hosts:
            outer[community_of[node]].append(node)
    history = with_names(history, outer, nodes, traits)
    if fresh or history != last:
        write_history(history_file(root), history)

    names = {number: record.given or record.name.text for number, record in history.records.items()}
    communities = []
    for number, record in history.records.items():
        color = _GREY if record.loose else _color(number)
        parent = record.family_name.text if record.family_name else None
        spare = record.without_text.text if record.without_text and not record.given else ""
        communities.append(Community(number, names[number], color, parent, members[number], bool(record.loose), spare))
    communities.sort(key=lambda community: (community.loose, -len(community.members), community.id))
    graph = Graph(nodes, links, adjacency, [])
    graph.add_communities(communities, pagerank.values())
    return graph


def _title_words(nodes: Nodes, node: str) -> list[str]:
    return title_words(bare_title(nodes[node])) if nodes[node]["kind"] == "note" else []


def _color(community: int) -> str:
    lightness, saturation = ((0.50, 0.62), (0.42, 0.55), (0.58, 0.66))[community // 8 % 3]
    hue = (0.59 + community * _GOLDEN_TURN) % 1
    red, green, blue = hls_to_rgb(hue, lightness, saturation)
    # Yellows and greens are darkened, so that white text can be read on every colour.
    shade = min(1, (0.27 / (0.21 * red**2 + 0.72 * green**2 + 0.07 * blue**2)) ** 0.5)
    return "#" + "".join(f"{round(part * shade * 255):02x}" for part in (red, green, blue))
