"""A code file's text: refused if nobody would read it, and without its secrets and private spans."""

import re
import unicodedata
from pathlib import Path

from graphify.notes.quotable import quotable_source
from graphify.sources.reading import BadFile

_LONG_LINE = 1000
_MAX_GENERATED = 200_000
_SAYS_GENERATED = re.compile(r"(?i)do not edit|@generated|auto(?:matically |-)?generated")


def read_text(file: Path) -> str:
    """Every line keeps its number."""
    text = file.read_text(encoding="utf-8-sig")
    if "\0" in text:
        raise BadFile("is binary, not source code")
    lines = text.split("\n")
    if len(text) > 3 * _LONG_LINE and 2 * sum(size for size in map(len, lines) if size > _LONG_LINE) > len(text):
        raise BadFile("is minified")
    if len(text) > _MAX_GENERATED and _SAYS_GENERATED.search(text, 0, 2000):
        raise BadFile(f"is generated, and over {_MAX_GENERATED // 1000} kB")
    return quotable_source(unicodedata.normalize("NFC", text))
