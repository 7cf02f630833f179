"""Word the evidence for a related note, so that a person can check it."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from graphify.index.database import Index
from graphify.notes.paths import TAG, place_in, title_of
from graphify.support.words import fold_word, is_unspaced, truncate

_NAMED = 3  # notes in one reason
_WORDS = 4
_LONGEST_NAME = 60
_SECOND_REASON = 0.5  # it is given if it weighs this much of the first


class Evidence(NamedTuple):
    """One ground for suggesting a note."""

    kind: Literal["votes", "words", "links", "named here", "named there", "code"]
    weight: float
    items: Sequence[str] = ()  # the voters, the shared words, the shared links or the way through the code
    line: int = 0  # of a mention


class Wording:
    """Gives the reasons for the notes that are suggested for one node."""

    def __init__(self, index: Index, node: str) -> None:
        self._index = index
        self._node = node

    def reason(self, evidence: list[Evidence], path: str) -> str:
        """Return the best evidence for the note at `path` as a sentence, with the next if it matters too."""
        first, *others = _best_first(evidence)
        second = [found for found in others[:1] if found.weight >= _SECOND_REASON * first.weight]
        text = "; ".join(self._clause(found, path) for found in (first, *second))
        return text[0].upper() + text[1:]

    def route(self, evidence: list[Evidence], path: str) -> list[str]:
        """Return the nodes that the best evidence passes, with both ends. Shared words pass none."""
        first = _best_first(evidence)[0]
        if first.kind == "words":
            return []
        between = first.items if first.kind == "code" else first.items[:1]
        return [self._node, *between, path]

    def _clause(self, evidence: Evidence, path: str) -> str:
        items = evidence.items
        match evidence.kind:
            case "votes" if len(items) == 1:
                return f"a note like this one links to it: {self._names(items)}"
            case "votes":
                return f"{len(items)} notes like this one link to it: {self._names(items)}"
            case "words":
                return "both say " + ", ".join(f"“{self._spelled(word)}”" for word in items[:_WORDS])
            case "links":
                return self._shared_links(items)
            case "named here":
                return f"this note names it ({place_in(self._node, evidence.line)})"
            case "named there":
                return f"it names this note ({place_in(path, evidence.line)})"
            case "code":
                return f"it names related code: {self._names(items[-1:])}"

    def _shared_links(self, nodes: Sequence[str]) -> str:
        tags = [node for node in nodes if node.startswith(TAG)]
        notes = [node for node in nodes if not node.startswith(TAG)]
        parts = [f"{verb} {self._names(some)}" for verb, some in (("link to", notes), ("have", tags)) if some]
        return "both " + ", and ".join(parts)

    def _names(self, nodes: Sequence[str]) -> str:
        """Name the first few. Titles have commas of their own, so they are quoted."""
        labels = self._index.labels(nodes[:_NAMED])
        names = [
            title_of(node) if node.startswith(TAG) else f"“{truncate(label, _LONGEST_NAME)}”"
            for node, label in labels.items()
        ]
        more = f" and {len(nodes) - _NAMED} more" if len(nodes) > _NAMED else ""
        return ", ".join(names) + more

    def _spelled(self, word: str) -> str:
        return word.replace(" ", "") if is_unspaced(word) else self._spellings.get(word, word)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """How the note writes each folded word. Lower case wins, since a capital may only start a sentence."""
        texts = [title_of(self._node), *(text for _, _, text, _ in self._index.blocks_at(self._node))]
        return {fold_word(word): word for word in sorted(set(re.findall(r"[^\W_]+", " ".join(texts))))}


def _best_first(evidence: list[Evidence]) -> list[Evidence]:
    """Order the evidence by weight, but after a mention, which is the easiest to check and to turn into a link."""
    return sorted(evidence, key=lambda found: (not found.kind.startswith("named"), -found.weight))
