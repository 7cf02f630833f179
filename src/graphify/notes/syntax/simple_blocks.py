"""A shortcut past markdown-it's block rules for the headings, paragraphs and bullets that can be read only one way.

Most notes have nothing else. The result is the same, but several times quicker. Whatever is in doubt ends the shortcut.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from markdown_it.common.utils import asciiTrim
from markdown_it.rules_block import StateBlock

# How text starts that is no other kind of block: with a word or a link, or else with other inline markup.
_WORD = r"(?:[^\W\d_]|!?\[\[|\[(?![^\n]*\]:))"
_INLINE_HTML = r'<(?:a|img|span)(?: [a-z-]++="[^"\n]*+")*+>[ \t]*+\S'  # alone on its line it would be a block
_TEXT = rf"(?:{_WORD}|!\[|%%|\*\*?[^\s*]|__?[^\s_]|{_INLINE_HTML})[^\n]*+"
_BLANK_LINES = r"(?:[ \t]*+\n)*+"
_AT_HEADING_OR_END = r"\n#{1,6} |[ \t\n]*+\Z"

_HEADING = r"#{1,6} (?P<heading>[^\n]*[^\s#])[ \t]*+(?=\n|\Z)"
# It is over if the note ends, if another such item follows, or if a blank line and then nothing indented does.
_ONE_LINE = rf"(?:[-*+] )?(?P<one_line>{_WORD}[^\n]*+)(?=\n*+\Z|\n\n++[^ \t]|\n[-*+] {_WORD})"
# A later line with `]:` may close the label of a link definition.
_PARAGRAPH = rf"(?P<paragraph>{_TEXT}(?:\n(?![^\n]*\]:){_TEXT})*+)(?=\n[ \t]*+\n|\n[-*+] {_WORD}|{_AT_HEADING_OR_END})"
_BULLET = rf"- {{1,3}}{_TEXT}"
_BULLETS = (
    rf"(?P<bullets>{_BULLET}(?:\n{_BLANK_LINES}(?:\t|    ){{0,9}}+{_BULLET})*+)"
    rf"(?=\n[ \t]*+\n{_BLANK_LINES}[^\s-]|{_AT_HEADING_OR_END})"
)
_SIMPLE_BLOCK = re.compile(rf"{_BLANK_LINES}(?:{_HEADING}|{_ONE_LINE}|{_PARAGRAPH}|{_BULLETS})")


class SimpleBlocks(NamedTuple):
    """Simple blocks in a row, and where the last one ends."""

    blocks: list[tuple[int, str, str]]  # the first line, `heading` or `text`, and the inline Markdown
    end: int
    last_line: int


def simple_blocks(source: str, start: int, line: int) -> SimpleBlocks:
    """Read as many simple blocks as follow each other. `start` is where a top-level block may start, on `line`."""
    blocks = []
    while found := _SIMPLE_BLOCK.match(source, start):
        kind = found.lastgroup or ""
        text = found[kind]
        first = line + source.count("\n", start, found.start(kind))
        if kind == "one_line":
            blocks.append((first, "text", text.strip()))
        elif kind != "bullets":
            blocks.append((first, "heading" if kind == "heading" else "text", asciiTrim(text)))
        elif items := _items_of(text, first):
            blocks += items
        else:
            break
        start, line = found.end(), first + text.count("\n")
    return SimpleBlocks(blocks, start, line)


def _items_of(bullets: str, first: int) -> list[tuple[int, str, str]]:
    """Return no items if one is indented by two more steps than the last, since that is no bullet."""
    lines = {number: line for number, line in enumerate(bullets.split("\n"), first) if "-" in line}
    indents = [line.expandtabs(4).index("-") for line in lines.values()]
    if any(indent > above + 4 for above, indent in pairwise(indents)):
        return []
    return [(number, "text", asciiTrim(line.partition("-")[2])) for number, line in lines.items()]


def simple_blocks_rule(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Take the shortcut again, after markdown-it has read a block."""
    if state.level:
        return False
    found = simple_blocks(state.src, state.bMarks[first], first)
    for line, kind, text in found.blocks:
        token = state.push("heading" if kind == "heading" else "inline", "", 0)
        token.content, token.map = text, [line, line + 1]
    if found.blocks:
        state.line = found.last_line + 1
    return bool(found.blocks)
