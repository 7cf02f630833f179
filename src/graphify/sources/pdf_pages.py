"""PDFium, as a program of its own: a file that crashes it, stalls it or fills the memory then costs only that file.

Given a file, it prints a line of JSON for the document and one for each page. Given a page too, it prints its picture.
"""

import faulthandler
import json
import math
import re
import sys
from collections.abc import Iterator
from ctypes import c_double
from typing import Any

import pypdfium2
from pypdfium2 import raw

MAX_PAGES = 5000
MAX_CHARACTERS = 20_000_000
PAGE_SECONDS = 20
_MEMORY = 2 << 30
_SIDE = 2000  # pixels
_FEW_CHARACTERS = 100  # a scan may have been stamped with a date or a number
# PDFium writes U+FFFE for a hyphen and the line break after it.
_LINE = re.compile(r"[^\s\ufffe\x02][^\r\n\ufffe\x02]*[\ufffe\x02]?")


def main(file: str, number: str = "") -> None:
    """Print the file's records, or the picture of page `number`, within limits on time and memory."""
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))
    faulthandler.dump_traceback_later(PAGE_SECONDS, exit=True)
    if number:
        page = pypdfium2.PdfDocument(file)[int(number) - 1]
        page.render(_SIDE / max(page.get_size())).to_pil().save(sys.stdout.buffer, "PPM")
        return
    for record in _records(file):
        print(json.dumps(record), flush=True)
        faulthandler.dump_traceback_later(PAGE_SECONDS, exit=True)


def _records(file: str) -> Iterator[dict[str, Any]]:
    try:
        document = pypdfium2.PdfDocument(file)
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        yield {"fault": "is encrypted" if locked else "is damaged, or is no PDF"}
        return
    if len(document) > MAX_PAGES:
        yield {"fault": f"is over the limit of {MAX_PAGES:,} pages"}
        return
    yield {"pages": len(document), **{key: _metadata(document, key) for key in ("Title", "Subject", "doi")}}
    left = MAX_CHARACTERS
    for number in range(len(document)):
        try:
            page = document[number]
            text = page.get_textpage()
        except pypdfium2.PdfiumError:
            yield {"lines": [], "state": "damaged"}
            continue
        left -= text.count_chars()
        if left < 0:
            yield {"fault": f"is over the limit of {MAX_CHARACTERS:,} characters"}
            return
        yield {"lines": list(_lines(text)), "state": "scanned" if _is_scan(page, text.count_chars()) else ""}
        page.close()


def _metadata(document: Any, key: str) -> str:
    try:
        return str(document.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""


def _is_scan(page: Any, characters: int) -> bool:
    if characters > _FEW_CHARACTERS:
        return False
    boxes = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(boxes) and (not characters or covered > math.prod(page.get_size()) / 2)


def _lines(page: Any) -> Iterator[tuple[str, float, float, float, float]]:
    text = page.get_text_range(errors="replace")
    at = end = 0
    for found in _LINE.finditer(text):
        line = found[0].rstrip()
        at += _utf16_length(text[end : found.start()])
        end = found.start()
        first, middle, last = (
            raw.FPDFText_GetCharIndexFromTextIndex(page, at + _utf16_length(line[:place]))
            # A line may start with a footnote's mark or a dropped capital, so its middle tells its size.
            for place in (0, len(line[: len(line) // 2 + 1].rstrip()) - 1, len(line) - 1)
        )
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(page, middle, matrix)
        size = abs(raw.FPDFText_GetFontSize(page, middle)) * math.hypot(matrix.c, matrix.d)
        line = line.replace("\ufffe", "-").replace("\x02", "-")
        if abs(matrix.a) < abs(matrix.b):  # turned on its side
            size = 0
        yield line, _origin(page, first)[0], _origin(page, last)[0], -_origin(page, middle)[1], size


def _utf16_length(text: str) -> int:
    """PDFium counts in UTF-16."""
    return len(text.encode("utf-16-le")) // 2


def _origin(page: Any, character: int) -> tuple[float, float]:
    x, y = c_double(), c_double()
    raw.FPDFText_GetCharOrigin(page, character, x, y)
    return x.value, y.value


if __name__ == "__main__":
    main(*sys.argv[1:])
