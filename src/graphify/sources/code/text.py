"""A code file's text: refused if nobody would read it, and without its secrets."""

import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from graphify.secret_filter import redact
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
    # `Key<Private>` is a type, and not the tag that hides the rest of a text.
    if "<" in text and "</private" not in text.lower():
        text = re.sub(r"(?i)<(?<=\w<)(?=private\b)", "< ", text)
    clean = redact(unicodedata.normalize("NFC", text), contacts=False)[0]
    return clean if clean.count("\n") == len(lines) - 1 else _aligned(lines, clean.split("\n"))


def _aligned(old: list[str], new: list[str]) -> str:
    """Put empty lines where the filter took some out."""
    missing, lines = len(old) - len(new), list[str]()
    for line in new:
        with suppress(ValueError):
            gap = old.index(line, len(lines), len(lines) + missing + 1) - len(lines) if line else 0
            lines += [""] * gap
            missing -= gap
        lines.append(line)
    return "\n".join(lines)
