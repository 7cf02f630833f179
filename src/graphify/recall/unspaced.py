"""Cut a query in a script without spaces into pieces that are likely to be words. No dictionary is needed."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from graphify.support.words import words

_CHINESE_QUESTION_WORDS = (
    "为什么|為什麼|怎么样|如何|怎么|怎麼|怎样|什么|什麼|哪些|哪里|哪个|是否|能否|可以|请问|我们|一个|[吗嗎呢吧]"
)
_CHINESE_PARTICLES = frozenset("的了是在和与或我你他她它把被从这那中个")
# Japanese writes its particles and endings in hiragana, between the words.
_JAPANESE_GRAMMAR = (
    "(?:について|[でま]した|ません|[でま]す|ください|して|した|する|され|れる|ない|いる|ある|あり|から|まで|いつ|どこ|どう"
    "|なぜ|だれ|やって|この|その|こと|[をはがのにでともへやかなだたてるいっしれば])++"
)
_THAI_SMALL_WORDS = "อย่างไร|ยังไง|ที่ไหน|เมื่อไหร่|เท่าไหร่|อะไร|ทําไม|ไหม|ครับ|ค่ะ|ของ|และ|หรือ"
_LEAST_LETTERS = 4  # with vowels and marks; fewer stand in any Thai text by chance


class Piece(NamedTuple):
    """Characters to search for together."""

    phrase: str  # with spaces between them
    is_minor: bool = False
    is_guess: bool = True  # it may be the end of one word and the start of the next


def pieces_of(run: list[str]) -> list[Piece]:
    """Return overlapping pieces of a run of `words`."""
    if run[0] < "\u3000":
        return list(_in_clusters(run))
    text = "".join(run)
    return list(_in_chinese(text) if set(map(_script_of, text)) == {"kanji"} else _in_japanese(text))


def _in_chinese(run: str) -> Iterator[Piece]:
    """Yield pairs, since most words have two characters."""
    for part in filter(None, re.split(_CHINESE_QUESTION_WORDS, run)):
        for pair in _windows(part, 2):
            if len(run) <= 2 or not _CHINESE_PARTICLES.issuperset(pair):
                yield Piece(" ".join(pair), is_minor=not _CHINESE_PARTICLES.isdisjoint(pair), is_guess=len(part) > 2)
        # A character that stands alone between particles is likely a word: `猫和鱼`.
        between = ["".join(piece) for is_stop, piece in groupby(part, _CHINESE_PARTICLES.__contains__) if not is_stop]
        yield from (Piece(piece, is_minor=True) for piece in between if len(piece) == 1 and len(part) > 2)


def _in_japanese(run: str) -> Iterator[Piece]:
    """A change of script is the edge of a word, or of its stem."""
    parts = [(script, "".join(characters)) for script, characters in groupby(run, _script_of)]
    for script, part in parts:
        if script == "katakana":
            yield from _in_katakana(part)
        elif script == "kanji":
            yield from (Piece(" ".join(pair), is_guess=len(part) != 2) for pair in _windows(part, 2))
        elif len(parts) == 1 and len(part) <= 4:
            yield Piece(" ".join(part), is_guess=False)
        elif word := re.sub(f"^[をはがのにで](?=...)|{_JAPANESE_GRAMMAR}$", "", part):
            yield from (Piece(" ".join(three), is_minor=len(parts) > 1) for three in _windows(word, 3) if three[1:])


def _in_katakana(run: str) -> Iterator[Piece]:
    """A long vowel at the end may be written or not."""
    word = run.rstrip("ー") if len(run) > 3 else run
    return (Piece(" ".join(four), is_guess=len(word) > 4) for four in _windows(word, 4) if four)


def _in_clusters(run: list[str]) -> Iterator[Piece]:
    """Yield the shortest stretch from each letter that is long enough to tell something."""
    text = "".join(run)
    for part in [part for part in re.split(_THAI_SMALL_WORDS, text) if part] or [text]:
        clusters = words(part)
        if len(clusters) <= 4:
            yield Piece(" ".join(clusters), is_guess=False)
            continue
        for start in range(len(clusters) - 1):
            # At either end of the run, one edge of a word is certain.
            least = _LEAST_LETTERS - 1 if start in (0, len(clusters) - 2) else _LEAST_LETTERS
            stretches = (clusters[start:end] for end in range(start + 2, start + 2 + _LEAST_LETTERS))
            if stretch := next((some for some in stretches if len("".join(some)) >= least), None):
                yield Piece(" ".join(stretch))


def _windows(text: str, size: int) -> list[str]:
    return [text[at : at + size] for at in range(max(1, len(text) - size + 1))]


def _script_of(character: str) -> str:
    return "hiragana" if character < "\u30a0" else "katakana" if character < "\u3100" else "kanji"
