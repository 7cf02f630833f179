"""Name a community after what is common inside it and rare outside."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from functools import cached_property

from graphify.graph.model import Nodes, Ties
from graphify.notes.dates import day_in
from graphify.words import STOP_WORDS, fold_word, is_unspaced, term_pattern, words

_MAX_LENGTH = 44
_MAX_PAIR_LENGTH = 32
_RUNNER_UP = 0.4  # a second subject is named if it has this share of the first one's score
_KIND_WEIGHTS = {"tag": 1.5, "attachment": 0.1}


class Namer:
    def __init__(self, nodes: Nodes, ties: Ties) -> None:
        self._nodes, self._ties = nodes, ties

    def title_words(self, node: str) -> dict[str, str]:
        """The telling words of a note's title: folded, and as written."""
        return self._title_words.get(node, {})

    def name(self, members: list[str], taken: Container[str]) -> tuple[str, tuple[str, ...]]:
        """A name that is not taken, and the nodes it comes from."""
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
        name, number = ", ".join(parts), 1
        while name in taken:
            name = f"{', '.join(parts)} {(number := number + 1)}"
        return name, tuple(sources)

    def _subjects(self, members: list[str]) -> Iterator[tuple[float, str, str]]:
        inside = set(members)
        for node in members:
            near, attributes = self._ties[node], self._nodes[node]
            shared = len(inside.intersection(near))
            label = _tidy(
                attributes["label"].rpartition("/")[2] if attributes["kind"] != "tag" else attributes["label"]
            )
            # A sentence or a date makes a poor name.
            aptness = _KIND_WEIGHTS.get(attributes["kind"], 0.1 if day_in(label) else 1) / max(1, len(label) / 14)
            if 2 * len(near) > max(len(self._nodes), 4 * shared):  # a catch-all, which fits the others as well
                aptness /= 100
            yield aptness * (shared + 0.1) ** 2 / (len(near) + 1), label or attributes["label"] or "Untitled", node
        notes_with = defaultdict(list)
        for node in members:
            for word in self.title_words(node):
                notes_with[word].append(node)
        for word, notes in notes_with.items():
            if len(notes) > 3:
                score = len(notes) ** 2 / self._word_counts[word]
                yield score, _capitalised(self.title_words(notes[0])[word]), notes[0]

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


def _stems(text: str) -> set[str]:
    return {word[:5].removesuffix("s") for word in words(text)}


def _tidy(label: str) -> str:
    """Without the hash of a tag or the emoji that sorts a note first."""
    start = next((at for at, character in enumerate(label) if character.isalnum()), len(label))
    return _capitalised(label[start:])


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:] if text.islower() else text
