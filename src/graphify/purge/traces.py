"""Recognise a memory's words in other text, however that has wrapped, marked up or cut them."""

import re
from collections.abc import Iterable
from itertools import pairwise

from graphify.notes.sentences import sentence_starts

# A part with fewer letters than this may well be another text's own words.
_SHORTEST_PART = 16
_OPENING_WORDS = 12  # what is left of a long sentence where it is quoted in brief
_WORD = re.compile(r"[^\W_]+")


class Traces:
    """The phrases by which a memory is recognised."""

    def __init__(self, *said: str, others: Iterable[str]) -> None:
        """`said` is each wording of the memory. The `others`, such as its title, count only if they are long enough."""
        lines = [line for text in said for line in text.split("\n")]
        sentences = [line[at:end] for line in lines for at, end in pairwise([0, *sentence_starts(line), len(line)])]
        phrases = [_WORD.findall(part) for part in (*others, *lines, *sentences)]
        phrases += [words[:_OPENING_WORDS] for words in phrases]
        phrases = [words for words in phrases if sum(map(len, words)) >= _SHORTEST_PART]
        phrases += map(_WORD.findall, said)
        self.phrases = phrases  # each as its words
        patterns = sorted({r"[\W_]+".join(words) for words in phrases if words}, key=len, reverse=True)
        either = "|".join(patterns) or "(?!)"
        self._pattern = re.compile(rf"(?<![a-z0-9])(?:{either})(?![a-z0-9])", re.IGNORECASE)

    def are_in(self, text: str) -> bool:
        """Tell whether a text has any of the phrases."""
        return self._pattern.search(text) is not None

    def erased_from(self, text: str) -> str:
        """Replace each phrase in a text with `[erased]`."""
        return self._pattern.sub("[erased]", text)
