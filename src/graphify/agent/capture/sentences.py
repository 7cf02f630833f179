"""Split text into sentences, and match them against tables of phrases."""

import re
from functools import cache
from itertools import pairwise

from graphify.support.words import fold

PAUSES = {",", ":", ";", "—", "–", "(", "。", "、"}
_TOKEN = re.compile(r"[0-9A-Za-zÀ-ÖØ-öø-ɏ\u0300-\u036f'’]+|\S")  # a Chinese character stands alone
_FILLERS = {"ok", "okay", "also", "and", "btw", "oh", "so", "please", "pls", "hey", "fyi", "si", "lutfen", "ve", "请"}
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!etc\.)(?<!vs\.)(?<! \.)\s+|(?<=[。！？])")
_QUOTED = re.compile(r""""[^"]*"|[“„「][^“”„「」]*[”“」]|`[^`]*`|(?<!\S)'\w[^']*'(?!\w)""")
_SPELLINGS = {
    **dict.fromkeys(("alwasy", "allways", "alway", "alwyas", "alwys", "alwais", "aways", "alawys"), "always"),
    **dict.fromkeys(("nver", "nevr", "nevre", "neevr", "nevver"), "never"),
    **dict.fromkeys(("remeber", "rember", "remmeber", "remmber", "remembr", "rememebr", "rmbr"), "remember"),
    **dict.fromkeys(("actualy", "acutally", "actaully", "acually"), "actually"),
    **dict.fromkeys(("foward", "forwards", "fwd"), "forward"),
    "u": "you",
    "ur": "your",
    "abt": "about",
    "teh": "the",
    "plz": "pls",
    "nvm": "nevermind",
    "goign": "going",
}


class Sentence:
    """A sentence in the form that the tables in `phrases` are matched against."""

    def __init__(self, text: str) -> None:
        self.text = text
        found = [(match.start(), fold(match[0]).replace("'", "").replace("’", "")) for match in _TOKEN.finditer(text)]
        hyphens = {start for start, _ in found if text[start] == "-" and text[start - 1 : start].isalnum()}  # `ți-am`
        tokens = [(start, token) for start, token in found if token and start not in hyphens]
        self._starts = [start for start, _ in tokens]
        self.words = [_SPELLINGS.get(token, token) for _, token in tokens]  # and marks
        self.length = sum(map(str.isalnum, self.words))
        marked = []
        opening = True
        for word in self.words:
            marked += ["^", word] if opening else [word]
            opening = word in PAUSES or word == "-" or (opening and word in _FILLERS)
        plain = " ".join(self.words)
        clauses = " ".join(marked).rstrip(" .!。")
        self._forms = f" {plain} \n {clauses} $ \n @ {plain.rstrip(' .!。')} $ "

    def has(self, table: str) -> bool:
        """Tell whether any phrase of the table occurs in it."""
        return any(phrase in self._forms for phrase in _phrases(table, self.text.isascii()))

    def start_after(self, openers: str, alone: str) -> int:
        """Return where the first word that is no opener starts. Those in `alone` count only before a pause."""
        words = self.words
        at = 0
        while opener := _opener_at(words, at, anywhere=openers, alone=alone):
            at += opener
            while at < len(words) and _is_mark(words[at]) and self._is_free(at):
                at += 1
        return self._starts[at] if at < len(words) else len(self.text)

    def _is_free(self, at: int) -> bool:
        """Tell whether a mark stands alone, unlike the dot of `.env` and the dashes of `--force`."""
        start = self._starts[at]
        return self.text[start] not in ".-(" or not self.text[start + 1 : start + 2].strip(" .")


def _is_mark(word: str) -> bool:
    return word in PAUSES or word in ".!-"


def _opener_at(words: list[str], at: int, *, anywhere: str, alone: str) -> int:
    """Return the number of words in the longest opener that stands at this place."""
    for count in range(min(8, len(words) - at), 0, -1):
        end = at + count
        phrase = f" {' '.join(words[at:end])} "
        pauses = end == len(words) or _is_mark(words[end])
        if phrase in _phrases(anywhere, False) or (pauses and phrase in _phrases(alone, False)):
            return count
    return 0


@cache
def _phrases(table: str, ascii_only: bool) -> frozenset[str]:
    phrases = filter(None, table.replace("\n", "|").split("|"))
    return frozenset(_spaced(phrase) for phrase in phrases if phrase.isascii() or not ascii_only)


def _spaced(phrase: str) -> str:
    if not phrase.isascii():
        phrase = " ".join(phrase.replace(" ", ""))
    return f" {phrase} ".replace(" *", "").replace("* ", "")


def without_quotes(text: str) -> str:
    """Blank what stands in quotes, which is someone else's words or a name. All else keeps its place."""
    return _QUOTED.sub(lambda quote: "X" * len(quote[0]), text)


def sentences_of(line: str) -> list[str]:
    """Split a line into sentences, but never inside quotes."""
    cuts = [0, *(end.end() for end in _SENTENCE_END.finditer(without_quotes(line))), len(line)]
    return [line[start:end].strip() for start, end in pairwise(cuts)]
