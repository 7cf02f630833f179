"""Read plain text, reStructuredText and AsciiDoc."""

import re
from itertools import groupby
from pathlib import Path

from graphify.notes.note import Block
from graphify.sources.metadata import OPENING_BLOCKS, own_identifiers, reading_with_title
from graphify.sources.reading import MAX_PARAGRAPHS, BadFile, Reading, check_count
from graphify.support.file_access import read_text

_RULE = re.compile(r"""([-=~^*#+_"'`])\1{2,}""")
_MARKED = re.compile(r"={1,6} +(?=\S)")


def read(file: Path, blocking: bool) -> Reading:
    """Return the file's paragraphs and headings, with its title and own ids."""
    if "\0" in (text := read_text(file, encoding="utf-8-sig")):
        raise BadFile("is not UTF-8 text; save it as UTF-8")
    blocks: list[Block] = []
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    for has_text, group in groupby(lines, lambda line: bool(line[1])):
        if has_text:
            blocks += _blocks(list(group))
            check_count(len(blocks), MAX_PARAGRAPHS, "paragraphs")
    title = next((text for _, kind, text, _ in blocks[:3] if kind == "heading"), "")
    own = own_identifiers([], [block[2] for block in blocks[:OPENING_BLOCKS]])
    return reading_with_title(blocks, title)._replace(facts={"own": own})


def _blocks(lines: list[tuple[int, str]]) -> list[Block]:
    blocks: list[Block] = []
    if _RULE.fullmatch(lines[0][1]):
        lines = lines[1:]
    if len(lines) > 1 and _RULE.fullmatch(lines[1][1]):
        blocks = [(lines[0][0], "heading", lines[0][1], [])]
        lines = lines[2:]
    elif lines and (mark := _MARKED.match(lines[0][1])):
        blocks = [(lines[0][0], "heading", lines[0][1][mark.end() :], [])]
        lines = lines[1:]
    return [*blocks, (lines[0][0], "text", "\n".join(text for _, text in lines), [])] if lines else blocks
