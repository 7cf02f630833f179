"""Turn Markdown into blocks of the plain text that a reader sees, and gather its links, tags, anchors and fields."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from markdown_it.token import Token

from graphify.notes.drawings import quotable_drawing
from graphify.notes.fields import Field
from graphify.notes.machinery import without_machinery
from graphify.notes.note import Block, Link, make_link
from graphify.notes.opening import opening_of
from graphify.notes.paragraph import read_paragraph
from graphify.notes.quotable import linking_comments, quotable_body, quotable_value
from graphify.notes.syntax import PARSER, obsidian_markdown
from graphify.notes.syntax.engine import QuickStateBlock, open_token
from graphify.notes.syntax.inline import BLOCK_ID, MARKUP
from graphify.notes.syntax.simple_blocks import simple_blocks

# The size limit alone does not bound a file's work: a mark costs as much as a line of prose.
MAX_LINES = 1_000_000  # each `>` counts as one, since a quote's lines are read again at each level
MAX_STEPS = 1_000_000  # of the search for blocks, which is not linear for quotes
MAX_MARKS = 250_000  # places where inline markup may start; each paragraph and table cell counts as one too

_SHORT_COMMENT = 500  # characters

_LINES = re.compile(r"[\n>]")
# The rule for underlined headings reads every paragraph twice, so notes without an underline go without it.
_UNDERLINED = re.compile(r"\n[ \t>]*+(?:-++|=++)[ \t]*+(?:\n|$)")
_QUICK_PARSER = obsidian_markdown(underlined_headings=False)

_HTML_MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*+>", re.DOTALL | re.IGNORECASE)
_DISCARDED = Token("", "", 0)


class BudgetExceededError(Exception):
    """Stops the search for blocks. Those already found are good."""


class Budget:
    """The work left for one file. It counts work and not time, so that a file reads the same on any machine."""

    def __init__(self, size: int) -> None:
        self.problem = ""
        self.is_small_file = size <= MAX_MARKS  # so small a file needs neither its lines nor its marks counted
        self._size = size
        self._lines = MAX_LINES
        self._steps = MAX_STEPS
        self._marks = MAX_MARKS

    @cached_property
    def for_prose(self) -> "Budget":
        """A second budget, for reading the text again without its machinery."""
        return Budget(self._size)

    def step(self, count: int) -> None:
        """Spend steps of the search for blocks, and raise when they run out."""
        self._steps -= count
        if self._steps < 0:
            self._set_problem()
            raise BudgetExceededError

    def limit_lines(self, markdown: str) -> str:
        """Return as much of the text as the remaining lines allow."""
        markdown, self._lines = self._cut(markdown, _LINES, self._lines)
        return markdown

    def limit_marks(self, texts: list[str], marks: re.Pattern[str]) -> list[str]:
        """Return as much of the texts as the remaining inline marks allow."""
        kept = []
        for text in texts:
            if self._marks <= 0:
                self._set_problem()
                break
            text, self._marks = self._cut(text, marks, self._marks - 1)
            kept.append(text)
        return kept

    def _cut(self, text: str, pattern: re.Pattern[str], allowed: int) -> tuple[str, int]:
        """The start of `text` in which `pattern` occurs at most `allowed` times, and how many of those remain."""
        places = [found.start() for found in islice(pattern.finditer(text), allowed + 1)]
        if len(places) <= allowed:
            return text, allowed - len(places)
        self._set_problem()
        return text[: places[-1]], 0

    def _set_problem(self) -> None:
        self.problem = "has too many lines or too much markup, so only its first part is read"


class ParsedBody(NamedTuple):
    """What a note holds below its frontmatter."""

    links: list[Link]
    blocks: list[Block]
    anchors: list[str]
    fields: list[Field]
    opening: str = ""


class _LeafTokenState(QuickStateBlock):
    """Keeps only the tokens that hold text. The others, which open and close things, are three in four."""

    _heading = False

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        if nesting:
            self.level += nesting
            self._heading = ttype == "heading_open"
            return _DISCARDED
        token = open_token("heading" if self._heading else ttype)
        self.tokens.append(token)
        return token


class SortedBody(NamedTuple):
    """A body's Markdown, sorted by what may be done with it."""

    shown: str  # what may be quoted
    prose: str  # of that, what is meant for a reader
    is_one_reading: bool  # whether the prose has all the links and anchors
    comments: list[tuple[int, str]]  # read for their links, and never shown


def sort_body(markdown: str, *, is_drawing: bool = False) -> SortedBody:
    """Set apart what is hidden, and what is there for a program."""
    shown = quotable_body(markdown)
    prose = without_machinery(quotable_drawing(markdown) if is_drawing else shown)
    return SortedBody(shown, prose.text, prose.has_same_links and not is_drawing, linking_comments(markdown))


def read_sorted_body(text: SortedBody, first_line: int, budget: Budget) -> ParsedBody:
    """Parse the prose that may be quoted. Links and tags count wherever Obsidian counts them.

    One that stands in no prose, as in a `%%` comment or in Templater code, has no sentence.
    """
    body = read_body(text.prose if text.is_one_reading else text.shown, first_line, budget)
    body.links.extend(_links_in_comments(text.comments, first_line, budget))
    if not text.is_one_reading:
        in_prose = read_body(text.prose, first_line, budget.for_prose)
        budget.problem = budget.problem or budget.for_prose.problem
        body = in_prose._replace(links=_with_sentences(body.links, in_prose.links), anchors=body.anchors)
    return ParsedBody(body.links, body.blocks, body.anchors, body.fields, opening=opening_of(text.prose))


def _links_in_comments(comments: list[tuple[int, str]], first_line: int, budget: Budget) -> Iterator[Link]:
    for lines_above, comment in comments:
        if budget.problem:
            break
        is_short = budget.is_small_file and len(comment) <= _SHORT_COMMENT and "\n" not in comment
        links = _links_in_short_comment(comment) if is_short else read_body(comment, 0, budget).links
        for link in links:
            line = first_line + lines_above + link.line
            yield Link(link.relation, quotable_value(link.target), quotable_value(link.subpath), line, context="")


@lru_cache(maxsize=256)  # a template's comments recur in its notes
def _links_in_short_comment(comment: str) -> list[Link]:
    """One short line is too little work to need a budget."""
    return read_body(comment, first_line=0).links


def _with_sentences(links: list[Link], in_prose: list[Link]) -> list[Link]:
    """Return each link as the prose has it, or with no sentence if the prose lacks it."""
    # A link's first four fields say what it is and on which line it stands.
    twins: dict[tuple[str, str, str, int], list[Link]] = defaultdict(list)
    for link in reversed(in_prose):
        twins[link[:4]].append(link)
    return [twins[link[:4]].pop() if twins[link[:4]] else Link(*link[:4], context="") for link in links]


def read_body(markdown: str, first_line: int = 1, budget: Budget | None = None) -> ParsedBody:
    """Parse Markdown. If the budget runs out, return the part before that place; the budget then has a `problem`."""
    budget = budget or Budget(len(markdown))
    if not budget.is_small_file:
        markdown = budget.limit_lines(markdown)
    markdown = markdown.replace("\0", "\ufffd")
    body = ParsedBody(links=[], blocks=[], anchors=[], fields=[])
    simple = simple_blocks(markdown, start=0, line=first_line)
    for line, kind, text in simple.blocks:
        _add_text(body, line, kind, [text], budget)
    rest = markdown[simple.end :]
    if rest.strip(" \t\n"):
        _add_any_blocks(body, rest, simple.last_line, budget)
    return body


def _add_any_blocks(body: ParsedBody, markdown: str, first_line: int, budget: Budget) -> None:
    parser = PARSER if _UNDERLINED.search(markdown) else _QUICK_PARSER
    state = _LeafTokenState(markdown, parser, {"budget": budget})
    with suppress(BudgetExceededError):
        parser.block.tokenize(state, 0, state.lineMax)
    for token in state.tokens:
        line = first_line + token.map[0] if token.map else 0
        if token.type == "inline":
            _add_text(body, line, "text", [token.content], budget)
        elif token.type == "heading":
            _add_text(body, line, "heading", [token.content], budget)
        elif token.type == "table_row":
            _add_text(body, line, "text", token.meta["cells"], budget)
        elif token.type == "html_block":
            body.anchors.extend(BLOCK_ID.findall(token.content))
            _add_code(body, line, _visible_text(token.content))
        else:
            _add_code(body, line + 1 if token.type == "fence" else line, token.content)


def _add_text(body: ParsedBody, line: int, kind: str, cells: list[str], budget: Budget) -> None:
    if kind == "heading":
        body.anchors.extend(cells)
    if not budget.is_small_file:
        cells = budget.limit_marks(cells, MARKUP)
    text, marked, links, block_ids, fields = read_paragraph(*cells)
    if text:
        body.blocks.append((line, kind, text, marked))
    for relation, destination, lines, context, field in links:
        body.links.append(make_link(relation, destination, line + lines, context, field))
    body.anchors.extend(block_ids)
    body.fields.extend(fields)


def _add_code(body: ParsedBody, line: int, text: str) -> None:
    if text := text.rstrip():
        body.blocks.append((line, "code", text, []))


def _visible_text(markup: str) -> str:
    text = _HTML_MARKUP.sub(lambda found: "\n" * found[0].count("\n") or " ", markup)
    return "\n".join(html.unescape(line).replace("\n", " ") for line in text.split("\n")) if "&" in text else text
