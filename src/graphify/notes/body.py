"""Turn Markdown into plain-text blocks, and gather its links, tags and anchors."""

import html
import re
from contextlib import suppress
from typing import Literal, NamedTuple

from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from graphify.notes.budget import Budget, SpentError
from graphify.notes.inline import BLOCK_ID, read_inline
from graphify.notes.note import Block, Link, make_link
from graphify.notes.opening import opening_of
from graphify.notes.quotable import linking_comments, quotable_body, quotable_value
from graphify.notes.syntax import obsidian_markdown
from graphify.notes.syntax.text import MARKUP
from graphify.notes.syntax.tokens import LightToken

# The rule for underlined headings reads every paragraph twice, so notes without an underline go without it.
_UNDERLINED = re.compile(r"\n[ \t>]*+(?:-++|=++)[ \t]*+(?:\n|$)")
_PARSER, _QUICK_PARSER = obsidian_markdown(), obsidian_markdown(underlined_headings=False)

_HTML_MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*+>", re.DOTALL | re.IGNORECASE)
_UNWANTED = Token("", "", 0)


class Body(NamedTuple):
    links: list[Link]
    blocks: list[Block]
    anchors: list[str]
    opening: str = ""


class _Leaves(StateBlock):
    """Keeps only the tokens that hold text. The others, which open and close things, are three in four."""

    _heading = False

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        if nesting:
            self.level += nesting
            self._heading = ttype == "heading_open"
            return _UNWANTED
        self.tokens.append(token := LightToken("heading" if self._heading else ttype, tag, 0))
        return token


def read_quotable_body(markdown: str, first_line: int = 1, budget: Budget | None = None) -> Body:
    """The text that may be quoted. Links and tags in `%%` comments count, as in Obsidian, but have no sentence."""
    budget = budget or Budget(len(markdown))
    shown = quotable_body(markdown)
    body = read_body(shown, first_line, budget)
    for lines_above, comment in linking_comments(markdown):
        if budget.problem:
            break
        for link in read_body(comment, first_line + lines_above, budget).links:
            target, subpath = quotable_value(link.target), quotable_value(link.subpath)
            body.links.append(link._replace(target=target, subpath=subpath, context=""))
    return body._replace(opening=opening_of(shown))


def read_body(markdown: str, first_line: int = 1, budget: Budget | None = None) -> Body:
    """If the budget runs out, this is the part before that place, and the budget has a `problem`."""
    budget = budget or Budget(len(markdown))
    if not budget.is_ample:
        markdown = budget.lines_within(markdown)
    markdown = markdown.replace("\0", "\ufffd")
    parser = _PARSER if _UNDERLINED.search(markdown) else _QUICK_PARSER
    state = _Leaves(markdown, parser, {"budget": budget}, [])
    with suppress(SpentError):
        parser.block.tokenize(state, 0, state.lineMax)
    body = Body([], [], [])
    for token in state.tokens:
        line = first_line + token.map[0] if token.map else 0
        if token.type == "inline":
            _add_text(body, line, "text", [token.content], budget)
        elif token.type == "heading":
            body.anchors.append(token.content)
            _add_text(body, line, "heading", [token.content], budget)
        elif token.type == "table_row":
            _add_text(body, line, "text", token.meta["cells"], budget)
        elif token.type == "html_block":
            body.anchors.extend(BLOCK_ID.findall(token.content))
            _add_code(body, line, _visible(token.content))
        else:
            _add_code(body, line + 1 if token.type == "fence" else line, token.content)
    return body


def _add_text(body: Body, line: int, kind: str, cells: list[str], budget: Budget) -> None:
    if not budget.is_ample:
        cells = budget.marks_within(cells, MARKUP)
    text, marked, links, block_ids = read_inline(*cells)
    if text:
        body.blocks.append((line, kind, text, marked))
    for relation, destination, lines, context in links:
        body.links.append(make_link(relation, destination, line + lines, context))
    body.anchors.extend(block_ids)


def _add_code(body: Body, line: int, text: str) -> None:
    if text := text.rstrip():
        body.blocks.append((line, "code", text, []))


def _visible(markup: str) -> str:
    text = _HTML_MARKUP.sub(lambda found: "\n" * found[0].count("\n") or " ", markup)
    return "\n".join(html.unescape(line).replace("\n", " ") for line in text.split("\n")) if "&" in text else text
