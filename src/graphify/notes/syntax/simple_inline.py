"""A shortcut past markdown-it's inline rules for a paragraph whose markup can be read only one way.

Most have only links, addresses, HTML tags and code. The tokens are the same, but come twice as quickly.
"""

import re

from markdown_it.common.html_re import close_tag, open_tag
from markdown_it.token import Token

from graphify.notes.syntax.engine import light_token, open_token
from graphify.notes.syntax.inline import MARKUP
from graphify.notes.syntax.link import BRACKETED_ADDRESS, destination_of
from graphify.notes.syntax.wikilink import MAX_LINK, split_wikilink

# Narrower than the rules' own patterns, and in their order. The last group that took part names the kind.
_SIMPLE_MARKUP = re.compile(
    rf"!?\[\[(?P<wikilink>[^\[\]\n]{{1,{MAX_LINK}}}+)\]\]"
    r'|!?\[(?P<text>[^\[\]\\`]*+)\]\((?!<)(?P<link>[^ \t\n()\\]++)(?: "[^"\n]*+")?\)'
    rf"|<(?P<address>{BRACKETED_ADDRESS})>"
    rf"|(?P<html_inline>{open_tag}|{close_tag})"
    r"|(?P<bare_address>https?://[^\s<()\[\]\\]++)(?<![*_~=%.,:;])(?![(\[\\])"
    r"|`(?P<code_inline>[^`\n ][^`\n]*+)`(?!`)"
    r"|(?P<mark>%%)"
)


def simple_tokens(source: str, at: int, end: int) -> list[Token] | None:
    """Parse `source[at:end]`. Return None if any of its markup is not simple."""
    tokens = []
    while markup := MARKUP.search(source, at, end):
        start = markup.start()
        found = _SIMPLE_MARKUP.match(source, start, end)
        if not found:
            return None
        if start > at:
            tokens.append(light_token("text", source[at:start]))
        at = found.end()
        kind = found.lastgroup or ""
        written = found[kind]
        is_embed = source[start] == "!"
        if kind == "link":
            meta = {"destination": destination_of(written), "embed": is_embed, "address": written}
            text = found["text"]
            if is_embed or not MARKUP.search(text):
                tokens.append(light_token(kind, text, [start, at], meta))
            elif inner := simple_tokens(source, *found.span("text")):
                opening = light_token("link_open", "", [start, at], meta, nesting=1)
                tokens += opening, *inner, light_token("link_close", nesting=-1)
            else:
                return None
        elif kind == "wikilink":
            destination, shown = split_wikilink(written)
            meta = {"destination": destination, "embed": is_embed, "label": shown}
            tokens.append(light_token(kind, destination if is_embed else shown, [start, at], meta))
        elif kind == "html_inline":
            tokens.append(light_token(kind, written))
        elif kind == "mark":
            tokens.append(open_token(kind))
            tokens[-1].markup = written
        else:
            tokens.append(light_token("address" if kind == "bare_address" else kind, written, [start, at]))
    if at < end:
        tokens.append(light_token("text", source[at:end]))
    return tokens
