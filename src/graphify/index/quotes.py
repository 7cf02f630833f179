"""Find a quote in a file by its mark, which hides its words, so that no store keeps what a file no longer says."""

from collections import defaultdict
from hashlib import blake2b
from zlib import crc32

import orjson

from graphify.index.database import Index
from graphify.notes.sentences import MAX_QUOTE
from graphify.words import fold_word, term_pattern

Place = tuple[int, str]  # the line, and the quote as the file has it


def words_of(text: str) -> list[str]:
    """Spacing, case, accents and punctuation do not count."""
    return [fold_word(term) for term in term_pattern(text).findall(text) if term[0].isalnum()]


def mark_of(words: list[str]) -> str:
    """A byte that narrows down the first word, the number of words, and a digest of them."""
    return f"{_hint(words[0])}-{len(words)}-{blake2b(' '.join(words).encode(), digest_size=12).hexdigest()}"


def digest_of(index: Index, file: int) -> str:
    """Of a file's indexed text."""
    (folded,) = index.execute("SELECT folded FROM texts WHERE id = ?", [file]).fetchone()
    return blake2b(folded.encode(), digest_size=8).hexdigest()


class Quotable:
    """A file's indexed text."""

    def __init__(self, index: Index, file: int) -> None:
        self._blocks = orjson.loads(index.execute("SELECT blocks FROM texts WHERE id = ?", [file]).fetchone()[0])
        self._terms = [
            (number, term)
            for number, (_, _, text, _) in enumerate(self._blocks)
            for term in term_pattern(text).finditer(text)
            if term[0][0].isalnum()
        ]
        self._words = [fold_word(term[0]) for _, term in self._terms]
        self._starts = defaultdict(list)
        for at, word in enumerate(self._words):
            self._starts[_hint(word)].append(at)

    def find(self, mark: str) -> Place | None:
        hint, count, _ = mark.split("-")
        for at in self._starts[hint]:
            if mark_of(self._words[at : at + int(count)]) == mark:
                return self._place(at, at + int(count) - 1)
        return None

    def _place(self, first: int, last: int) -> Place:
        (block, start), (last_block, end) = self._terms[first], self._terms[last]
        texts = [text for _, _, text, _ in self._blocks[block : last_block + 1]]
        texts[-1] = texts[-1][: end.end() + texts[-1].startswith((".", "!", "?", ")", "。"), end.end())]
        said = " ".join(" ".join(texts)[start.start() :].split())
        line = self._blocks[block][0] + texts[0].count("\n", 0, start.start())
        return line, said if len(said) <= MAX_QUOTE else said[:MAX_QUOTE] + "…"


def _hint(word: str) -> str:
    return f"{crc32(word.encode()) & 0xFF:02x}"
