"""Recognise a memory's words in other text, however that has wrapped, marked up or cut them."""

import re
from collections.abc import Iterable

from graphify.notes.sentences import sentence_starts

ERASED = "[erased]"
# A part with fewer letters than this may well be another text's own words.
_SHORTEST_PART = 16
_OPENING_WORDS = 12  # what is left of a long sentence where it is quoted in brief
_WORD = re.compile(r"[^\W_]+")


class Traces:
    def __init__(self, *said: str, others: Iterable[str]) -> None:
        """`said` is each wording of the memory. The `others`, such as its title, count only if they are long enough."""
        parts = [*others, *(part for text in said for part in [*text.split("\n"), *_sentences(text)])]
        phrases = [_WORD.findall(part) for part in parts]
        phrases += [words[:_OPENING_WORDS] for words in phrases]
        phrases = [words for words in phrases if sum(map(len, words)) >= _SHORTEST_PART]
        phrases += map(_WORD.findall, said)
        patterns = sorted({r"[\W_]+".join(words) for words in phrases if words}, key=len, reverse=True)
        either = "|".join(patterns) or "(?!)"
        self._pattern = re.compile(rf"(?<![a-z0-9])(?:{either})(?![a-z0-9])", re.IGNORECASE)

    def are_in(self, text: str) -> bool:
        return self._pattern.search(text) is not None

    def erased_from(self, text: str) -> str:
        return self._pattern.sub(ERASED, text)


def _sentences(text: str) -> list[str]:
    sentences = []
    for line in text.split("\n"):
        starts = [0, *sentence_starts(line)]
        sentences += [line[start:end] for start, end in zip(starts, [*starts[1:], len(line)], strict=True)]
    return sentences
