"""Make paragraphs of the lines on a page, whether they come from a PDF's text or from OCR."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from graphify.words import is_unspaced

_LIGATURES = {ord(one): two for one, two in zip("ﬀﬁﬂﬃﬄﬅﬆ", ("ff", "fi", "fl", "ffi", "ffl", "st", "st"), strict=True)}
_PLAIN = dict.fromkeys(range(32), " ") | _LIGATURES | {0xAD: "", 0x2010: "-"}
_ITEM = re.compile(r"(\[\d+\]|\d{1,3}[.)]|[•◦▪●*–-]) ")
_OPEN_ADDRESS = re.compile(r"(https?:|10\.\d{4,9}/|arXiv:\d{4})\S*(?<=[/._-])$", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LARGER = 1.15


class Line(NamedTuple):
    text: str
    left: float
    right: float
    top: float  # it grows downwards
    size: float  # 0 for text that is turned on its side


class Paragraph(NamedTuple):
    lines: list[str]
    size: float


def paragraphs_on(page: Iterable[Line], larger: float = _LARGER) -> list[Paragraph]:
    """`larger` is the ratio at which two sizes of type count as different."""
    plain = (line._replace(text=_plain(line.text)) for line in page)
    lines = [line for line in plain if line.text]
    usual = _usual_spacing(lines)
    paragraphs = [Paragraph([line.text], line.size) for line in lines[:1]]
    for one, two in pairwise(lines):
        if _breaks(one, two, usual, larger):
            paragraphs.append(Paragraph([], two.size))
        paragraphs[-1].lines.append(two.text)
    return paragraphs


def _usual_spacing(lines: list[Line]) -> float:
    """From one line of a paragraph to the next, in sizes of type. With few lines there is little to go by."""
    every = ((two.top - one.top) / one.size for one, two in pairwise(lines) if one.size)
    steps = [step for step in every if 0.5 < step < 2.6]
    return median_low(steps) if len(steps) > 3 else min([1.5, *steps])


def _plain(text: str) -> str:
    return " ".join(re.sub("\xad$", "-", text).translate(_PLAIN).split())


def _breaks(one: Line, two: Line, usual: float, larger: float) -> bool:
    small, large = sorted((one.size, two.size))
    ended, step = one.text.endswith((".", "!", "?", ":", "。")), two.top - one.top
    if one.text.endswith("-") and two.text[0].islower():
        return False
    if not small or large > small * larger or _ITEM.match(two.text):
        return True
    if step < -large:  # the next column
        return ended or not two.text[0].islower()
    if step > large * max(usual * 1.25, 1.45):
        return ended or step > large * 2.6 or not two.text[0].islower()
    return ended and one.right < two.right - 2 * large and not two.text[0].islower()


def body_size(paragraphs: Iterable[Paragraph]) -> float:
    sizes: Counter[float] = Counter()
    for lines, size in paragraphs:
        sizes[round(size, 1)] += sum(map(len, lines))
    return max(sizes, key=sizes.__getitem__, default=0)


def is_heading(paragraph: Paragraph, body: float) -> bool:
    return paragraph.size > body * _LARGER and len(paragraph.lines) <= 4


def vocabulary(paragraphs: Iterable[Paragraph]) -> set[str]:
    """The words that stand whole on a line, to tell `pre-|trained` from `pre-|cision`."""
    text = "\n".join(line for paragraph in paragraphs for line in paragraph.lines).lower()
    return set(_WORD.findall(re.sub(r"(?<!\S)\S+-\n\S+", " ", text)))


def mended(lines: Sequence[str], known: set[str]) -> Iterator[str]:
    """The lines, with those together that a word or an address was broken over."""
    parts = [lines[0]]
    for line in lines[1:]:
        last = parts[-1].rpartition(" ")[2][-300:]
        if _OPEN_ADDRESS.search(last):
            joins = not last.endswith(".") or not line[0].isupper()
        elif last.endswith("-") and last[-2:-1].isalnum():
            joins = True
            if not _keeps_hyphen(last[:-1], line, known):
                parts[-1] = parts[-1][:-1]
        else:
            joins = is_unspaced(last[-1]) and is_unspaced(line[0])
        if not joins:
            yield "".join(parts)
            parts = []
        parts.append(line)
    yield "".join(parts)


def _keeps_hyphen(before: str, after: str, known: set[str]) -> bool:
    starts, end = _WORD.findall(before), _WORD.match(after)
    if not starts or not end or not before[-1].isalpha() or (after[0].isupper() and not before.isupper()):
        return True
    first, second = starts[-1].lower(), end[0].lower()
    if first + second in known:
        return False
    are_words = min(len(first), len(second)) > 2 and first in known and second in known
    return are_words or f"{first}-{second}" in known or f"{first.rpartition('-')[2]}-" in ("self-", "the-", "of-")
