"""The one duplicate check. Every difference between two texts counts, but for a few that are known to be harmless."""

import re
import unicodedata
from collections.abc import Container
from functools import lru_cache
from typing import Literal

from graphify.recall.forms import irregular_forms
from graphify.support.languages import ENGLISH
from graphify.support.stems import stem
from graphify.support.words import STOP_WORDS, is_unspaced, words

Comparison = Literal["duplicate", "conflict", "different"]

# Code and quotations are taken whole, and so is a line break with the indent after it.
_PIECE = re.compile(r"""(?s:```.*?```|~~~.*?~~~)|(?:`[^`\n]*`|"[^"\n]*"|\S)+|\n[ \t]*(?=\S)""")
_OWN_HEADING = re.compile(r"\A## (?:Description|Problem)\s*\n")
# Only at the start: `do not always retry` is not `do not retry`.
_POLITE_OPENING = re.compile(r"\A(?:(?:[Pp]lease,?|[Aa]lways|[Rr]emember to|[Mm]ake sure to) +)+(?=\w)")
_DO_NOT = re.compile(r"\A(?:[Nn]ever|[Dd]on't|[Dd]o not) ")
_ENDING = re.compile(r"(?:, please[.!]?|(?<=[^\W\d])!|(?<=[\w`)])[.。])\Z")

# These tell nothing of what a rule is about. They bear on conflicts only, never on what is merged.
_GENERIC_WORDS = "always never please use prefer instead rather mereu intotdeauna niciodata foloseste folosi kullan"


def is_duplicate(text: str, other: str) -> bool:
    """Tell whether two texts are duplicates: nothing is lost if one stands for the other."""
    return comparison_key(text) == comparison_key(other)


@lru_cache(maxsize=2048)  # the nightly run compares each summary with the same fifty
def comparison_key(text: str) -> tuple[str, ...]:
    """Return a text's words and signs in order, without the harmless differences. Duplicates have equal keys."""
    text = unicodedata.normalize("NFC", text).replace("’", "'").strip()
    text = _OWN_HEADING.sub("", text).strip()
    text = _POLITE_OPENING.sub("", text)
    text = _DO_NOT.sub("never ", text)
    text = _ENDING.sub("", text)
    pieces = _PIECE.findall(text)
    if pieces and re.fullmatch(r"[^\W\d_]+[,:]?", pieces[0]) and pieces[0][1:].islower():
        pieces[0] = pieces[0].lower()  # a sentence's capital, unlike those of `PATH` or `User.id`
    return tuple(piece for piece in pieces if piece != "the")


def compare(text: str, other: str, threshold: float) -> Comparison:
    """Classify two texts. They conflict if they share `threshold` of the longer one's words, or one word of two."""
    if is_duplicate(text, other):
        return "duplicate"
    first, second = subject_words(text), subject_words(other)
    shared = len(first & second)
    longer = max(len(first), len(second))
    is_short_swap = shared == 1 and len(first) == len(second) == 2  # `port 8080` and `port 9090`
    return "conflict" if is_short_swap or (shared and shared >= threshold * longer) else "different"


@lru_cache(maxsize=2048)
def subject_words(text: str) -> frozenset[str]:
    """Return the stems that tell what a text is about."""
    return frozenset(map(_base_form, stems(text) - stems(_GENERIC_WORDS)))  # `running` and `ran` meet only so


def stems(text: str) -> frozenset[str]:
    """Return the stems of a text's words, without stop words."""
    return frozenset(stemmed_words(text, without=STOP_WORDS))


def stemmed_words(text: str, *, without: Container[str]) -> list[str]:
    """Return the stems of a text's words, in order."""
    return [_stem(word) for word in words(text) if word not in without]


def _base_form(word: str) -> str:
    return min([word, *irregular_forms(word)])


def _stem(word: str) -> str:
    if not word.isalpha() or is_unspaced(word):
        return word
    return stem(ENGLISH, _base_form(word))
