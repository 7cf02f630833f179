"""Render the Markdown within a paragraph, heading or table cell."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from markdown_it.common.utils import normalizeReference, unescapeAll
from markdown_it.token import Token

from graphify.notes.paths import IMAGES, TAG, extension, normalise, tag_id
from graphify.notes.rendering.element import Element, element
from graphify.notes.syntax import tokens_of
from graphify.notes.syntax.inline import BLOCK_ID, EMPHASIS

_MAX_DEPTH = 20  # of emphasis within emphasis; a deeper one is plain text
# These only set text. Their attributes are dropped, and all other HTML is shown as it is written.
_TEXT_TAG = re.compile(r"<(/?)(b|i|u|s|em|strong|del|ins|mark|kbd|sub|sup|small|code|span|font)[\s>]", re.IGNORECASE)
_LINE_BREAK = re.compile(r"<br[\s/>]", re.IGNORECASE)
_WEB_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)
_IMAGE_SIZE = re.compile(r"(?:^|\|)(\d+)(?:x\d+)?$")
# The parser leaves these as text, since they make no edge.
_BRACKETS = re.compile(
    r"\[\^(?P<footnote>[^\s\[\]]{1,200})\]"
    r"|(?P<inline_footnote>\^\[)"
    r"|\[(?P<text>[^\[\]]{1,200})\](?:\[(?P<label>[^\[\]]{0,200})\])?"
    r"|\]"
)


class Destinations(NamedTuple):
    """Where one note's links lead."""

    nodes: Mapping[str, str]  # a file or a tag, by the target as it is written; any other target looks missing
    addresses: Mapping[str, str] = {}  # of `[label]: address` lines, by normalised label


def render_inline(source: str, destinations: Destinations) -> list[Element | str]:
    """Return the text and elements of inline Markdown."""
    line = _Line(destinations)
    tokens = tokens_of(BLOCK_ID.sub("", source).strip())
    highlights = [at for at, token in enumerate(tokens) if token.type == "mark" and token.markup == "=="]
    paired = set(highlights[: len(highlights) // 2 * 2])
    text_before = ""
    for at, token in enumerate(tokens):
        if at in paired:
            line.toggle_highlight()
        elif token.type == "tag" and text_before[-1:].strip():  # after a `*` that turned out to be no emphasis
            line.add(token.content)
        else:
            line.add_token(token)
        text_before = token.content if token.type == "text" else ""
    return line.root["children"]


def tag_link(name: str) -> Element:
    """Return the link to a tag, whose name is given without its `#`."""
    return element("a.tag", f"#{name}", data_node=tag_id(name))


class _Line:
    """Collects elements. Each that is open has the name of what closes it."""

    def __init__(self, destinations: Destinations) -> None:
        self.root = element("span")
        self._destinations = destinations
        self._open = [("", self.root)]

    def add(self, child: Element | str) -> None:
        if child:
            self._open[-1][1]["children"].append(child)

    def toggle_highlight(self) -> None:
        if not self._close("=="):
            self._start("==", element("mark"))

    def add_token(self, token: Token) -> None:
        name, _, end = token.type.rpartition("_")
        if token.type == "text":
            self._add_text(token.content)
        elif end == "close":
            self._close(name)
        elif token.type == "link_open":
            self._start(name, self._link(token))
        elif end == "open":
            self._start(name, element(EMPHASIS[name]))
        elif token.type in ("link", "wikilink"):
            link = self._link(token)
            link["children"].append(_text_of_link(token))
            self.add(link)
        elif token.type == "html_inline":
            self._add_html(token.content)
        else:
            self.add(self._leaf(token))

    def _leaf(self, token: Token) -> Element | str:
        text = token.content
        match token.type:
            case "tag" if not self._is_open("link"):
                return tag_link(text[1:])
            case "address" if not self._is_open("link") and _WEB_ADDRESS.match(text):
                return _web_link(text, text)
            case "code_inline":
                return element("code", text)
            case "maths":
                return element("code.maths", text)
            case "hardbreak":
                return "\n"
            case "mark":
                return token.markup
        return text

    def _link(self, token: Token) -> Element:
        """Return a link without its text. An image is named, and the page may ask for one that is in the vault."""
        destination = token.meta["destination"]
        target, hash_sign, anchor = normalise(destination).partition("#")
        node = self._destinations.nodes.get(target)
        kind = ".embed" if token.meta["embed"] else ""
        if kind and (not destination or extension(target) in IMAGES):
            kind = ".image"
        if kind == ".image" and destination and node and extension(node) in IMAGES:
            return element("span.image", data_image=node, data_width=_width_of(token))
        if self._is_open("link") or (destination and kind == ".image"):
            return element(f"span{kind}")
        if not destination:
            address = unescapeAll(token.meta.get("address", ""))
            return _web_link(address, kind=kind) if _WEB_ADDRESS.match(address) else element(f"span{kind}")
        if not node:
            return element(f"span.missing{kind}", title="No such note")
        if node.startswith(TAG):
            return element("a", data_node=node)
        return element(f"a{kind}", data_note=node, data_anchor=hash_sign + anchor)

    def _add_html(self, html: str) -> None:
        if _LINE_BREAK.match(html):
            self.add("\n")
        elif not (found := _TEXT_TAG.match(html)):
            self.add(element("code.html", html))
        elif found[1]:
            self._close(f"<{found[2].lower()}")
        else:
            tag = found[2].lower()
            self._start(f"<{tag}", element("span" if tag == "font" else tag))

    def _add_text(self, text: str) -> None:
        at = 0
        for found in _BRACKETS.finditer(text):
            self.add(text[at : found.start()])
            at = found.end()
            label = normalizeReference(found["label"] or found["text"] or "")
            address = self._destinations.addresses.get(label, "")
            if found["footnote"] and (path := self._destinations.nodes.get("")):
                self.add(element("sup", element("a", found["footnote"], data_note=path, data_anchor=f"#{found[0]}")))
            elif found["inline_footnote"]:
                self._start("^[", element("small.footnote"))
            elif _WEB_ADDRESS.match(address):
                self.add(_web_link(address, found["text"]))
            elif found[0] != "]" or not self._close("^["):
                self.add(found[0])
        self.add(text[at:])

    def _is_open(self, name: str) -> bool:
        return any(name == other for other, _ in self._open)

    def _start(self, name: str, opened: Element) -> None:
        if len(self._open) <= _MAX_DEPTH:
            self.add(opened)
            self._open.append((name, opened))

    def _close(self, name: str) -> bool:
        """Close the innermost element of this name, with all that is open in it. Return whether there was one."""
        if not self._is_open(name):
            return False
        while self._open.pop()[0] != name:
            pass
        return True


def _web_link(address: str, *text: str, kind: str = "") -> Element:
    return element(f"a.web{kind}", *text, href=address, title=address, target="_blank", rel="noreferrer")


def _width_of(image: Token) -> str:
    """Return the width that the note gives an image, in pixels, or ""."""
    size = _IMAGE_SIZE.search(image.meta.get("label", image.content))
    return size[1] if size else ""


def _text_of_link(token: Token) -> str:
    if not token.meta["embed"]:
        return token.content or token.meta.get("address", "")
    if token.type == "link":
        return _IMAGE_SIZE.sub("", token.content) or token.meta["destination"] or "Image"
    target = token.content.partition("#")[0]
    return target if extension(target) in IMAGES else token.content.removeprefix("#").replace("#", " > ")
