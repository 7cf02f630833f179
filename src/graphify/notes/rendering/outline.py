"""Cut a note into the blocks that hold its text, and a long note into parts that a page can show at once."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from markdown_it.token import Token

from graphify.notes.anchors import anchor_key
from graphify.notes.body import Budget, BudgetExceededError
from graphify.notes.note import Block
from graphify.notes.syntax import obsidian_markdown
from graphify.notes.syntax.engine import QuickStateBlock
from graphify.notes.syntax.inline import BLOCK_ID

PART_SIZE = 120_000  # characters
_LEAF_SIZE = 40  # what a block costs a page beyond its text, in characters
_LONGEST_LEAF = 20_000  # characters; a longer block goes on in another

_PARSER = obsidian_markdown(shortcut=False)
_CALLOUT = re.compile(r"\[!([\w-]+)(?:\|[^\]\n]*)?\](?!\()([-+]?) *(.*)\n?")
_TASK = re.compile(r"\[(.)\](?:\s|$)")


@dataclass(eq=False)
class Container:
    """A list, list item, quote, callout, footnote or table."""

    kind: str
    label: str = ""  # an item's number, a callout's type, a footnote's name or a table's ruler
    mark: str = ""  # what is in a task's box, or the `+` or `-` of a callout that folds
    next_number: int = 1  # of an ordered list


class Leaf(NamedTuple):
    """A block that holds text."""

    kind: str  # inline, h1 to h6, callout_title, table_head, table_row, code, maths_block, html_block, hr or plain
    line: int
    last_line: int
    text: str
    within: tuple[Container, ...] = ()  # the outermost first


class Outline(NamedTuple):
    """A note's blocks, part by part. There is at least one part."""

    parts: list[list[Leaf]]
    addresses: dict[str, str]  # of its link definitions
    is_cut: bool = False  # whether it has more markup than is read

    def part_with(self, line: int) -> int:
        """Return the index of the part in which a line starts."""
        return sum(part[-1].last_line < line for part in self.parts[:-1])

    def line_of(self, anchor: str) -> int | None:
        """Return the line that `#Heading`, `#Heading#Below it`, `#^block` or `#[^footnote]` names, if any."""
        leaves = [leaf for part in self.parts for leaf in part]
        at: int | None = 0
        for name in filter(None, anchor.split("#")):
            if (at := _find(leaves, name, start=at or 0)) is None:
                return None
        return leaves[at or 0].line if leaves else None


@lru_cache(maxsize=2)  # an open note is asked for again whenever any other changes
def outline_of(markdown: str, first_line: int) -> Outline:
    """Parse the blocks of a note's body. The result is cached: never change it."""
    budget = Budget(len(markdown))
    env: dict[str, Any] = {"budget": budget}
    state = QuickStateBlock(budget.limit_lines(markdown).replace("\0", "\ufffd"), _PARSER, env)
    with suppress(BudgetExceededError):
        _PARSER.block.tokenize(state, 0, state.lineMax)
    addresses = {label: link["href"] for label, link in env.get("references", {}).items()}
    return Outline(_in_parts(_leaves(state.tokens, first_line)), addresses, is_cut=bool(budget.problem))


def outline_of_text(blocks: Iterable[Block], *, has_lines: bool) -> Outline:
    """Arrange the text that was read from a file that is no note. Without lines, a block's place is a page or so."""
    leaves = []
    for place, kind, text, _ in blocks:
        last = place + text.count("\n") if has_lines else place
        leaves.append(Leaf("code" if kind == "code" else "plain", place, last, text))
    return Outline(_in_parts(leaves), addresses={})


def _leaves(tokens: list[Token], first_line: int) -> Iterator[Leaf]:
    within: tuple[Container, ...] = ()
    table = Container("table")
    heading = ""
    is_first = False  # in its container
    line = first_line
    for token in tokens:
        line, last = (first_line + token.map[0], first_line + token.map[1] - 1) if token.map else (line, line)
        if token.type.startswith(("heading", "paragraph")):
            heading = token.tag if token.type == "heading_open" else ""
            continue
        if token.nesting > 0:
            within = (*within, _container(token, within))
        elif token.nesting < 0:
            if is_first:  # an empty item is still shown
                yield Leaf("inline", line, line, "", within)
            within = within[:-1]
        elif token.type == "table_row":
            if is_head := token.meta["is_head"]:
                table = Container("table", label=token.meta["ruler"])
            yield Leaf("table_head" if is_head else "table_row", line, last, token.meta["row"], (*within, table))
        elif token.type == "inline":
            leaf = Leaf(heading or "inline", line, last, token.content, within)
            yield from _opening(leaf) if is_first and not heading else [leaf]
        elif token.type == "fence":
            yield Leaf("code", line + 1, max(last, line + 1), token.content.rstrip("\n"), within)
        else:
            yield Leaf(token.type.replace("code_block", "code"), line, last, token.content.rstrip("\n"), within)
        is_first = token.nesting > 0


def _container(token: Token, within: tuple[Container, ...]) -> Container:
    container = Container(token.type.removesuffix("_open"))
    if container.kind == "ordered_list":
        container.next_number = int(token.attrs.get("start", 1))
    elif container.kind == "footnote":
        container.label = token.info
    elif container.kind == "list_item" and within[-1].kind == "ordered_list":
        container.label = str(within[-1].next_number)
        within[-1].next_number += 1
    return container


def _opening(paragraph: Leaf) -> Iterator[Leaf]:
    """Yield a container's first paragraph, which may turn a quote into a callout or an item into a task."""
    holder = paragraph.within[-1]
    if holder.kind == "blockquote" and (callout := _CALLOUT.match(paragraph.text)):
        holder.kind, holder.label, holder.mark = "callout", callout[1].lower(), callout[2]
        title = callout[3] or callout[1].capitalize()
        yield paragraph._replace(kind="callout_title", last_line=paragraph.line, text=title)
        if rest := paragraph.text[callout.end() :]:
            yield paragraph._replace(line=paragraph.line + 1, text=rest)
    elif holder.kind == "list_item" and (task := _TASK.match(paragraph.text)):
        holder.mark = task[1]
        yield paragraph._replace(text=paragraph.text[task.end() :])
    else:
        yield paragraph


def _in_parts(leaves: Iterable[Leaf]) -> list[list[Leaf]]:
    parts: list[list[Leaf]] = [[]]
    size = 0
    for leaf in leaves:
        for piece in _pieces(leaf):
            if size >= PART_SIZE:
                parts.append([])
                size = 0
            parts[-1].append(piece)
            size += len(piece.text) + _LEAF_SIZE
    return parts


def _pieces(leaf: Leaf) -> Iterator[Leaf]:
    """Yield a leaf, or pieces of a very long one. They end at a line's end, or else at a space."""
    text, line, start = leaf.text, leaf.line, 0
    while len(text) - start > _LONGEST_LEAF:
        earliest, latest = start + _LONGEST_LEAF // 2, start + _LONGEST_LEAF
        end = text.rfind("\n", earliest, latest) + 1 or text.rfind(" ", earliest, latest) + 1 or latest
        piece = text[start:end].removesuffix("\n")
        yield leaf._replace(line=line, last_line=min(line + piece.count("\n"), leaf.last_line), text=piece)
        line = min(line + text.count("\n", start, end), leaf.last_line)
        start = end
    yield leaf._replace(line=line, text=text[start:]) if start else leaf


def _find(leaves: list[Leaf], name: str, start: int) -> int | None:
    """Return the index of the first leaf, from `start` on, that one step of an anchor names."""
    key = anchor_key(name)
    as_slug = None
    for at, leaf in enumerate(leaves[start:], start):
        if name.startswith("[^"):
            if any(one.kind == "footnote" and f"[^{one.label}]".lower() == name.lower() for one in leaf.within):
                return at
        elif name.startswith("^"):
            if leaf.kind != "code" and key in map(anchor_key, BLOCK_ID.findall(leaf.text.rstrip(" |"))):
                return max(at - 1, 0) if BLOCK_ID.fullmatch(leaf.text) else at  # alone, it names the block above
        elif re.fullmatch(r"h\d", leaf.kind):
            heading = anchor_key(BLOCK_ID.sub("", leaf.text))
            if heading == key:
                return at
            if as_slug is None and heading.replace(" ", "-") == key:  # as GitHub spells it
                as_slug = at
    return as_slug
