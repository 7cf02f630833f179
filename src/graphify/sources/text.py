"""Plain text, reStructuredText and AsciiDoc, by paragraph."""

import re
from itertools import groupby
from pathlib import Path

from graphify.notes.note import Block
from graphify.sources.metadata import own_identifiers, titled
from graphify.sources.reading import MAX_PARAGRAPHS, BadFile, Reading, check_count

_RULE = re.compile(r"""([-=~^*#+_"'`])\1{2,}""")
_MARKED = re.compile(r"={1,6} +(?=\S)")
_OPENING = 8  # paragraphs


def read(file: Path, patient: bool) -> Reading:
    if "\0" in (text := file.read_text(encoding="utf-8-sig")):
        raise BadFile("is not UTF-8 text; save it as UTF-8")
    blocks: list[Block] = []
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    for has_text, group in groupby(lines, lambda line: bool(line[1])):
        if has_text:
            blocks += _blocks(list(group))
            check_count(len(blocks), MAX_PARAGRAPHS, "paragraphs")
    title = next((text for _, kind, text, _ in blocks[:3] if kind == "heading"), "")
    return titled(blocks, title)._replace(facts={"own": own_identifiers([], [one[2] for one in blocks[:_OPENING]])})


def _blocks(lines: list[tuple[int, str]]) -> list[Block]:
    blocks: list[Block] = []
    if _RULE.fullmatch(lines[0][1]):
        lines = lines[1:]
    if len(lines) > 1 and _RULE.fullmatch(lines[1][1]):
        blocks, lines = [(lines[0][0], "heading", lines[0][1], [])], lines[2:]
    elif lines and (mark := _MARKED.match(lines[0][1])):
        blocks, lines = [(lines[0][0], "heading", lines[0][1][mark.end() :], [])], lines[1:]
    return [*blocks, (lines[0][0], "text", "\n".join(text for _, text in lines), [])] if lines else blocks
