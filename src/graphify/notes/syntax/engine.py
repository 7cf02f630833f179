"""Speed markdown-it up: try only the rules that can start at a character, and make lighter tokens."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Literal, TypeVar, cast

from markdown_it import MarkdownIt
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.parser_inline import RuleFuncInlineType
from markdown_it.ruler import Ruler
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

MAX_NESTING = 100  # of lists and quotes; a list level counts twice. Deeper markers are plain text.
_CHAINS = ("", "paragraph", "reference", "blockquote", "list")  # all rules, then those that can end each kind of block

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
    """Combine inline rules into one that picks by first character."""
    by_character, others = choices

    def rule(state: StateInline, silent: bool) -> bool:
        for candidate in by_character.get(state.src[state.pos], others):  # noqa: SIM110
            if candidate(state, silent):
                return True
        return False

    return rule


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
        token.content = self.pending
        self.pending = ""
        return token

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        if nesting:
            return super().push(ttype, tag, nesting)
        if self.pending:
            self.pushPending()
        self.tokens.append(token := LightToken(ttype, tag, 0))
        return token


def inline_tokens(source: str, parser: MarkdownIt) -> list[Token]:
    """Parse inline Markdown into light tokens."""
    state = _State(source, parser, {}, [])
    parser.inline.tokenize(state)
    # The second pass only pairs the marks of emphasis.
    if state.delimiters or any(meta and meta["delimiters"] for meta in state.tokens_meta):
        for rule in parser.inline.ruler2.getRules(""):
            rule(state)
    return state.tokens
