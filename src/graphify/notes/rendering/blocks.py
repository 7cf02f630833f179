"""Render the blocks of one part of a note."""

import re
from collections.abc import Iterable
from itertools import chain, repeat

from graphify.notes.rendering.element import Element, element, on_lines
from graphify.notes.rendering.inline import Destinations, render_inline
from graphify.notes.rendering.outline import Container, Leaf
from graphify.notes.syntax.blocks import PIPE
from graphify.notes.syntax.inline import BLOCK_ID

_AS_WRITTEN = {"code": "pre", "maths_block": "pre.maths", "html_block": "pre.html", "plain": "p"}
_PLAIN_CONTAINERS = {"bullet_list": "ul", "ordered_list": "ol", "blockquote": "blockquote", "table": "table"}


def render_blocks(leaves: Iterable[Leaf], destinations: Destinations) -> list[Element | str]:
    """Return the elements of some leaves, in their containers. Each leaf's has `data-line` and `data-end`."""
    root = element("div")
    made: dict[Container, Element] = {}
    for leaf in leaves:
        if leaf.kind == "inline" and BLOCK_ID.fullmatch(leaf.text):
            continue
        holder = root
        for container in leaf.within:
            if container not in made:
                made[container] = _container(container)
                holder["children"].append(made[container])
            holder = made[container]
        holder["children"].append(on_lines(_leaf(leaf, destinations), leaf.line, leaf.last_line))
    return root["children"]


def _container(container: Container) -> Element:
    label, mark = container.label, container.mark
    if container.kind == "list_item":
        item = element("li.todo", _box(mark), data_mark=mark) if mark else element("li")
        item["attributes"] |= {"value": label} if label else {}
        return item
    if container.kind == "callout":
        callout = element("details.callout" if mark else "div.callout", data_callout=label)
        callout["attributes"] |= {"open": ""} if mark == "+" else {}
        return callout
    if container.kind == "footnote":
        return element("div.footnote", data_label=label)
    return element(_PLAIN_CONTAINERS[container.kind])


def _box(mark: str) -> Element:
    checked = {" ": "false", "x": "true", "X": "true"}.get(mark, "mixed")
    return element("span.box", role="checkbox", aria_checked=checked, aria_disabled="true", data_mark=mark)


def _leaf(leaf: Leaf, destinations: Destinations) -> Element:
    if leaf.kind in _AS_WRITTEN:
        return element(_AS_WRITTEN[leaf.kind], leaf.text)
    if leaf.kind == "hr":
        return element("hr")
    if leaf.kind in ("table_head", "table_row"):
        return _row(leaf, destinations)
    content = render_inline(leaf.text, destinations)
    if leaf.kind == "callout_title":
        return element("summary.callout-title" if leaf.within[-1].mark else "p.callout-title", *content)
    if heading := re.fullmatch(r"h(\d)", leaf.kind):
        level = int(heading[1])
        return element(f"h{min(level + 2, 6)}.level-{level}", *content)  # below the vault's name and the note's title
    return element("p", *content)


def _row(row: Leaf, destinations: Destinations) -> Element:
    tag = "th" if row.kind == "table_head" else "td"
    alignments = chain(map(_alignment, _cells(row.within[-1].label)), repeat(""))
    cells = [
        element(tag + alignment, *render_inline(cell.replace("\\|", "|"), destinations))
        for cell, alignment in zip(_cells(row.text), alignments, strict=False)
    ]
    return element("tr", *cells)


def _cells(row: str) -> list[str]:
    cells = [cell.strip() for cell in PIPE.split(row.strip().removeprefix("|"))]
    return cells if cells[-1] else cells[:-1]


def _alignment(ruler: str) -> str:
    if not ruler.endswith(":"):
        return ""
    return ".centre" if ruler.startswith(":") else ".right"
