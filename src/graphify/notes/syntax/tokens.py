"""markdown-it's tokens and inline parse, cut down to what plain text needs, since a vault makes millions of them."""

from typing import Any, ClassVar, Literal, cast

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token


class _Light:
    """Fields that no rule sets stay on the class."""

    content = markup = ""
    level = 0
    map = None
    meta: ClassVar[dict[str, Any]] = {}

    def __init__(self, kind: str, tag: str, nesting: int) -> None:
        self.type, self.nesting = kind, nesting


LightToken = cast("type[Token]", _Light)


class _State(StateInline):
    def pushPending(self) -> Token:
        self.tokens.append(token := LightToken("text", "", 0))
        token.content, self.pending = self.pending, ""
        return token

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        if nesting:
            return super().push(ttype, tag, nesting)
        if self.pending:
            self.pushPending()
        self.tokens.append(token := LightToken(ttype, tag, 0))
        return token


def inline_tokens(source: str, parser: MarkdownIt) -> list[Token]:
    state = _State(source, parser, {}, [])
    parser.inline.tokenize(state)
    # The second pass only pairs the marks of emphasis.
    if state.delimiters or any(meta and meta["delimiters"] for meta in state.tokens_meta):
        for rule in parser.inline.ruler2.getRules(""):
            rule(state)
    return state.tokens
