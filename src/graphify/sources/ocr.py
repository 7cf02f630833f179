"""Read the text in a picture with RapidOCR. Its models come in its package, so nothing is downloaded."""

import os
from collections.abc import Iterator
from functools import cache
from typing import Any

from PIL.Image import Image

from graphify.errors import GraphifyError
from graphify.sources.layout import Line, Paragraph, paragraphs_on

_SIDE = 2000  # pixels; the engine shrinks anything larger
_STRIPS = 30
_LARGER = 1.5  # a box is as high as its letters happen to be, so sizes are rough
_SURE = 0.9  # textures and icons pass for a letter or two, but less surely than this


def paragraphs_in(picture: Image) -> list[Paragraph]:
    """Return the picture's paragraphs, in reading order."""
    boxes = [box for strip in _strips(picture) for box in _boxes(picture, *strip)]
    return paragraphs_on((line for column in _columns(boxes) for line in _rows(column)), _LARGER)


@cache
def _engine() -> Any:
    try:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reads it on import
        from rapidocr import RapidOCR

        return RapidOCR(params={"Global.log_level": "critical"})
    except Exception as error:  # from it, OpenCV or the runtime, with no common base
        raise GraphifyError(f"the OCR engine cannot be loaded: {error}") from error


def _strips(picture: Image) -> list[tuple[int, int, int]]:
    """Cut up a long screenshot, which would shrink past reading. Return each strip's top, bottom and overlap."""
    if picture.height <= max(_SIDE, 2 * picture.width):
        return [(0, picture.height, 0)]
    step = max(_SIDE * 3 // 4, picture.width, picture.height // _STRIPS)
    return [(top, top + step, step // 10) for top in range(0, picture.height, step)]


def _boxes(picture: Image, start: int, end: int, overlap: int) -> Iterator[Line]:
    offset = max(0, start - overlap)
    strip = picture.crop((0, offset, picture.width, min(picture.height, end + overlap)))
    # The engine enlarges the short side to a fixed size, which for a thin strip takes all the memory.
    strip = strip.crop((0, 0, max(strip.width, strip.height // 4), max(strip.height, strip.width // 4)))
    if (found := _engine()(strip)).txts:
        for corners, text, score in zip(found.boxes.tolist(), found.txts, found.scores, strict=True):
            (left, top), (right, _), _, (_, bottom) = corners
            middle = offset + sum(y for _, y in corners) / 4
            if start <= middle < end and (len(text) > 2 or score > _SURE):
                yield Line(text, left, right, middle, bottom - top)


def _columns(boxes: list[Line]) -> Iterator[list[Line]]:
    """Yield two columns of prose one after the other, between the lines that span both."""
    left = min((box.left for box in boxes), default=0)
    right = max((box.right for box in boxes), default=0)
    middle = (left + right) / 2
    slack = (right - left) / 50
    wide = [box for box in boxes if box.right - box.left > (right - left) / 3]
    if min(sum(box.right < middle + slack for box in wide), sum(box.left > middle - slack for box in wide)) < 3:
        yield boxes
        return
    first: list[Line] = []
    second: list[Line] = []
    for box in sorted(boxes, key=lambda box: box.top):
        if box.right <= middle + slack:
            first.append(box)
        elif box.left >= middle - slack:
            second.append(box)
        else:
            yield from (first, second, [box])
            first, second = [], []
    yield from (first, second)


def _rows(boxes: list[Line]) -> Iterator[Line]:
    """Join boxes that stand side by side into lines."""
    rows: list[list[Line]] = []
    for box in sorted(boxes, key=lambda box: box.top):
        if not rows or box.top - rows[-1][0].top > min(box.size, rows[-1][0].size) / 2:
            rows.append([])
        rows[-1].append(box)
    for row in rows:
        row.sort(key=lambda box: box.left)
        yield row[0]._replace(text=" ".join(box.text for box in row), right=row[-1].right)
