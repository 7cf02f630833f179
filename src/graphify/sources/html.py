"""Read the visible text of a saved web page. Nothing that it refers to is fetched."""

import re
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from lxml import etree
from w3lib.encoding import html_to_unicode

from graphify.notes.note import Block
from graphify.notes.quotable import without_private_spans
from graphify.sources.metadata import OPENING_BLOCKS, identifiers_in, own_identifiers, reading_with_title
from graphify.sources.reading import Reading, check_count
from graphify.support.file_access import read_bytes

MAX_TAGS = 600_000
MAX_DEPTH = 2000
_CHUNK = 16_384  # bytes between two looks at the depth
_UNSEEN = re.compile("title|script|style|noscript|template|nav|svg|iframe|object|select|button|dialog|annotation")
_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "menubar"}
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_BLOCKS = re.compile(
    "h[1-6]|p|pre|div|li|[uod]l|d[td]|tr|table|caption|blockquote|section|article|main|aside|header|footer|address"
    "|figure|figcaption|details|summary|form|fieldset|center|hr|body"
)
_KINDS = {"pre": "code"} | {f"h{level}": "heading" for level in range(1, 7)}
_OWN = {"citation_doi": "", "dc.identifier": "", "prism.doi": "", "citation_arxiv_id": "arXiv:"}
_SITE = re.compile(r" [|·»] .*")
_MENU_LINKS = 5  # at least this many in a row, with no other text
_MENU_WORDS = 4  # to a link, on average; a list of titles has more
_WORD_CHARACTER = re.compile(r"\w")


class _Piece(NamedTuple):
    block: Block
    identifiers: list[str]  # in the addresses of its links
    bare_links: int  # how many links it has, if it is nothing else


def read(file: Path, blocking: bool) -> Reading:
    """Return the page's text without its menus, with its title and the ids that it has and links to."""
    content = read_bytes(file)
    check_count(content.count(b"<"), MAX_TAGS, "tags")
    encoding, text = html_to_unicode(None, content)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    markup = without_private_spans(text).encode()
    end = _end_of_shallow_part(markup)
    if (root := etree.fromstring(markup[:end], parser)) is None:
        return Reading([])
    pieces = _without_menus(_TextWalker(root).pieces)
    blocks = [piece.block for piece in pieces]
    linked = [(name, number) for number, piece in enumerate(pieces) for name in piece.identifiers]
    meta = {(tag.get("name") or tag.get("property", "")).lower(): tag.get("content", "") for tag in root.iter("meta")}
    metadata = [prefix + meta[name] for name, prefix in _OWN.items() if name in meta]
    own = own_identifiers(metadata, [block[2] for block in blocks[:OPENING_BLOCKS]])
    title = root.findtext("head/title", "")
    heading = next((words for _, kind, words, _ in blocks if kind == "heading"), "")
    # The title often has the site's name too, and the heading does not.
    shared = heading if heading in title and len(heading) * 2 >= len(title) else ""
    reading = reading_with_title(blocks, meta.get("citation_title", ""), shared, _SITE.sub("", title), heading)
    problem = ""
    if end < len(markup) or parser.error_log.filter_from_fatals():
        problem = "is nested too deeply, so only its start is read"
    elif text.count("\ufffd") > content.count("\ufffd".encode()):
        problem = f"is not all {encoding.upper()}, so some letters are lost; save it as UTF-8"
    return reading._replace(facts={"own": own, "linked": linked}, problem=problem)


def _end_of_shallow_part(markup: bytes) -> int:
    """Return about where the nesting passes `MAX_DEPTH`, or else the length of the page.

    The libxml2 that lxml has on Windows sets no limit of its own, and its time grows with the square of the depth.
    """
    if markup.count(b"<") <= MAX_DEPTH:
        return len(markup)
    parser = etree.HTMLPullParser(events=("start",), tag="html", encoding="utf-8", huge_tree=True)
    roots: list[etree._Element] = []
    for start in range(0, len(markup), _CHUNK):
        parser.feed(markup[start : start + _CHUNK])
        roots += [element for _, element in parser.read_events()]
        open_elements = roots[-1:]
        while open_elements and (last := next(reversed(open_elements[-1]), None)) is not None:
            open_elements.append(last)
        if len(open_elements) > MAX_DEPTH:
            return markup.rfind(b"<", 0, start + _CHUNK)
    return len(markup)


def _without_menus(pieces: list[_Piece]) -> list[_Piece]:
    """Drop runs of bare links. Many menus are not marked as such, and would mention every page of their site."""
    kept = []
    for is_bare, group in groupby(pieces, lambda piece: piece.bare_links > 0):
        run = list(group)
        links = sum(piece.bare_links for piece in run)
        words = sum(len(piece.block[2].split()) for piece in run)
        if not (is_bare and links >= _MENU_LINKS and words <= links * _MENU_WORDS):
            kept += run
    return kept


class _TextWalker:
    def __init__(self, root: etree._Element) -> None:
        self.pieces: list[_Piece] = []
        self._kinds = ["text"]
        self._line = 1
        self._open_links = 0
        self._first_line = 0  # the block's line, once it has text
        self._start_block()
        walk = etree.iterwalk(root, events=("start", "end"))
        unseen = None
        for event, element in walk:
            if event == "end":
                if element is not unseen:
                    self._close(element)
                self._add(element.tail)
            elif _is_unseen(element):
                walk.skip_subtree()
                unseen = element
            else:
                self._open(element)
        self._end_block()

    def _open(self, element: etree._Element) -> None:
        self._line = max(self._line, element.sourceline or 0)
        if _is_block(element):
            self._end_block()
            self._kinds.append(_KINDS.get(str(element.tag), self._kinds[-1]))
        elif element.tag in ("td", "th") and self._first_line:
            self._parts.append(" | ")
        elif _is_link(element):
            self._open_links += 1
            self._links += 1
            self._identifiers += [name for name, *_ in identifiers_in(element.get("href", ""))]
        elif element.tag == "br" or _BLOCKS.fullmatch(str(element.tag)):
            self._parts.append(" ")
        self._add(element.text)

    def _close(self, element: etree._Element) -> None:
        if _is_block(element):
            self._end_block()
            self._kinds.pop()
        elif _is_link(element):
            self._open_links -= 1

    def _add(self, text: str | None) -> None:
        if text:
            if not self._first_line and not text.isspace():
                self._first_line = self._line + text.count("\n", 0, len(text) - len(text.lstrip()))
            if not self._open_links and _WORD_CHARACTER.search(text):
                self._has_prose = True
            self._parts.append(text.replace("\xad", ""))
            self._line += text.count("\n")

    def _start_block(self) -> None:
        self._parts: list[str] = []
        self._identifiers: list[str] = []
        self._first_line = 0
        self._links = self._open_links
        self._has_prose = False

    def _end_block(self) -> None:
        text = "".join(self._parts)
        kind = self._kinds[-1]
        text = text.strip() if kind == "code" else " ".join(text.split()).removesuffix("¶").rstrip()
        if text:
            is_bare = kind == "text" and not self._has_prose and not self._identifiers
            block: Block = (self._first_line, kind, text, [])
            self.pieces.append(_Piece(block, self._identifiers, self._links if is_bare else 0))
        self._start_block()


def _is_link(element: etree._Element) -> bool:
    return element.tag == "a" and "href" in element.attrib


def _is_block(element: etree._Element) -> bool:
    """Tell whether an element starts a block. A cell's only paragraph stays in its row."""
    parent = element.getparent()
    is_in_cell = element.tag == "p" and parent is not None and parent.tag in ("td", "th")
    fills_cell = is_in_cell and element.getprevious() is None and element.getnext() is None
    return bool(_BLOCKS.fullmatch(str(element.tag))) and not fills_cell


def _is_unseen(element: etree._Element) -> bool:
    if element.tag in ("html", "body"):  # some pages hide themselves until a script has run
        return False
    if element.tag == "footer":  # the site's, unless it is an article's own
        return next(element.iterancestors("article", "main", "section", "blockquote"), None) is None
    is_hidden = "hidden" in element.attrib or _HIDDEN.search(element.get("style", ""))
    return bool(is_hidden or _UNSEEN.fullmatch(str(element.tag)) or element.get("role") in _ROLES)
