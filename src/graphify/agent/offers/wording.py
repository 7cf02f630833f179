"""Compare a prompt with a memory by the words that they share."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import groupby, pairwise
from math import hypot, log
from typing import NamedTuple

from graphify.index.database import Index
from graphify.index.queries.text import Phrase
from graphify.recall.language import lead_of
from graphify.support.languages import ENGLISH, function_words, likeliest_languages
from graphify.support.stems import stem
from graphify.support.words import is_unspaced, spellings, word_parts, words

_LEAST_NOTES = 100  # fewer cannot show which words are common
_MAIN_LANGUAGE = 0.3  # the share of the notes
_STEM_LETTERS = 5  # outside English, words that begin alike count as one
_LONGEST_NAME = 100
# `getUser`, `user_id` and `users.py`, but not `crates.io`
_NAME_IN_CODE = re.compile(r"(?a)[a-z\d][A-Z][a-z]{2}|[A-Za-z\d]_[A-Za-z]|\w\w\.(?!(?:io|com|org|net|dev)$)[a-z]{1,5}$")
_RARE_NAME = 0.7  # on the scale of `rarity`: in up to 3 of 100 notes, or 15 of 10,000


class Wording(NamedTuple):
    """The telling words of a text."""

    spelled: dict[str, str]  # by stem
    rarities: dict[str, float]  # by stem
    pairs: set[tuple[str, str]]  # of stems that stand together
    code_names: set[str]

    def cosine(self, other: "Wording") -> float:
        """Return how much of each other's rare words two texts have, from 0 to 1."""
        shared = sum(rarity * other.rarities.get(key, 0) for key, rarity in self.rarities.items())
        return shared and shared / hypot(*self.rarities.values()) / hypot(*other.rarities.values())

    def shared_words(self, other: "Wording") -> list[str]:
        """Return the words that both have, the rarest first, as this text has them."""
        shared = [key for key in self.rarities if key in other.rarities]
        return [self.spelled[key] for key in sorted(shared, key=lambda key: -self.rarities[key])]


class Lexicon:
    """Reads texts in the language of one prompt, and knows how rare each word is in the vault."""

    def __init__(self, index: Index, prompt: str) -> None:
        self._index = index
        self._notes = max(_LEAST_NOTES, index.note_count())
        languages = {language for language, share in index.languages().items() if share >= _MAIN_LANGUAGE}
        lead = lead_of(prompt)
        self._is_english = lead > 0 or (lead == 0 and (ENGLISH in languages or not languages))
        languages = set() if self._is_english else languages.union(likeliest_languages(spellings(prompt)))
        self._stop_words = frozenset().union(*(function_words()[language] for language in {ENGLISH, *languages}))
        self.rarity = cache(self._rarity)

    def is_telling(self, word: str) -> bool:
        """Tell whether a folded word may say what a text is about."""
        return len(word) > 1 and word not in self._stop_words

    def wording(self, text: str, tags: Iterable[str] = ()) -> Wording:
        """Return the telling words of a text and its tags."""
        in_order = self._telling_words(text)
        found = [*in_order, *filter(self.is_telling, word_parts(text)), *self._telling_words(" ".join(tags))]
        spelled = {self._stem(word): word for word in reversed(found)}
        # Two runs of Chinese characters that overlap are often just one longer word.
        spaced = [self._stem(word) for word in in_order if not is_unspaced(word)]
        return Wording(
            spelled=spelled,
            rarities={key: self.rarity(word) for key, word in spelled.items()},
            pairs=set(pairwise(spaced)),
            code_names={name for name in _code_names(text) if self.rarity(" ".join(words(name))) >= _RARE_NAME},
        )

    def _telling_words(self, text: str) -> list[str]:
        """In a script without spaces, each two characters count as a word."""
        found: list[str] = []
        for unspaced, group in groupby(words(text), is_unspaced):
            run = list(group)
            found += map(" ".join, pairwise(run)) if unspaced else filter(self.is_telling, run)
        return found

    def _stem(self, word: str) -> str:
        if self._is_english:
            return stem("porter", word)
        return word[:_STEM_LETTERS] if word.isalpha() else word

    def _rarity(self, word: str) -> float:
        """Return about 1 for a word that one note has, and 0 for one that all have."""
        having = self._index.count_matches(Phrase(word))
        return log((self._notes + 1) / (having + 0.5)) / log(self._notes + 1)


def _code_names(text: str) -> set[str]:
    """Return the names of files and symbols. A path counts by its last part, which is how people say it."""
    written = (word.strip(".-") for word in re.findall(r"(?a)[\w.-]++(?!/)", text))
    return {word for word in written if len(word) <= _LONGEST_NAME and _NAME_IN_CODE.search(word)}
