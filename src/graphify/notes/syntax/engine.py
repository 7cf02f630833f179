"""Speed markdown-it up: try only the rules that can start at a character, and make lighter tokens."""

from collections.abc import Callable, Mapping
from itertools import accumulate
from typing import Any, Literal, TypeVar, cast

from markdown_it import MarkdownIt
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.parser_inline import RuleFuncInlineType
from markdown_it.ruler import Ruler
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.rules_inline.state_inline import Delimiter
from markdown_it.token import Token

from graphify.notes.syntax.inline import MARKUP

MAX_NESTING = 100  # of lists and quotes; a list level counts twice. Deeper markers are plain text.
_LONGEST_PENDING = 1_000  # characters. Adding to a text copies it, so a longer one becomes a token of its own.
_CHAINS = ("", "paragraph", "reference", "blockquote", "list")  # all rules, then those that can end each kind of block
_NO_META: Mapping[str, Any] = {}

Rule = TypeVar("Rule", RuleFuncBlockType, RuleFuncInlineType)
_Choices = tuple[dict[str, list[Rule]], list[Rule]]  # the rules for some characters, and for all others


class ByFirstCharacter(Ruler[Rule]):
    """Stands in for a finished ruler. `starts` gives a rule's first characters; a rule not in it is always tried."""

    def __init__(self, ruler: Ruler[Rule], starts: Mapping[str, str], join: Callable[[_Choices[Rule]], Rule]) -> None:
        super().__init__()
        self._active = ruler.get_active_rules()
        names = dict(zip(ruler.getRules(), self._active, strict=True))
        self._chains: dict[str, list[Rule]] = {}
        for chain in _CHAINS:
            rules = ruler.getRules(chain)
            by_character = {
                character: [rule for rule in rules if character in starts.get(names[rule], character)]
                for character in "".join(starts.values())
            }
            self._chains[chain] = [join((by_character, [rule for rule in rules if names[rule] not in starts]))]

    def getRules(self, chainName: str = "") -> list[Rule]:
        return self._chains[chainName]

    def get_active_rules(self) -> list[str]:
        """markdown-it reads indented lines as code only if it finds `code` here."""
        return self._active


def join_block_rules(choices: _Choices[RuleFuncBlockType]) -> RuleFuncBlockType:
    """Combine block rules into one that picks by first character and spends the budget."""
    by_character, others = choices

    def rule(state: StateBlock, first: int, last: int, silent: bool) -> bool:
        start = state.bMarks[first] + state.tShift[first]
        if budget := state.env.get("budget"):
            # Starting a block costs more than asking whether one starts, and some rules walk the whole line.
            budget.step((1 if silent else 2) + (state.eMarks[first] - start) // 64)
        too_deep = state.level >= MAX_NESTING and not silent
        for candidate in others if too_deep else by_character.get(state.src[start : start + 1], others):
            if candidate(state, first, last, silent):
                return True
        return False

    return rule


def join_inline_rules(choices: _Choices[RuleFuncInlineType]) -> RuleFuncInlineType:
    """Combine inline rules into one that reads to the end: plain text in runs, and markup by its first character."""
    by_character, others = choices

    def rule(state: StateInline, silent: bool) -> bool:
        source, end = state.src, state.posMax
        while markup := MARKUP.search(source, state.pos, end):
            start = markup.start()
            if start > state.pos:
                state.append_pending(source[state.pos : start])
                state.pos = start
            for candidate in by_character.get(source[start], others):
                if candidate(state, silent):
                    break
            else:
                state.append_pending(source[start])
                state.pos += 1
        if state.pos < end:
            state.append_pending(source[state.pos : end])
            state.pos = end
        return True

    return rule


class _Light:
    """A token with only the fields that we read."""

    __slots__ = ("content", "map", "meta", "nesting", "type")

    def __init__(
        self,
        kind: str,
        content: str = "",
        span: list[int] | None = None,
        meta: Mapping[str, Any] = _NO_META,
        nesting: int = 0,
    ) -> None:
        self.type = kind
        self.content = content
        self.map = span
        self.meta = meta
        self.nesting = nesting


class _Open(_Light):
    """One on which markdown-it's rules can set their other fields."""

    markup = ""
    level = 0


light_token = cast("Callable[..., Token]", _Light)
open_token = cast("Callable[..., Token]", _Open)


class _State(StateInline):
    """Makes light tokens. Only a link nests, and emphasis is paired within it."""

    pending = ""  # the text since the last token. A plain attribute is quicker than markdown-it's buffer.

    def __init__(self, source: str, parser: MarkdownIt) -> None:
        super().__init__(source, parser, {}, [])
        self._outer_delimiters: list[list[Delimiter]] = []

    def append_pending(self, text: str) -> None:
        if len(self.pending) > _LONGEST_PENDING:
            self.pushPending()
        self.pending += text

    def pushPending(self) -> Token:
        self.tokens.append(token := open_token("text", self.pending))
        self.pending = ""
        return token

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        if self.pending:
            self.pushPending()
        if nesting > 0:
            self._outer_delimiters.append(self.delimiters)
            self.delimiters = []
        elif nesting < 0:
            if self.delimiters:
                self.tokens_meta.append({"delimiters": self.delimiters})
            self.delimiters = self._outer_delimiters.pop()
        self.tokens.append(token := open_token(ttype, nesting=nesting))
        return token


class QuickStateBlock(StateBlock):
    """Finds the lines and their indents with string methods, where markdown-it looks at each character."""

    def __init__(self, src: str, md: MarkdownIt, env: dict[str, Any]) -> None:
        super().__init__("", md, env, [])
        lines = src.split("\n")
        if not lines[-1].strip(" \t"):
            lines.pop()
        self.src = src
        self.lineMax = len(lines)
        # Each list has one more entry, for the end of the text.
        starts = list(accumulate([len(line) + 1 for line in lines], initial=0))
        self.bMarks = [*starts[:-1], len(src)]
        self.eMarks = [start - 1 for start in starts[1:]] + [len(src)]
        indents = [line and line[: len(line) - len(line.lstrip(" \t"))] for line in lines] + [""]
        self.tShift = list(map(len, indents))
        self.sCount = [len(indent.expandtabs(4)) for indent in indents] if "\t" in src else self.tShift.copy()
        self.bsCount = [0] * len(indents)


def inline_tokens(source: str, parser: MarkdownIt) -> list[Token]:
    """Parse inline Markdown into light tokens."""
    state = _State(source, parser)
    (read_to_end,) = parser.inline.ruler.getRules("")
    read_to_end(state, False)
    if state.pending:
        state.pushPending()
    # The second pass only pairs the marks of emphasis.
    if state.delimiters or state.tokens_meta:
        for rule in parser.inline.ruler2.getRules(""):
            rule(state)
    return state.tokens
