"""Tables. Obsidian's differ from GitHub's: rows may have any number of cells, and a table cannot cut into a
paragraph. An unescaped pipe ends a cell even inside a link.
"""

import re

from markdown_it.rules_block import StateBlock

_RULER = re.compile(r"\|?(?:[ \t]*+[-:][-: \t]*+(?:\||$))++[ \t]*+")
_PIPE = re.compile(r"(?<!\\)\|")


def table(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    if first + 1 >= last or not _row(state, first) or not _RULER.fullmatch(_row(state, first + 1)):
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
            token.meta = {"cells": [cell.strip() for cell in _PIPE.split(row) if cell.strip()]}
        line += 1
    state.line = line
    return True


def _row(state: StateBlock, line: int) -> str:
    text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
    return text if "|" in text[1:] and state.sCount[line] >= state.blkIndent else ""
