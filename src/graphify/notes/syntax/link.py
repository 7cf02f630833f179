"""`[text](destination "title")`, `![alt](image)` and web addresses.

These replace markdown-it's link and image rules, which walk every address a character at a time and took
most of a build. Nesting is bounded, so no input makes the patterns slow.
"""

import re
from urllib.parse import unquote

from markdown_it.common.utils import unescapeAll
from markdown_it.rules_inline import StateInline

from graphify.notes.syntax.inline import MARKUP
from graphify.notes.syntax.wikilink import MAX_LINK


def _balanced(plain: str, opening: str, closing: str, depth: int, repeat: str = "*+") -> str:
    inner = rf"|{opening}{_balanced(plain, opening, closing, depth - 1, repeat)}{closing}" if depth else ""
    return rf"(?:{plain}|\\.{inner}){repeat}"


# Code can hide the brackets that would end the search, so the number of pieces is bounded too.
_TEXT = _balanced(r"[^\[\]\\`]++|`[^`\n]{1,200}+`|`", r"\[", r"\]", 4, repeat="{0,100}+")
_DESTINATION = _balanced(r"[^ \t\n()\\]++", r"\(", r"\)", 3)
# As in Obsidian, a title may hold its own quotation mark: only the one before `)` ends it.
_TITLE = r"""(?:"(?:[^"]++|"(?!\s*+\))){0,9}+"|'(?:[^']++|'(?!\s*+\))){0,9}+'|\([^()]*+\))"""
LINK = re.compile(
    rf"(!?)\[({_TEXT})\]\([ \t\n]*+(?:<([^<>\n]*+)>|({_DESTINATION}))(?:[ \t\n]++{_TITLE})?[ \t\n]*+\)", re.DOTALL
)
_ADDRESS = re.compile(r"https?://" + _balanced(r"[^\s<()\[\]\\]++", r"[(\[]", r"[)\]]", 2))
BRACKETED_ADDRESS = r"[A-Za-z][\w+.-]{1,31}:[^\s<>]*+|[\w.+-]++@[\w.-]++"  # what stands between `<` and `>`
_BRACKETED_ADDRESS = re.compile(f"<({BRACKETED_ADDRESS})>")
_RESERVED_ESCAPE = re.compile(r"%(?=2[346BCF]|3[ABDF]|40)", re.IGNORECASE)


def internal_destination(found: re.Match[str]) -> str:
    """Return where a link points inside the vault, or an empty string for a link that leaves it."""
    return destination_of(found[3] or found[4] or "")


def destination_of(written: str) -> str:
    """Return the `internal_destination` of a link, given its address."""
    if written.startswith("https:"):  # as most do
        return ""
    if (":" in written.partition("#")[0] and not written.startswith(("./", "../"))) or len(written) > MAX_LINK:
        return ""
    # Like JavaScript's decodeURI, leave `%23`, `%2F` and the other reserved escapes as they are.
    return unquote(_RESERVED_ESCAPE.sub("%25", unescapeAll(written))).strip()


def link(state: StateInline, silent: bool) -> bool:
    """Parse a Markdown link or image."""
    if not (found := LINK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        _push_link(state, found)
    state.pos = found.end()
    return True


def _push_link(state: StateInline, found: re.Match[str]) -> None:
    """Push one `link` token if the text is plain, as it mostly is, and otherwise a pair around that of the text."""
    is_plain = found[1] or not MARKUP.search(found[2])
    line_ends = state.src.count("\n", found.end(2), found.end())
    token = state.push("link", "a", 0) if is_plain and not line_ends else state.push("link_open", "a", 1)
    written = found[3] or found[4] or ""
    token.meta = {"destination": internal_destination(found), "embed": bool(found[1]), "address": written}
    token.map = [found.start(), found.end()]
    if token.type == "link":
        token.content = found[2]
        return
    if is_plain:
        state.push("text", "", 0).content = found[2]
    else:
        end = state.posMax
        state.pos, state.posMax = found.span(2)
        state.md.inline.tokenize(state)
        state.posMax = end
    state.push("link_close", "a", -1).content = "\n" * line_ends


def address(state: StateInline, silent: bool) -> bool:
    """Parse a bare web address, or any address in angle brackets."""
    if found := _BRACKETED_ADDRESS.match(state.src, state.pos, state.posMax):
        shown, end = found[1], found.end()
    elif found := _ADDRESS.match(state.src, state.pos, state.posMax):
        shown = found[0].rstrip("*_~=%.,:;")
        end = state.pos + len(shown)
    else:
        return False
    if not silent:
        token = state.push("address", "a", 0)
        token.content, token.map = shown, [state.pos, end]
    state.pos = end
    return True
