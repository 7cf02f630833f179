"""Which of a note's headings and blocks a link names, or was meant to."""

import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import NamedTuple

from graphify.analysis.lint.spelling import (
    Words,
    is_slip,
    is_word_form,
    letters_key,
    name_words,
    numbers_in,
    typographic_key,
)
from graphify.notes.anchors import anchor_key
from graphify.support.words import is_unspaced

MAX_COMPARED = 500  # a note's headings and blocks, with each one that is missing

_NOT_IN_LINKS = re.compile(r"(?:[#|^\\\[\]\s]|%%)+")
_NEGATIONS = frozenset({"not", "no", "non", "never", "without", "dont", "anti", "nu", "fara", "degil", *"不非无未没"})


class Meant(NamedTuple):
    """The heading or block that a link was meant to name."""

    anchor: str  # as a link spells it, without the `#`
    is_certain: bool


class Anchors:
    """One note's headings and block ids."""

    def __init__(self, anchors: Iterable[str]) -> None:
        self._known = {anchor_key(anchor): anchor for anchor in anchors}
        self.meant_by = cache(self._meant_by)

    def has(self, part: str) -> bool:
        """Whether Obsidian finds this part of a link's subpath. Footnotes are not looked for."""
        return anchor_key(part) in self._known or part.startswith("[^")

    @cached_property
    def _spellings(self) -> list[tuple[str, str, Words]]:
        return [(anchor, typographic_key(anchor_key(anchor)), name_words(anchor)) for anchor in self._known.values()]

    def _meant_by(self, part: str) -> Meant | None:
        if len(self._known) > MAX_COMPARED or not (typed := name_words(part)):
            return None
        is_block = part.startswith("^")
        known = [spelling for spelling in self._spellings if spelling[0].startswith("^") == is_block]
        key = typographic_key(anchor_key(part))
        fitting = [anchor for anchor, other_key, name in known if other_key == key and name == typed]
        is_certain = bool(fitting)
        tests: list[Callable[[Words, Words], bool]] = [_has_same_letters, _has_one_slip]
        if not is_block:
            tests += [_has_other_endings, _was_lengthened]
        for fits in tests:
            fitting = fitting or [anchor for anchor, _, name in known if fits(typed, name)]
        if len(fitting) != 1:
            return None
        return Meant(fitting[0] if is_block else _NOT_IN_LINKS.sub(" ", fitting[0]).strip(), is_certain)


def _has_same_letters(typed: Words, name: Words) -> bool:
    return letters_key(typed) == letters_key(name)


def _has_one_slip(typed: Words, name: Words) -> bool:
    if len(typed) != len(name):
        return False
    differing = [(one, other) for one, other in zip(typed, name, strict=True) if one != other]
    # That the heading is in the linked note says as much for it as one more word would.
    return len(differing) == 1 and is_slip(*differing[0], name_length=len(typed) + 1)


def _has_other_endings(typed: Words, name: Words) -> bool:
    return len(typed) == len(name) and all(map(is_word_form, typed, name))


def _was_lengthened(typed: Words, name: Words) -> bool:
    """Whether the heading has all the typed words in order, and at most as many again."""
    # In Chinese each character is a word here, and two more make another term.
    most = len(typed) * 4 // 3 if is_unspaced(typed[0]) else len(typed) * 2 + 1
    if not len(typed) < len(name) <= most:
        return False
    remaining = iter(name)
    has_all = all(word in remaining for word in typed)
    has_same_numbers = numbers_in(typed) in ([], numbers_in(name))
    return has_all and has_same_numbers and not _NEGATIONS & (set(name) - set(typed))
