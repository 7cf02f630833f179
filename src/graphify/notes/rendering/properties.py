"""Render a note's properties."""

import json
import re
from collections import defaultdict

from graphify.notes.parse import property_tag
from graphify.notes.properties import Frontmatter
from graphify.notes.rendering.element import Element, element, on_lines
from graphify.notes.rendering.inline import Destinations, render_inline, tag_link
from graphify.notes.syntax.link import LINK
from graphify.notes.syntax.wikilink import WIKILINK

_FEW = 6  # more properties than this are folded, so that the text is in sight
_MOST = 200  # properties, and values of each
_LONGEST = 5_000  # characters of a value
_ADDRESS = re.compile(r"https?://\S+")


def render_properties(front: Frontmatter, destinations: Destinations) -> list[Element | str]:
    """Return the list of the properties that have a value, or nothing."""
    lines = defaultdict(list)
    for name, _, line in front.texts:
        lines[name].append(line)
    filled = [(name, value) for name, value in front.properties.items() if value not in (None, "", [])]
    rows: list[Element] = []
    for name, value in filled[:_MOST]:
        values = value if isinstance(value, list) else [value]
        shown = [_value(name, one, destinations) for one in values[:_MOST] if one is not None]
        row = element("div", element("dt", name), element("dd", *shown, *_more(len(values))))
        rows.append(on_lines(row, min(lines[name]), max(lines[name])) if name in lines else row)
    if not rows:
        return []
    folded = element("details.properties", element("summary", "Properties"), element("dl", *rows), *_more(len(filled)))
    folded["attributes"] |= {"open": ""} if len(rows) <= _FEW else {}
    return [folded]


def _value(name: str, value: object, destinations: Destinations) -> Element:
    text = value.strip() if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    if len(text) > _LONGEST:
        return element("span", text[:_LONGEST] + "…")
    if name.lower() == "tags" and isinstance(value, str) and (tag := property_tag(text)):
        return tag_link(tag)
    # As in Obsidian, a value is a link only if it is nothing else.
    if isinstance(value, str) and any(link.fullmatch(text) for link in (WIKILINK, LINK, _ADDRESS)):
        return element("span", *render_inline(text, destinations))
    return element("span", text)


def _more(count: int) -> list[Element]:
    return [element("span.faint", f"and {count - _MOST:,} more")] if count > _MOST else []
