"""Cut a note into passages: whole paragraphs packed to about 100 words, each overlapping the last."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from graphify.notes.note import Block
from graphify.notes.sentences import sentence_starts
from graphify.words import words

PASSAGE_WORDS = 100
# A passage's id is its file's id and then this many bits for its number, so a search needs no join.
# These sections of a daily report repeat what people ask, so each question would find itself there.
MOST_ASKED, UNANSWERED, PROPOSALS = _ECHOES = "Most asked this week", "Unanswered this week", "Waiting proposals"
_DATE = re.compile(r"\b\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?\b")


class Piece(NamedTuple):
    """A line of a note, or part of a long one."""

    line: int
    kind: str
    text: str
    words: str
    size: int
    digest: int  # of the whole line


def without_echoes(report: list[Block]) -> list[Block]:
    kept, is_echo = [], False
    for block in report:
        _, kind, text, _ = block
        if not (is_echo := text in _ECHOES if kind == "heading" else is_echo):
            kept.append(block)
    return kept


def paragraphs_of(blocks: list[Block]) -> list[list[Piece]]:
    return [
        [
            Piece(line, kind, *part)
            for line, text in enumerate(block.split("\n"), first)
            for part in _parts(text.strip())
        ]
        for first, kind, block, _ in blocks
    ]


def passages_of(paragraphs: list[list[Piece]], template: Container[int]) -> Iterator[list[Piece]]:
    """Lines that a template repeats are left out."""
    packed: list[list[Piece]] = []
    size = 0
    for paragraph in _cut_long(paragraphs, template):
        more = _size(paragraph)
        if packed and size + more > PASSAGE_WORDS:
            yield [piece for part in packed for piece in part]
            packed = packed[-1:] if len(packed) > 1 else []
            size = sum(map(_size, packed))
        packed.append(paragraph)
        size += more
    if packed:
        yield [piece for part in packed for piece in part]


def _size(pieces: list[Piece]) -> int:
    return sum(piece.size for piece in pieces)


def _cut_long(paragraphs: list[list[Piece]], template: Container[int]) -> Iterator[list[Piece]]:
    for paragraph in paragraphs:
        part: list[Piece] = []
        size = 0
        for piece in paragraph:
            if piece.digest in template:
                continue
            if part and part[-1].text and size + piece.size > PASSAGE_WORDS:
                yield part
                part, size = [], 0
            part.append(piece)
            size += piece.size
        if part:
            yield part


@lru_cache(maxsize=4096)
def _parts(line: str) -> list[tuple[str, str, int, int]]:
    if not (found := words(line)):
        return []
    joined = " ".join(found)
    digest = _digest(joined)
    if len(found) <= PASSAGE_WORDS:
        if "-" in line and (dates := words(" ".join(_DATE.findall(line)))):
            # A template fills in dates. The words around them are a piece with no text, which other notes may share.
            rest = " ".join(words(_DATE.sub(" ", line)))
            shared = ("", rest, len(found) - len(dates), _digest(f"{rest} <date>"))
            return [shared] * bool(rest) + [(line, " ".join(dates), len(dates), digest)]
        return [(line, joined, len(found), digest)]
    starts = sentence_starts(line)
    parts = []
    for start, end in zip(starts, [*starts[1:], len(line)], strict=True):
        chunks = line[start:end].split()
        for at in range(0, len(chunks), PASSAGE_WORDS):  # even text without full stops gets cut
            found = words(text := " ".join(chunks[at : at + PASSAGE_WORDS]))
            parts.append((text, " ".join(found), len(found), digest))
    return parts


def _digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=7).digest())
