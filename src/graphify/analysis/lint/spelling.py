"""Tell a slip of the finger from another name. One letter often makes another word, so few differences pass."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from graphify.support.words import is_unspaced, words

Words = tuple[str, ...]

_MAX_NAME = 250  # characters; no file system has room for many more
_MAX_WORD = 40
_LONG_NAME = 3  # words; the others then vouch for the one that differs
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‘’‚‛`´ʼ′", "'") | dict.fromkeys("“”„‟«»″", '"') | dict.fromkeys("_-‐‑‒–—―", " ") | {"…": "..."}
)
_NOT_IN_FILE_NAMES = re.compile(r"[?:]")
_SIGN = re.compile(r"(?<![\w-])-(?=\d)")
_WORD_OR_SIGN = re.compile(r"[-+](?:(?<=\w.)(?![\w ]*\w)|(?<![\w-].)(?=\d))|[%°$€£²³′*]")
_ROMAN_NUMERAL = re.compile(r"m{0,3}(?:c[md]|d?c{0,3})(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})")
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (row, column + row / 2) for row, keys in enumerate(_KEYBOARD) for column, key in enumerate(keys)}


def typographic_key(name: str) -> str:
    """Return what is left of a name without its typography: case, the shapes of quotes, and how words are joined."""
    name = _SIGN.sub("\N{MINUS SIGN}", unquote(name)).casefold().translate(_TYPOGRAPHY)
    return " ".join(_NOT_IN_FILE_NAMES.sub(" ", name).split())


def name_words(name: str) -> Words:
    """Return a name's words without case, accents and punctuation. Signs, as in `A+` and `-1`, count as words."""
    name = unquote(name)
    if len(name) > _MAX_NAME or not (found := words(re.sub(r"(?<=\w)['’](?=\w)", "", name).replace("&", " and "))):
        return ()
    return (*found, *_WORD_OR_SIGN.findall(name))


def letters_key(name: Words) -> str:
    """Return a name's words run together. Numbers and single letters stay apart, since `1.2` is not `12`."""
    if len(name) > 2 and name[0] in ("the", "an"):
        name = name[1:]
    return "".join(word if word.isalpha() and len(word) > 1 else f" {word} " for word in name)


def numbers_in(name: Words) -> list[str]:
    """Return the words that number a name, such as `2`, `v3` and `iv`."""
    return [word for word in name if not word.isalpha() or _ROMAN_NUMERAL.fullmatch(word)]


def is_slip(typed: str, meant: str, *, name_length: int) -> bool:
    """Whether one word is likely the other mistyped, in a name of so many words whose others are the same."""
    if typed == meant or numbers_in((typed, meant)) or is_unspaced(typed) or is_unspaced(meant):
        return False
    shorter, longer = sorted((typed, meant), key=len)
    at = _shared_start(typed, meant)
    # The more words agree, the shorter the one that differs may be.
    length = len(longer) + min(name_length, _LONG_NAME) - 1
    is_long_name = name_length >= _LONG_NAME
    # A first letter makes another word (`atypical`), and so does a last one (`Daniela`, `Plant`).
    is_inside = 0 < at < len(longer) - 1 or (at > 0 and is_long_name and not {typed[at:], meant[at:]} & {"a", "o"})
    if len(shorter) < len(longer):
        if longer[:at] + longer[at + 1 :] != shorter:
            return False
        is_doubled = at > 0 and longer[at] == longer[at - 1]
        is_plural = longer[at:] == "s"
        return len(shorter) >= 4 and (length >= 5 if is_doubled or is_plural else length >= 6 and is_inside)
    if typed[at : at + 2] == meant[at : at + 2][::-1] and typed[at + 2 :] == meant[at + 2 :]:
        return length >= 5
    if typed[at + 1 :] != meant[at + 1 :] or len(typed) < 6 or not is_inside:
        return False
    return _are_neighbouring_keys(typed[at], meant[at]) or (is_long_name and at > 1)  # not `micro` and `macro`


def is_word_form(word: str, other: str) -> bool:
    """Whether two words differ only in their endings, in any language that has them."""
    shared = _shared_start(word, other)
    is_number = bool(numbers_in((word, other)))
    return word == other or (not is_number and shared >= 4 and 3 * shared >= 2 * max(len(word), len(other)))


def _shared_start(word: str, other: str) -> int:
    """How many letters two words start with alike."""
    differing = (at for at, (one, two) in enumerate(zip(word, other, strict=False)) if one != two)
    return next(differing, min(len(word), len(other)))


def _are_neighbouring_keys(letter: str, other: str) -> bool:
    if letter not in _KEYS or other not in _KEYS:
        return False
    return all(abs(one - two) <= 1 for one, two in zip(_KEYS[letter], _KEYS[other], strict=True))


class Slip(NamedTuple):
    """A known name that differs from a typed one by a slip in one word."""

    name: Words
    typed: str
    meant: str


class Speller:
    """Finds the known names that are one slip away.

    Two words that are one edit apart are the same once a letter is dropped from one or both. So each word is filed
    under what is left of it, and the cost of a search does not depend on how many names are alike.
    """

    def __init__(self, names: Iterable[Words]) -> None:
        self._names = set(names)
        self._words: dict[str, list[str]] = defaultdict(list)
        for word in {word for name in self._names for word in name}:
            for rest in _less_one_letter(word):
                self._words[rest].append(word)

    def slips(self, typed: Words) -> Iterator[Slip]:
        """Yield each known name that `typed` may be a slip for."""
        for at, word in enumerate(typed):
            for meant in {known for rest in _less_one_letter(word) for known in self._words.get(rest, ())}:
                name = (*typed[:at], meant, *typed[at + 1 :])
                if name in self._names and is_slip(word, meant, name_length=len(typed)):
                    yield Slip(name, word, meant)


def _less_one_letter(word: str) -> set[str]:
    """The word itself, and the word less each of its letters."""
    if not (3 <= len(word) <= _MAX_WORD and word.isalpha()):
        return set()
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}
