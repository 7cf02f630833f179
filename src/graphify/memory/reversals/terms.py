"""Turn a clause's words into terms, so that other forms and synonyms of a word are equal."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from graphify.memory.reversals import vocabulary
from graphify.support.languages import ENGLISH
from graphify.support.stems import stem
from graphify.support.words import STOP_WORDS

_LETTER = r"[^\W_\u4e00-\u9fff]"
_WORD = re.compile(
    r"(?<![\w-])--?[a-z][\w-]*"  # a flag
    r"|`\w+`|https?://\S+"
    r"|[a-z]+(?:-[a-z]+)+-\d\b|[#@][a-z][\w-]*(?![\w/-])|__\w+__(?![./])"  # a region, a channel, a handle
    r"|v?\d+(?:[.:]\d+)*(?![\w/]*/|\d*[a-z]{4})|%"
    r"|[a-z0-9_~@*-]*(?:[./]+[a-z0-9_*-]+)+/?|[a-z0-9_-]+/"  # a path, an address or a dotted name
    rf"|{_LETTER}+|[\u4e00-\u9fff]"
)
_COUNTS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_LONGEST_PHRASE = 4


class Word(NamedTuple):
    """A word or a known phrase, as it is written and as it is compared."""

    written: str
    term: str


class Choice(NamedTuple):
    """Alternatives of which a project picks one."""

    options: frozenset[str]
    purpose: frozenset[str]  # goes without saying when an option is named
    is_tool: bool


@lru_cache(maxsize=8192)
def _stem(word: str, language: str = ENGLISH) -> str:
    word = word.strip("`").removeprefix("./").removeprefix("@").rstrip("/")
    if word[:1] == "v" and word[1:2].isdecimal():
        return word[1:]
    # `weekly` is no `week`, nor is a `generator` what is `generated`. But `reply` is one of the `replies`.
    if word.endswith(("ly", "ator")) and not word.endswith("ply"):
        return word
    if word in _COUNTS:
        return str(_COUNTS.index(word))
    return stem(language, word) if word.isalpha() else word


@cache
def _stems(phrase: str) -> tuple[str, ...]:
    return tuple(map(_stem, phrase.split("-")))


def _known_phrases() -> dict[tuple[str, ...], str]:
    """Return the term for the stems of each synonym and each option."""
    options = " ".join(options for options, _ in vocabulary.TOOLS + vocabulary.STYLES).split()
    rows = [[phrase] for phrase in (*options, "at-most", "at-least", "up-to")]
    rows += [row.split() for row in vocabulary.SYNONYMS.strip().split("\n")]
    return {_stems(phrase): "-".join(_stems(row[0])) for row in rows for phrase in row}


_PHRASES = _known_phrases()
_FIRST_STEMS = frozenset(stems[0] for stems in _PHRASES if len(stems) > 1)


def terms_of(listed: str) -> frozenset[str]:
    """Return the terms for a list from the vocabulary."""
    return frozenset(_PHRASES.get(_stems(phrase), "-".join(_stems(phrase))) for phrase in listed.split())


CHOICES = [
    Choice(terms_of(options), terms_of(purpose), is_tool=rows is vocabulary.TOOLS)
    for rows in (vocabulary.TOOLS, vocabulary.STYLES)
    for options, purpose in rows
]
OPTIONS = frozenset(option for choice in CHOICES for option in choice.options)
TOOL_NAMES = frozenset(option for choice in CHOICES if choice.is_tool for option in choice.options)
EXCLUSIVE = terms_of(vocabulary.EXCLUSIVE)
ENVIRONMENTS = terms_of(vocabulary.ENVIRONMENTS)
LANGUAGES = terms_of(vocabulary.LANGUAGES)
SCOPES = ENVIRONMENTS | LANGUAGES | terms_of(vocabulary.PLACES)
ACTIONS = terms_of(vocabulary.ACTIONS)
COMMON = ACTIONS | SCOPES | terms_of(vocabulary.COMMON)
MANNERS = terms_of(vocabulary.MANNERS)
VERSIONED = terms_of(vocabulary.VERSIONED)
UNITS = {term: unit for unit, listed in vocabulary.UNITS.items() for term in terms_of(listed)}
UNITS_OF_SUBJECTS = {_stem(subject): unit for subject, unit in vocabulary.UNITS_OF_SUBJECTS.items()}
ASPECTS = {
    term: (group, aspect)
    for group, aspects in vocabulary.ASPECTS.items()
    for aspect, listed in aspects.items()
    for term in terms_of(listed)
}
_SMALL_WORDS = STOP_WORDS - {"between"} | {"inside", "outside"}
_FILLER = terms_of(vocabulary.FILLER) | ASPECTS.keys()


def words_in(text: str, language: str) -> Iterator[Word]:
    """Split a folded text into words, and take each known phrase as one."""
    written = _WORD.findall(text)
    stems = [_stem(word) for word in written]
    start = 0
    while start < len(written):
        end = start + 1
        if stems[start] in _FIRST_STEMS:
            ends = range(min(len(written), start + _LONGEST_PHRASE), start, -1)
            end = next((longer for longer in ends if tuple(stems[start:longer]) in _PHRASES), end)
        phrase = tuple(stems[start:end])
        term = _PHRASES.get(phrase, stems[start])
        is_known = phrase in _PHRASES or term in _FILLER or term in SCOPES
        if language in ("romanian", "turkish") and not is_known:
            term = _stem(written[start], language)
        yield Word(" ".join(written[start:end]), term)
        start = end


def is_telling(word: Word) -> bool:
    """Tell whether a word says something of what a rule is about."""
    if is_literal(word.written) or word.written.startswith("`"):
        return True
    return word.written not in _SMALL_WORDS and word.term not in _FILLER


@lru_cache(maxsize=8192)
def is_literal(written: str) -> bool:
    """Tell whether a word is a path, an address, a flag, a handle or a dotted name."""
    return not is_number(written.removeprefix("v")) and bool(re.search(r"[./]|^[-#@_]|-\d$", written))


def is_number(term: str) -> bool:
    """Tell whether a term is a count, a version or a time of day."""
    return term.replace(".", "").replace(":", "").isdecimal()


def purposes_of(terms: frozenset[str]) -> frozenset[str]:
    """Return what goes without saying beside these terms, as `indent` does beside `tab`."""
    if terms.isdisjoint(OPTIONS):
        return frozenset()
    return frozenset(term for choice in CHOICES if choice.options & terms for term in choice.purpose)


def alternatives_to(terms: frozenset[str]) -> frozenset[str]:
    """Return the other options of the choices that these terms name, or whose purpose they are."""
    choices = [choice for choice in CHOICES if choice.options & terms or (terms and terms <= choice.purpose)]
    return frozenset(option for choice in choices for option in choice.options) - terms


def spellings_to_search(terms: frozenset[str]) -> set[str]:
    """Return how the words for these terms may start, synonyms included."""
    stems = {*terms, *(stems[0] for stems, term in _PHRASES.items() if term in terms)}
    stems |= {term.partition(".")[0] for term in terms if is_number(term)}  # another version of the same thing
    if "line" in terms:  # "wrap at 80 columns" does not say it
        stems |= terms_of(vocabulary.UNITS["width"])
    if "anytyp" in terms:
        stems.add("any")
    return {re.sub(r"(?<=\w{3})i$", "", start) for start in stems}  # the stem of `retry` is `retri`
