"""Make paragraphs of the lines on a page, whether they come from a PDF's text or from OCR."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from graphify.support.words import is_unspaced

_LIGATURES = dict(zip(map(ord, "ﬀﬁﬂﬃﬄﬅﬆ"), ("ff", "fi", "fl", "ffi", "ffl", "st", "st"), strict=True))
_PLAIN = dict.fromkeys(range(32), " ") | _LIGATURES | {0xAD: "", 0x2010: "-"}
_ITEM = re.compile(r"(\[\d+\]|\d{1,3}[.)]|[•◦▪●*–-]) ")
_OPEN_ADDRESS = re.compile(r"(https?:|10\.\d{4,9}/|arXiv:\d{4})\S*(?<=[/._-])$", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LARGER = 1.15


class Line(NamedTuple):
    """A line of text, and where it is on its page."""

    text: str
    left: float
    right: float
    top: float  # it grows downwards
    size: float  # 0 for text that is turned on its side


class Paragraph(NamedTuple):
    """Lines that belong together, and the size of their type."""

    lines: list[str]
    size: float


def paragraphs_on(page: Iterable[Line], larger: float = _LARGER) -> list[Paragraph]:
    """Group a page's lines into paragraphs. `larger` is the ratio at which two sizes of type count as different."""
    lines = []
    for line in page:
        if words := re.sub("\xad$", "-", line.text).translate(_PLAIN).split():
            lines.append(line._replace(text=" ".join(words)))
    usual = _usual_spacing(lines)
    paragraphs = [Paragraph([line.text], line.size) for line in lines[:1]]
    for above, below in pairwise(lines):
        if _starts_paragraph(above, below, usual, larger):
            paragraphs.append(Paragraph([], below.size))
        paragraphs[-1].lines.append(below.text)
    return paragraphs


def _usual_spacing(lines: list[Line]) -> float:
    """Return the usual line spacing, in sizes of type. With few lines there is little to go by."""
    every = ((below.top - above.top) / above.size for above, below in pairwise(lines) if above.size)
    steps = [step for step in every if 0.5 < step < 2.6]
    return median_low(steps) if len(steps) > 3 else min([1.5, *steps])


def _starts_paragraph(above: Line, below: Line, usual: float, larger: float) -> bool:
    small, large = sorted((above.size, below.size))
    ended = above.text.endswith((".", "!", "?", ":", "。"))
    step = below.top - above.top
    if above.text.endswith("-") and below.text[0].islower():
        return False
    if not small or large > small * larger or _ITEM.match(below.text):
        return True
    if step < -large:  # the next column
        return ended or not below.text[0].islower()
    if step > large * max(usual * 1.25, 1.45):
        return ended or step > large * 2.6 or not below.text[0].islower()
    return ended and above.right < below.right - 2 * large and not below.text[0].islower()


def body_size(paragraphs: Iterable[Paragraph]) -> float:
    """Return the size of type that most of the text has."""
    sizes: Counter[float] = Counter()
    for lines, size in paragraphs:
        sizes[round(size, 1)] += sum(map(len, lines))
    return max(sizes, key=sizes.__getitem__, default=0)


def is_heading(paragraph: Paragraph, body: float) -> bool:
    """Tell whether a paragraph is short and in larger type than the body."""
    return paragraph.size > body * _LARGER and len(paragraph.lines) <= 4


def vocabulary(paragraphs: Iterable[Paragraph]) -> set[str]:
    """Return the words that stand whole on a line, to tell `pre-|trained` from `pre-|cision`."""
    text = "\n".join(line for paragraph in paragraphs for line in paragraph.lines).lower()
    return set(_WORD.findall(re.sub(r"(?<!\S)\S+-\n\S+", " ", text)))


def rejoined_lines(lines: Sequence[str], known: set[str]) -> Iterator[str]:
    """Yield the lines, joining those that a word or an address was broken over."""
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
