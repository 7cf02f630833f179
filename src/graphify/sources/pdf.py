"""Read a PDF, page by page. Each paragraph is a block on one line, so that all of it is cited by its page."""

import json
import re
import sys
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing
from io import BytesIO
from itertools import dropwhile, takewhile
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, run
from typing import Any

from graphify.notes.note import Block
from graphify.sources.layout import Line, Paragraph, body_size, is_heading, paragraphs_on, rejoined_lines, vocabulary
from graphify.sources.metadata import identifiers_in, own_identifiers, reading_with_title
from graphify.sources.readers import is_installed
from graphify.sources.reading import UNREAD, BadFile, Reading, WouldBlock
from graphify.support import feedback
from graphify.support.extras import install_command
from graphify.support.words import counted

MAX_SCANNED_PAGES = 1000
_QUICK_PAGES = 300
_OPENING = 12  # paragraphs among which the title is
_PDFIUM = [sys.executable, "-P", "-m", "graphify.sources.pdf_pages"]
_STOPPED = "is damaged, or has a page that takes too much time or memory"
_PAGE_NUMBER = re.compile(r"(page )?\d+( (of|/) \d+)?", re.IGNORECASE)


def read(file: Path, blocking: bool) -> Reading:
    """Return the PDF's text, title and own ids. Scanned pages go through OCR, if `blocking`."""
    with closing(_records(file)) as records:
        about = next(records)
        if about["pages"] > _QUICK_PAGES and not blocking:
            raise WouldBlock
        found = list(feedback.track(records, f"Reading {file.name}", about["pages"]))
    pages = [paragraphs_on(Line(*line) for line in page["lines"]) for page in found]
    problems = []
    if damaged := sum(page["state"] == "damaged" for page in found):
        problems.append(f"has {counted(damaged, 'damaged page')}")
    if scans := [number for number, page in enumerate(found, 1) if page["state"] == "scanned"]:
        if not is_installed("ocr"):
            lacking = f"install the `ocr` extra: {install_command('ocr')}"
            problems.append(f"has {counted(len(scans), 'scanned page')} not read; {lacking}")
        elif len(scans) > MAX_SCANNED_PAGES:
            problems.append(f"is over the limit of {MAX_SCANNED_PAGES:,} scanned pages, so those are not read")
        elif not blocking:
            problems = [UNREAD]  # the other pages can be found meanwhile
        else:
            for number in feedback.track(scans, f"Reading the scans in {file.name}", len(scans)):
                pages[number - 1] = _scanned(file, number) or pages[number - 1]
    return _reading(pages, about)._replace(problem=", and ".join(problems))


def _records(file: Path) -> Generator[dict[str, Any], None, None]:
    with Popen([*_PDFIUM, file], stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL) as child:
        for line in child.stdout or ():
            if not line.endswith(b"\n"):
                break
            if "fault" in (record := json.loads(line)):
                raise BadFile(record["fault"])
            yield record
    if child.returncode:
        raise BadFile(_STOPPED)


def _scanned(file: Path, number: int) -> list[Paragraph]:
    from PIL import Image

    from graphify.sources.ocr import paragraphs_in

    child = run([*_PDFIUM, file, str(number)], stdin=DEVNULL, capture_output=True)
    if child.returncode:
        raise BadFile(_STOPPED)
    return paragraphs_in(Image.open(BytesIO(child.stdout)))


def _reading(pages: list[list[Paragraph]], about: dict[str, Any]) -> Reading:
    every = [paragraph for page in pages for paragraph in page]
    known = vocabulary(every)
    blocks: list[Block] = []
    for number, page in enumerate(pages, 1):
        body = body_size(page)
        for at, paragraph in enumerate(page):
            text = " ".join(rejoined_lines(paragraph.lines, known))
            if at not in (0, len(page) - 1) or not _PAGE_NUMBER.fullmatch(text):
                blocks.append((number, "heading" if is_heading(paragraph, body) else "text", text, []))
    first = next(filter(None, pages), [])
    opening = ["\n".join(rejoined_lines(paragraph.lines, known)) for paragraph in first]
    own = own_identifiers([about["doi"], about["Subject"], about["Title"], *_header_ids(pages)], opening)
    headings = [" ".join(rejoined_lines(lines, known)) for lines in _title_lines(first, body_size(every))]
    return reading_with_title(blocks, about["Title"], *headings)._replace(facts={"own": own})


def _header_ids(pages: list[list[Paragraph]]) -> list[str]:
    """Return the ids that most pages have in their head or foot, as journals print them."""
    edges = [
        " ".join(line for part in page[:2] + page[-2:] for line in {part.lines[0], part.lines[-1]}) for page in pages
    ]
    counts = Counter(name for edge in edges for name in {name for name, *_ in identifiers_in(edge)})
    return [name for name, count in counts.items() if count > max(2, len(pages) / 2)]


def _title_lines(page: list[Paragraph], body: float) -> Iterator[list[str]]:
    """Yield the largest type near the top; on a page with one size, a first paragraph that is no sentence."""
    opening = [part for part in page[:_OPENING] if part.size and len(part.lines[0]) > 2]
    if large := [part for part in opening if is_heading(part, body)]:
        size = max(part.size for part in large)
        start = dropwhile(lambda part: part.size < size * 0.95, opening)
        yield [line for part in takewhile(lambda part: part.size >= size * 0.95, start) for line in part.lines]
    elif opening:
        lines = opening[0].lines
        if len(lines) <= 2 and not lines[-1].endswith((".", ",", ":")):
            yield lines
