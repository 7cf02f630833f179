"""Name each community after what sets its members apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import cached_property

from graphify.graph.history import ISLANDS, UNLINKED, History
from graphify.graph.model import Adjacency, Attributes, Nodes, is_bare_attachment, is_test
from graphify.notes.dates import day_in
from graphify.notes.paths import UNRESOLVED, is_file, title_of
from graphify.support.words import STOP_WORDS, fold_word, is_unspaced, term_pattern, words

_MAX_LENGTH = 44
_MAX_PAIR_LENGTH = 32
_RUNNER_UP = 0.4  # a second subject is named if it has this share of the first one's score
_EXTENSION = re.compile(r"\.[a-z]{1,4}\b")
_KIND_WEIGHTS = {"tag": 1.5, "concept": 3, "symbol": 0.5}


def with_names(history: History, members: dict[int, list[str]], namer: "Namer") -> History:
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


def family_names(history: History, members: dict[int, list[str]], namer: "Namer") -> dict[int | None, str]:
    """Return a name for each community that was split."""
    families: defaultdict[int, list[str]] = defaultdict(list)
    for number, record in sorted(history.records.items()):
        if record.family is not None:
            families[record.family] += members[number]
    names: dict[int | None, str] = {}
    for family, nodes in families.items():
        names[family] = namer.name(sorted(nodes), set(names.values()))[0]
    return names


class Namer:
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
