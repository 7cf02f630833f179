"""`$x$`, `$$x$$` and `$$` blocks. Nothing inside is a link or a tag."""

import re

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

# A single dollar hugs its formula and is not followed by a digit, so `$5 and $6` stays text.
# The bounds keep a paragraph of unpaired dollars from being searched once for each.
_SPAN = re.compile(
    r"\$\$(?:[^$\\]++|\\.|\$(?!\$)){1,2000}+\$\$"
    r"|\$(?![\s$])(?:[^$\\]++|\\.|(?<=[ \t])\$|\$(?=[0-9])){1,60}+(?<![ \t])\$",
    re.DOTALL,
)


def maths_span(state: StateInline, silent: bool) -> bool:
    """Parse `$x$` or `$$x$$` within a paragraph."""
    if not (found := _SPAN.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("maths", "", 0).content = found[0]
    state.pos = found.end()
    return True


def maths_block(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """From `$$` at the start of a line to the next `$$`, or else to the end of the note."""
    start = state.bMarks[first] + state.tShift[first]
    if not state.src.startswith("$$", start) or state.is_code_block(first):
        return False
    if "$" in state.src[start : state.eMarks[first]].lstrip("$"):  # closed on this line, so it is a span
        return False
    if silent:
        return True
    line, after = first + 1, ""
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
        rest.map, rest.content = [line - 1, line], after.strip()
    state.line = line
    return True
