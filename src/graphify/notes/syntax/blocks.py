"""Block rules: footnotes, link definitions, tables and maths."""

import re

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock

_FOOTNOTE_LABEL = re.compile(r"\[\^([^\s\]]{1,200})\]:[ \t]*")
_FOOTNOTE_INDENT = 4
_RULER = re.compile(r"\|?(?:[ \t]*+[-:][-: \t]*+(?:\||$))++[ \t]*+")
PIPE = re.compile(r"(?<!\\)\|")  # an unescaped pipe ends a cell even inside a link


def footnote(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Parse `[^1]: text` and its indented paragraphs, which CommonMark takes for a link definition and code."""
    label = _FOOTNOTE_LABEL.match(state.src, state.bMarks[first] + state.tShift[first], state.eMarks[first])
    if not label or state.is_code_block(first):
        return False
    if silent:
        return True
    # Parse the rest as a container whose first line starts after the label, as lists do.
    before = state.bMarks[first], state.tShift[first], state.sCount[first], state.blkIndent
    state.blkIndent += _FOOTNOTE_INDENT
    state.bMarks[first], state.tShift[first], state.sCount[first] = label.end(), 0, state.blkIndent
    state.push("footnote_open", "aside", 1).info = label[1]
    state.md.block.tokenize(state, first, last)
    state.push("footnote_close", "aside", -1)
    state.bMarks[first], state.tShift[first], state.sCount[first], state.blkIndent = before
    state.line = max(state.line, first + 1)
    return True


def reference(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Skip `[label]: destination "title"`. markdown-it alone follows an unclosed title for ever, copying it."""
    before = state.lineMax
    state.lineMax = min(before, first + 10)
    found = rules_block.reference(state, first, last, silent)
    state.lineMax = before
    return found


def table(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Parse a table. Unlike GitHub's, its rows may have any number of cells, and it cannot cut into a paragraph."""
    if first + 1 >= last or not _row(state, first) or not _RULER.fullmatch(ruler := _row(state, first + 1)):
        return False
    if silent:
        return True
    line = first
    while line < last and (row := _row(state, line)):
        if budget := state.env.get("budget"):
            budget.step(4)
        if line != first + 1:
            token = state.push("table_row", "tr", 0)
            token.map = [line, line + 1]
            cells = [cell.strip() for cell in PIPE.split(row) if cell.strip()]
            token.meta = {"cells": cells, "row": row, "ruler": ruler, "is_head": line == first}
        line += 1
    state.line = line
    return True


def _row(state: StateBlock, line: int) -> str:
    text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
    return text if "|" in text[1:] and state.sCount[line] >= state.blkIndent else ""


def maths_block(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """From `$$` at the start of a line to the next `$$`, or else to the end of the note."""
    start = state.bMarks[first] + state.tShift[first]
    if not state.src.startswith("$$", start) or state.is_code_block(first):
        return False
    if "$" in state.src[start : state.eMarks[first]].lstrip("$"):  # closed on this line, so it is a span
        return False
    if silent:
        return True
    line = first + 1
    after = ""
    while line < last and (state.isEmpty(line) or state.sCount[line] >= state.blkIndent):
        _, closed, after = state.src[state.bMarks[line] : state.eMarks[line]].partition("$$")
        line += 1
        if closed:
            break
    token = state.push("maths_block", "", 0)
    token.map = [first, line]
    token.content = state.getLines(first, line, state.blkIndent, False).removesuffix(after)
    if after.strip():
        rest = state.push("inline", "", 0)
        rest.map = [line - 1, line]
        rest.content = after.strip()
    state.line = line
    return True
