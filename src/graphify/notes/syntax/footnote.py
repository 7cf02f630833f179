"""`[^1]: text`, with its indented paragraphs. CommonMark would take these for a link definition and for code."""

import re

from markdown_it.rules_block import StateBlock

_LABEL = re.compile(r"\[\^[^\s\]]{1,200}\]:[ \t]*")
_INDENT = 4


def footnote(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    label = _LABEL.match(state.src, state.bMarks[first] + state.tShift[first], state.eMarks[first])
    if not label or state.is_code_block(first):
        return False
    if silent:
        return True
    # Parse the rest as a container whose first line starts after the label, as lists do.
    before = state.bMarks[first], state.tShift[first], state.sCount[first], state.blkIndent
    state.blkIndent += _INDENT
    state.bMarks[first], state.tShift[first], state.sCount[first] = label.end(), 0, state.blkIndent
    state.push("footnote_open", "aside", 1)
    state.md.block.tokenize(state, first, last)
    state.push("footnote_close", "aside", -1)
    state.bMarks[first], state.tShift[first], state.sCount[first], state.blkIndent = before
    state.line = max(state.line, first + 1)
    return True
