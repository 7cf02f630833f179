"""The names a note goes by, and how to find them among words."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, compress, count

from graphify.support.words import fold_word, term_pattern

MAX_NAME_TERMS = 24

QUALIFIER = re.compile(r" \([^()]*\)$")
# Most names are a few plain words, and need no closer look.
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]{1,30}+(?:[ -][A-Za-z0-9]{1,30}+){0,9}+")


def terms(text: str) -> list[str]:
    """Return a text's folded words and phrase punctuation."""
    find = term_pattern(text).findall
    return find(text.lower()) if text.isascii() else list(map(fold_word, find(text)))


@lru_cache(maxsize=64)  # each of a note's names is asked for several times in a row
def name_key(name: str) -> str:
    """Return the form under which a name is looked up; empty if it is too short or too long to look for."""
    if _PLAIN_NAME.fullmatch(name):
        return name.lower().replace("-", " ")
    parts = terms(name[:400])
    is_word = [part[:1].isalnum() for part in parts]
    if True not in is_word or len(parts) > MAX_NAME_TERMS or "\0" in parts:  # which stands for a blanked span
        return ""
    start, end = is_word.index(True), len(parts) - is_word[::-1].index(True)
    # Of the punctuation around a name, only these are part of it: `Mercury (planet)`, `Notepad++`.
    if (parts[-1] == ")" and "(" in parts[1:]) or parts[-1] == "+":
        end = len(parts)
    parts = parts[start:end]
    key = " ".join(parts)
    return key if len(key) > 1 and (len(parts) > 2 or any(map(str.isalpha, key))) else ""


def name_keys(names: Iterable[str]) -> set[str]:
    """Return the keys of these names. `Mercury (planet)` also goes by `Mercury`."""
    forms = [*names]
    forms += [QUALIFIER.sub("", name) for name in forms if "(" in name]
    return set(map(name_key, forms)) - {""}


class NameFinder:
    """Finds the longest known name at each place."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = set(keys)
        self._beginnings = {start for key in self._keys for start in accumulate(key.split(" "), "{} {}".format)}

    def spans(self, parts: list[str]) -> Iterator[tuple[str, int, int]]:
        """Yield each name among the terms, with the positions of its first and last term."""
        beginnings = self._beginnings
        last = -1
        for first in compress(count(), map(beginnings.__contains__, parts)):
            if first <= last:
                continue
            phrase = parts[first]
            end = first
            longest = ""
            while phrase in beginnings:
                if phrase in self._keys:
                    longest, last = phrase, end
                if (end := end + 1) == len(parts):
                    break
                phrase += " " + parts[end]
            if longest:
                yield longest, first, last
