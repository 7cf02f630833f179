"""Plain text."""

import re

from markdown_it.rules_inline import StateInline

# Plain text runs up to the next place where an inline rule could start. The lookahead lets `re` skip ahead quickly.
MARKUP = re.compile(r"(?=[\[#$`<\\&*!_~=%h])(?:[\[#$`<\\&*]|!\[|_(?:(?<!\w_)|(?![^\W_]))|~~|==|%%|https?://)")
BLOCK_ID = re.compile(r"(\^(?<![^\s\]]\^)[A-Za-z0-9-]++)[ \t]*+$", re.MULTILINE)


def text(state: StateInline, silent: bool) -> bool:
    """markdown-it's rule, except that it stops at the end of a link's text, where `]` is no markup of ours."""
    found = MARKUP.search(state.src, state.pos, state.posMax)
    end = found.start() if found else state.posMax
    if end == state.pos:
        return False
    if not silent:
        state.append_pending(state.src[state.pos : end])
    state.pos = end
    return True
