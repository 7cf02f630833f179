"""Inline rules other than links: code spans, tags, highlights, comments and maths."""

import re

from markdown_it.common.html_re import close_tag, open_tag
from markdown_it.rules_inline import StateInline, backtick, html_inline

from graphify.notes.syntax.wikilink import MAX_LINK

# Plain text runs up to the next place where an inline rule could start.
# Each alternative starts with a fixed character, which lets `re` skip plain text quickly.
MARKUP = re.compile(r"\[|#|\$|`|<|\\|&|\*|!\[|_(?:(?<!\w_)|(?![^\W_]))|~~|==|%%|https?://")
BLOCK_ID = re.compile(r"(\^(?<![^\s\]]\^)[A-Za-z0-9-]++)[ \t]*+$", re.MULTILINE)
EMPHASIS = {"strong": "strong", "em": "em", "s": "del"}  # the HTML element of each kind of token
_TAG = re.compile(rf"""#([^\s\u2000-\u206f\u2e00-\u2e7f'!"#$%&()*+,.:;<=>?@^`{{|}}~\[\]\\]{{1,{MAX_LINK}}})""")
_HTML_TAG = re.compile(f"{open_tag}|{close_tag}")
# A single dollar hugs its formula and is not followed by a digit, so `$5 and $6` stays text.
# The bounds keep a paragraph of unpaired dollars from being searched once for each.
_MATHS_SPAN = re.compile(
    r"\$\$(?:[^$\\]++|\\.|\$(?!\$)){1,2000}+\$\$"
    r"|\$(?![\s$])(?:[^$\\]++|\\.|(?<=[ \t])\$|\$(?=[0-9])){1,60}+(?<![ \t])\$",
    re.DOTALL,
)


def code_span(state: StateInline, silent: bool) -> bool:
    """markdown-it's rule, except that line ends inside the span stay, so later line numbers hold."""
    start = state.pos
    tokens = len(state.tokens)
    if state.src[start] != "`" or not backtick(state, silent):
        return False
    if len(state.tokens) > tokens:
        state.tokens[-1].map = [start, state.pos]
        if "\n" in (source := state.src[start : state.pos]):
            state.tokens[-1].content = source.strip("`")
    return True


def html(state: StateInline, silent: bool) -> bool:
    """markdown-it's rule, except that a plain tag skips the checks that comments and declarations need."""
    if not (found := _HTML_TAG.match(state.src, state.pos, state.posMax)):
        return html_inline(state, silent)
    if not silent:
        state.push("html_inline", "", 0).content = found[0]
    state.pos = found.end()
    return True


def is_number(name: str) -> bool:
    """Whether the name is only digits, which is no tag."""
    return name.isascii() and name.isdecimal()


def tag(state: StateInline, silent: bool) -> bool:
    """Parse `#tag`."""
    if not (found := _TAG.match(state.src, state.pos, state.posMax)) or is_number(found[1]):
        return False
    # A tag starts after white space or straight after other markup, never after plain text.
    if state.pending and not state.pending[-1].isspace():
        return False
    name = found[1]
    if state.src[state.pos - 1 : state.pos] == "_":  # in `_#tag_` the last underscore closes the emphasis
        name = name.rstrip("_") or name
    if not silent:
        state.push("tag", "a", 0).content = "#" + name
    state.pos += 1 + len(name)
    return True


def paired_mark(state: StateInline, silent: bool) -> bool:
    """Highlights and comments. Obsidian reads links and tags inside both, so only the marks are set apart."""
    mark = state.src[state.pos : min(state.pos + 2, state.posMax)]
    if mark not in ("==", "%%"):
        return False
    before, after = state.src[state.pos - 1 : state.pos], state.src[state.pos + 2 : state.pos + 3]
    if mark == "==" and before.isspace() and after.isspace():  # a comparison
        return False
    if not silent:
        state.push("mark", "", 0).markup = mark
    state.pos += 2
    return True


def maths_span(state: StateInline, silent: bool) -> bool:
    """Parse `$x$` or `$$x$$` within a paragraph. Nothing inside is a link or a tag."""
    if not (found := _MATHS_SPAN.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("maths", "", 0)
        token.content, token.map = found[0], [state.pos, found.end()]
    state.pos = found.end()
    return True
