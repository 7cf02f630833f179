"""Code spans."""

from markdown_it.rules_inline import StateInline, backtick


def code_span(state: StateInline, silent: bool) -> bool:
    """markdown-it's rule, except that line ends inside the span stay, so later line numbers hold."""
    start, tokens = state.pos, len(state.tokens)
    if state.src[start] != "`" or not backtick(state, silent):
        return False
    if len(state.tokens) > tokens and "\n" in (source := state.src[start : state.pos]):
        state.tokens[-1].content = source.strip("`")
    return True
