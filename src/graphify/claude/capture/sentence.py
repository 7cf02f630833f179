"""A sentence, as the tables of phrases see it."""

import re

from graphify.words import fold

_TOKEN = re.compile(r"[0-9A-Za-zÀ-ÖØ-öø-ɏ\u0300-\u036f'’]+|\S")  # a Chinese character stands alone
_PAUSES = {",", ":", ";", "—", "–", "(", "。", "、"}
_FILLERS = {"ok", "okay", "also", "and", "btw", "oh", "so", "please", "pls", "hey", "si", "lutfen", "ve", "请"}


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text
        found = [(one.start(), fold(one[0]).replace("'", "").replace("’", "")) for one in _TOKEN.finditer(text)]
        self._tokens = [(start, token) for start, token in found if token and not self._joins(start)]
        words = [token for _, token in self._tokens]
        self.length = sum(map(str.isalnum, words))
        marked, opening = [], True
        for word in words:
            marked += ["^", word] if opening else [word]
            opening = word in _PAUSES or word == "-" or (opening and word in _FILLERS)
        end = " ".join(words).rstrip(" .!。")
        self._forms = f" {' '.join(words)} \n {' '.join(marked)} \n @ {end} $ "

    def has(self, table: str) -> bool:
        return any(_spaced(phrase) in self._forms for phrase in _phrases(table, self.text.isascii()))

    def after(self, openers: str, alone: str) -> str:
        """The text from the first word that is no opener."""
        words, at = [token for _, token in self._tokens], 0
        known = sorted((_spaced(one).split() for one in _phrases(openers, False)), key=len, reverse=True)
        only_alone = [_spaced(one).split() for one in _phrases(alone, False)]
        while opener := next((one for one in known if words[at : at + len(one)] == one), None):
            end = at + len(opener)
            pauses = end == len(words) or words[end] in _PAUSES or words[end] in ".!-"
            if opener in only_alone and not pauses:
                break
            at = end
            while at < len(words) and (words[at] in _PAUSES or words[at] in ".!-") and self._is_free(at):
                at += 1
        return self.text[self._tokens[at][0] :] if at < len(words) else ""

    def _joins(self, start: int) -> bool:
        """A hyphen inside a word, as in `ți-am`."""
        return self.text[start] == "-" and self.text[start - 1 : start].isalnum()

    def _is_free(self, at: int) -> bool:
        """Unlike the dot of `.env` and the dashes of `--force`."""
        start = self._tokens[at][0]
        return self.text[start] not in ".-(" or not self.text[start + 1 : start + 2].strip(" .")


def _phrases(table: str, ascii_only: bool) -> list[str]:
    phrases = table.strip().replace("\n", "|").split("|")
    return [phrase for phrase in phrases if phrase.isascii()] if ascii_only else phrases


def _spaced(phrase: str) -> str:
    if not phrase.isascii():
        phrase = " ".join(phrase.replace(" ", ""))
    return f" {phrase} ".replace(" *", "").replace("* ", "")
