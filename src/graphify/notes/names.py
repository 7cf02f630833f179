"""The names a note goes by, and where such names stand in plain text."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise

from graphify.notes.sentences import quote, sentence_starts
from graphify.support.words import fold_word, term_pattern

MAX_NAME_TERMS = 24

# How a name was written. It tells a thing that is meant from a word that merely occurs.
PROPER = "proper"  # with a capital that only a name explains
CAPITALISED = "capitalised"  # at the start of a sentence or in a heading, where any word may have one
PLAIN = "plain"

_QUALIFIER = re.compile(r" \([^()]*\)$")
_FIRST_LETTER = re.compile(r"\w|$")
_JOINED_BEFORE = re.compile(r"(?<=\w[./@_'’])")
_JOINED_AFTER = re.compile(r"[/@_]\w|\.[a-z]")

_Occurrence = tuple[str, str, int, str]  # the name, its casing, lines from the start of the block, the sentence


def terms(text: str) -> list[str]:
    """Return a text's folded words and phrase punctuation."""
    find = term_pattern(text).findall
    return find(text.lower()) if text.isascii() else list(map(fold_word, find(text)))


def name_key(name: str) -> str:
    """Return the form under which a name is looked up; empty if it is too short or too long to look for."""
    parts = terms(name[:400])
    is_word = [part[:1].isalnum() for part in parts]
    if True not in is_word or len(parts) > MAX_NAME_TERMS or "\0" in parts:  # which stands for a blanked span
        return ""
    start, end = is_word.index(True), len(parts) - is_word[::-1].index(True)
    if parts[-1] == ")" and "(" in parts[1:]:  # of the punctuation around a name, only this is part of it
        end = len(parts)
    parts = parts[start:end]
    key = " ".join(parts)
    return key if len(key) > 1 and (len(parts) > 2 or any(map(str.isalpha, key))) else ""


def name_keys(names: Iterable[str]) -> set[str]:
    """Return the keys of these names. `Mercury (planet)` also goes by `Mercury`."""
    return {name_key(form) for name in names for form in {name, _QUALIFIER.sub("", name)}} - {""}


class NameFinder:
    """Finds the longest known name at each place."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = set(keys)
        self._beginnings = {start for key in self._keys for start in accumulate(key.split(" "), "{} {}".format)}
        self.uses = lru_cache(maxsize=2048)(self._uses)  # templates repeat their lines

    def spans(self, parts: list[str]) -> Iterator[tuple[str, int, int]]:
        """Yield each name among the terms, with the positions of its first and last term."""
        beginnings = self._beginnings
        last = -1
        for first in [number for number, part in enumerate(parts) if part in beginnings]:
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

    def _uses(self, kind: str, text: str, *marked: int) -> list[_Occurrence]:
        if kind not in ("text", "heading"):
            return []
        prose = _blank_marked_spans(text, marked) if marked else text
        if not (spans := list(self.spans(terms(prose)))):
            return []
        pieces = term_pattern(prose).split(prose)  # gaps and terms by turns
        ends = list(accumulate(map(len, pieces)))
        starts = sentence_starts(text)
        first_letters = (_FIRST_LETTER.search(text, start) for start in starts)
        openings = {letter.start() for letter in first_letters if letter}
        uses = []
        lines = 0
        counted = 0
        for name, first, last in spans:
            start, end = ends[2 * first], ends[2 * last + 1]
            if _JOINED_BEFORE.match(prose, start) or _JOINED_AFTER.match(prose, end):
                continue  # part of a word, as in `src/auth.py` or `O'Neill`
            written = text[start:end]
            if written == written.lower():
                casing = PLAIN
            elif kind == "heading" or (start in openings and written[1:] == written[1:].lower()):
                casing = CAPITALISED
            else:
                casing = PROPER
            lines += text.count("\n", counted, start)
            counted = start
            uses.append((name, casing, lines, quote(text, starts, start)))
        return uses


def _blank_marked_spans(text: str, marked: tuple[int, ...]) -> str:
    """The text with its marked spans blanked out, so that no name is found in or across them."""
    pieces = [text[start:end] for start, end in pairwise((0, *marked, len(text)))]
    pieces[1::2] = [span and "\0".ljust(len(span)) for span in pieces[1::2]]
    return "".join(pieces)
