"""`[label]: destination "title"`. It gives no edge, and is no text."""

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock


def reference(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """markdown-it's rule, except that it does not follow an unclosed title for ever, copying it at each line."""
    before = state.lineMax
    state.lineMax = min(before, first + 10)
    found = rules_block.reference(state, first, last, silent)
    state.lineMax = before
    return found
