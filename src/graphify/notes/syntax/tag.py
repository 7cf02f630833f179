"""`#tag`, and the `==` and `%%` marks, after which a tag may start."""

import re

from markdown_it.rules_inline import StateInline

from graphify.notes.syntax.wikilink import MAX_LINK

_TAG = re.compile(rf"""#([^\s\u2000-\u206f\u2e00-\u2e7f'!"#$%&()*+,.:;<=>?@^`{{|}}~\[\]\\]{{1,{MAX_LINK}}})""")


def is_number(name: str) -> bool:
    """Whether the name is only digits, which is no tag."""
    return name.isascii() and name.isdecimal()


def tag(state: StateInline, silent: bool) -> bool:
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
