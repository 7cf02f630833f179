"""Put the whole graph together: nodes and links with their PageRank and their named communities."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from colorsys import hls_to_rgb
from functools import cached_property
from math import sqrt
from pathlib import Path

import numpy as np

from graphify.graph.algorithms import ClusteringMethod
from graphify.graph.history import ISLANDS, UNLINKED, History, carry_over, history_file, read_history, write_history
from graphify.graph.model import Adjacency, Attributes, Community, Graph, Nodes, homes_of, is_bare_attachment, is_test
from graphify.graph.strength import strength
from graphify.notes.dates import day_in
from graphify.notes.paths import UNRESOLVED, is_file, title_of
from graphify.support.words import STOP_WORDS, fold_word, is_unspaced, term_pattern, words

_DAMPING = 0.85
_ROUNDS = 60
_SAME_FOLDER = 0.2
_GOLDEN_TURN = 0.381966  # steps of this much around the colour wheel stay as far apart as can be
_GREY = "#868d96"

# From each node's community, and whether the ids are the last build's, to the user's names. "" takes one back.
GivenNames = Callable[[dict[str, int], bool], dict[int, str]]
_MAX_LENGTH = 44
_MAX_PAIR_LENGTH = 32
_RUNNER_UP = 0.4  # a second subject is named if it has this share of the first one's score
_EXTENSION = re.compile(r"\.[a-z]{1,4}\b")
_KIND_WEIGHTS = {"tag": 1.5, "concept": 3, "symbol": 0.5}


def _adjacency_and_pagerank(nodes: Iterable[str], links: list[Attributes]) -> tuple[Adjacency, dict[str, float]]:
    """Return the undirected graph and the ranks. Repeating a link adds no weight; a link back doubles it."""
    strongest: dict[tuple[str, str], float] = {}
    for link in links:
        pair = link["source"], link["target"]
        value = strength(link["relation"], link["confidence_score"])
        if value > strongest.get(pair, 0) and pair[0] != pair[1]:
            strongest[pair] = value
    adjacency: Adjacency = {node: {} for node in nodes}
    for (source, target), value in strongest.items():
        adjacency[source][target] = adjacency[target][source] = adjacency[source].get(target, 0) + value
    return adjacency, _pagerank(list(adjacency), strongest)


def _pagerank(nodes: list[str], strengths: dict[tuple[str, str], float]) -> dict[str, float]:
    """Compute what `networkx.pagerank` does, without SciPy."""
    if not nodes:
        return {}
    numbers = {node: number for number, node in enumerate(nodes)}
    sources, targets = np.array([numbers[node] for pair in strengths for node in pair], int).reshape(-1, 2).T
    weights = np.array(list(strengths.values()), float)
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


def with_communities(
    root: Path,
    nodes: Nodes,
    links: list[Attributes],
    method: ClusteringMethod | None = None,
    fresh: bool = False,
    given_names: GivenNames | None = None,
) -> Graph:
    """Return the graph with its PageRank and communities. Without a `method`, that of the last build holds."""
    adjacency, pagerank = _adjacency_and_pagerank(nodes, links)
    homes = homes_of(nodes)
    between = _between_files(adjacency, homes)
    namer = _Namer(nodes, between, homes)
    last = read_history(history_file(root), fresh)
    history = carry_over(last, between, method or last.method, namer.title_words)
    community_of = {node: history.community_of[homes.get(node, node)] for node in nodes}
    if given_names:
        given = given_names(community_of, bool(last.records))
        records = {number: old._replace(given=given.get(number, old.given)) for number, old in history.records.items()}
        history = history._replace(records=records)

    ranks = dict(pagerank)
    for symbol, file in homes.items():  # rank drains from a file into its symbols, so it is given back
        ranks[file] += pagerank[symbol]
    members, outer = defaultdict(list), defaultdict(list)  # with symbols, and without
    for node in sorted(nodes, key=lambda node: -ranks[node]):
        members[community_of[node]].append(node)
        if node not in homes:
            outer[community_of[node]].append(node)
    history = _named(history, outer, namer)
    if fresh or history != last:
        write_history(history_file(root), history)

    names = {number: record.given or record.name for number, record in history.records.items()}
    for node, attributes in nodes.items():
        community = community_of[node]
        attributes.update(community=community, community_name=names[community], pagerank=pagerank[node])
    parents = _parents(history, outer, namer)
    communities = []
    for number, record in history.records.items():
        color = _GREY if record.loose else _color(number)
        parent = parents.get(record.family)
        communities.append(Community(number, names[number], color, parent, members[number], loose=bool(record.loose)))
    communities.sort(key=lambda community: (community.loose, -len(community.members), community.id))
    return Graph(nodes, links, adjacency, communities)


def _named(history: History, members: dict[int, list[str]], namer: "_Namer") -> History:
    """Name the communities. A name goes when a node that it came from leaves, so no private title can linger."""
    records = {
        number: record._replace(name=record.loose or record.name)
        for number, record in history.records.items()
        if record.loose
        or (record.name and all(history.community_of.get(node) == number for node in record.named_after))
    }
    taken = {UNLINKED, ISLANDS, *(record.name for record in records.values())}
    taken.update(record.given for record in history.records.values() if record.given)
    for number, record in history.records.items():
        if number not in records:
            sources = [node for node in members[number] if not _is_deleted_file(node, record.named_after)]
            name, named_after = namer.name(sources or members[number], taken)
            records[number] = record._replace(name=name, named_after=named_after)
            taken.add(name)
    return history._replace(records=records)


def _is_deleted_file(node: str, files: Iterable[str]) -> bool:
    """Return whether links to one of the files, now deleted, left this node with its title."""
    title = title_of(node).rpartition("/")[2]
    return node.startswith(UNRESOLVED) and any(is_file(file) and title_of(file).casefold() == title for file in files)


def _parents(history: History, members: dict[int, list[str]], namer: "_Namer") -> dict[int | None, str]:
    families: defaultdict[int, list[str]] = defaultdict(list)
    for number, record in sorted(history.records.items()):
        if record.family is not None:
            families[record.family] += members[number]
    names: dict[int | None, str] = {}
    for family, nodes in families.items():
        names[family] = namer.name(sorted(nodes), set(names.values()))[0]
    return names


def _color(community: int) -> str:
    lightness, saturation = ((0.50, 0.62), (0.42, 0.55), (0.58, 0.66))[community // 8 % 3]
    hue = (0.59 + community * _GOLDEN_TURN) % 1
    red, green, blue = hls_to_rgb(hue, lightness, saturation)
    # Yellows and greens are darkened, so that white text can be read on every colour.
    shade = min(1, (0.27 / (0.21 * red**2 + 0.72 * green**2 + 0.07 * blue**2)) ** 0.5)
    return "#" + "".join(f"{round(part * shade * 255):02x}" for part in (red, green, blue))


class _Namer:
    """Names a community after what is common inside it and rare outside."""

    def __init__(self, nodes: Nodes, adjacency: Adjacency, homes: dict[str, str]) -> None:
        """`adjacency` is what was clustered, where a file stands for its symbols in `homes`."""
        self._nodes = {node: nodes[node] for node in adjacency}
        self._adjacency = adjacency
        self._sizes = Counter([*adjacency, *homes.values()])

    def title_words(self, node: str) -> dict[str, str]:
        """Return the content words of a note's title: from folded to as written."""
        return self._title_words.get(node, {})

    def name(self, members: list[str], taken: Container[str]) -> tuple[str, tuple[str, ...]]:
        """Return a name that is not taken, and the nodes that it comes from."""
        parts: list[str] = []
        sources: list[str] = []
        best = 0.0
        for score, label, node in sorted(self._subjects(members), key=lambda subject: -subject[0]):
            name = ", ".join(parts)
            if parts and name not in taken and (len(parts) > 1 or score < _RUNNER_UP * best):
                break
            if parts and (_stems(label) & _stems(name) or len(name + label) > _MAX_PAIR_LENGTH):
                continue
            parts.append(label if len(label) <= _MAX_LENGTH else label[: _MAX_LENGTH - 1].rstrip() + "…")
            sources.append(node)
            best = max(best, score)
        name = ", ".join(parts)
        number = 1
        while name in taken:
            number += 1
            name = f"{', '.join(parts)} {number}"
        return name, tuple(sources)

    def _subjects(self, members: list[str]) -> Iterator[tuple[float, str, str]]:
        inside = set(members)
        for node in members:
            weights = self._adjacency[node]
            attributes = self._nodes[node]
            shared = len(inside.intersection(weights))
            label = _name_of(attributes)
            suitability = _suitability(attributes, label) / max(1, len(label) / 14)  # a sentence makes a poor name
            if self._sizes[node] > 1:  # a file of code, which says as much as it holds
                yield suitability * self._sizes[node] / 3, label, node
                continue
            if 2 * len(weights) > max(len(self._nodes), 4 * shared):  # a catch-all, which fits the others as well
                suitability /= 100
            score = suitability * (shared + 0.1) ** 2 / (len(weights) + 1)
            yield score, label or attributes["label"] or "Untitled", node
        notes_with = defaultdict(list)
        for node in members:
            for word in self.title_words(node):
                notes_with[word].append(node)
        for word, notes in notes_with.items():
            if len(notes) > 3:
                score = len(notes) ** 2 / self._word_counts[word]
                yield score, _capitalised(self.title_words(notes[0])[word]), notes[0]
        yield from self._folders(members)

    def _size(self, nodes: list[str]) -> int:
        return sum(self._sizes[node] for node in nodes)

    def _folders(self, members: list[str]) -> Iterator[tuple[float, str, str]]:
        """Yield folders as subjects. Code is sorted into folders by its subject, which notes often are not."""
        inside = defaultdict(list)
        size = self._size(members)
        for node in members:
            for folder in _code_folders(self._nodes[node]):
                inside[folder].append(node)
        for folder, nodes in inside.items():
            if len(nodes) > 1 and not all(is_test(self._nodes[node]) for node in nodes):
                whole = self._folder_sizes[folder]
                # What nearly all the code is in, such as `src`, tells nothing.
                score = self._size(nodes) ** 3 / (whole * size) * (1 - whole / self._folder_sizes[""])
                outer, _, name = folder.rpartition("/")
                is_plain = self._folder_names[name] == 1
                yield score, f"{name}/" if is_plain else f"{outer.rpartition('/')[2]}/{name}/".lstrip("/"), nodes[0]

    @cached_property
    def _folder_sizes(self) -> Counter[str]:
        return Counter(folder for node in self._sizes.elements() for folder in _code_folders(self._nodes[node]))

    @cached_property
    def _folder_names(self) -> Counter[str]:
        return Counter(folder.rpartition("/")[2] for folder in self._folder_sizes)

    @cached_property
    def _title_words(self) -> dict[str, dict[str, str]]:
        return {
            node: {
                folded: word
                for word in term_pattern(attributes["label"]).findall(attributes["label"])
                if len(folded := fold_word(word)) > 1 and folded.isalpha() and folded not in STOP_WORDS
                if not is_unspaced(word)
            }
            for node, attributes in self._nodes.items()
            if attributes["kind"] == "note"
        }

    @cached_property
    def _word_counts(self) -> Counter[str]:
        return Counter(word for found in self._title_words.values() for word in found)


def _code_folders(node: Attributes) -> list[str]:
    """Return each folder that a file of code is in, from the top one, whose name is empty."""
    parts = node["source_file"].split("/") if node["file_type"] == "code" else []
    return ["/".join(parts[:depth]) for depth in range(len(parts))]


def _name_of(node: Attributes) -> str:
    label: str = node["label"]
    if node["file_type"] == "code":
        return label
    if node["kind"] in ("file", "attachment") and "properties" in node:
        return _tidy(node["properties"].get("title") or label.rpartition(".")[0] or label)
    return _tidy(label if node["kind"] in ("tag", "concept") else label.rpartition("/")[2])


def _suitability(node: Attributes, name: str) -> float:
    is_private_code = node["file_type"] == "code" and name.startswith("_")
    if is_bare_attachment(node) or is_private_code or is_test(node):
        return 0.1
    return _KIND_WEIGHTS.get(node["kind"], 0.1 if day_in(name) or (node["kind"] == "file" and name.isdigit()) else 1)


def _stems(text: str) -> set[str]:
    return {word[:5].removesuffix("s") for word in words(_EXTENSION.sub("", text))}


def _tidy(label: str) -> str:
    """Return the label without the hash of a tag or the emoji that sorts a note first."""
    start = next((at for at, character in enumerate(label) if character.isalnum()), len(label))
    return _capitalised(label[start:])


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:] if text.islower() else text
