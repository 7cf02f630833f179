"""Find room for text on a picture, without a font at hand to measure it."""

from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import combining, east_asian_width

# In ems, and a little generous for Helvetica and Arial. The picture stretches or squeezes the text to fit.
_WIDTHS = {
    **dict.fromkeys("ijlI.,:;!|'’ ", 0.28),
    **dict.fromkeys("frt()[]/-", 0.34),
    **dict.fromkeys("mwMW@%…—", 0.88),
}


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def meets(self, other: "Box") -> bool:
        return (
            self.left < other.left + other.width
            and other.left < self.left + self.width
            and self.top < other.top + other.height
            and other.top < self.top + self.height
        )


class Board:
    """A picture's area, and the parts of it that are taken."""

    def __init__(self, width: float, height: float) -> None:
        self._width, self._height = width, height
        self._taken: list[Box] = []

    def claim(
        self, width: float, height: float, centres: Iterable[tuple[float, float]], avoid: Iterable[Box] = ()
    ) -> Box | None:
        """Take a free place around one of the centres: the first that covers fewest of the boxes to avoid."""
        avoid = list(avoid)
        boxes = [Box(x - width / 2, y - height / 2, width, height) for x, y in centres]
        for box in sorted(boxes, key=lambda box: sum(map(box.meets, avoid))):
            inside = 0 <= box.left <= self._width - width and 0 <= box.top <= self._height - height
            if inside and not any(map(box.meets, self._taken)):
                self._taken.append(box)
                return box
        return None


def text_width(text: str, size: float) -> float:
    return size * sum(map(_width, text))


def shortened(text: str, ems: float) -> str:
    text = " ".join(text.split())[:200]
    if text_width(text, 1) <= ems:
        return text
    while text_width(text + "…", 1) > ems:
        text = text[:-1]
    return text.rstrip(" ,") + "…"


def _width(character: str) -> float:
    if combining(character) or character in "\u200d\ufe0f":
        return 0
    if character >= "\U0001f000":
        return 1.25
    if east_asian_width(character) in "WF":
        return 1
    return _WIDTHS.get(character, 0.68 if character.isupper() else 0.55)
