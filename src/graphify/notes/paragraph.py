"""Turn one paragraph, heading or table row into plain text, and gather its links, tags and inline fields."""

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from graphify.notes.fields import MAX_FIELDS, Field, find_fields
from graphify.notes.sentences import quote, sentence_starts
from graphify.notes.syntax import tokens_of
from graphify.notes.syntax.inline import BLOCK_ID, MARKUP

_CALLOUT = re.compile(r"\[![\w-]+\](?!\()[-+]? *")
_BARE_TAG = re.compile(r"<([A-Za-z][\w-]*+)[^=/>\n]*+>")
_CLOSING_TAG = re.compile(r"</([\w-]++)")
# HTML that needs no closing tag, or that people often leave open.
_LEFT_OPEN = frozenset(
    {"b", "br", "center", "div", "em", "hr", "i", "li", "ol", "p", "small", "span", "u", "ul", "wbr"}
)
_NOT_PROSE = frozenset({"wikilink", "link", "tag", "code_inline", "maths", "address"})

_Found = tuple[int, str, str, str]  # a link's offset in the plain text, relation, destination and field


class Paragraph(NamedTuple):
    """What one paragraph, heading or table row holds."""

    text: str
    marked: list[int]
    links: list[tuple[str, str, int, str, str]]  # relation, destination, lines from the start, sentence, field
    block_ids: list[str]
    fields: list[Field]


@lru_cache(maxsize=2048)  # vaults made from templates repeat most of their lines
def read_paragraph(*cells: str) -> Paragraph:
    """Parse inline Markdown, or the cells of a row. The result is cached: never change it."""
    text = ""
    marked: list[int] = []
    found: list[_Found] = []
    fields: list[Field] = []
    block_ids: list[str] = []
    for source in cells:
        if "^" in source:
            block_ids += BLOCK_ID.findall(source)
            source = BLOCK_ID.sub("", source)
        if text:
            text += " | "
        is_plain = not MARKUP.search(source) and "::" not in source
        text += source if is_plain else _flatten(source, len(text), marked, found, fields)
    links = []
    starts = sentence_starts(text) if found else []
    lines = counted = 0
    for at, relation, destination, field in found:
        lines += text.count("\n", counted, at)
        counted = at
        links.append((relation, destination, lines, quote(text, starts, at) or destination, field))
    return Paragraph(text.rstrip(), marked, links, block_ids, fields)


def _flatten(source: str, offset: int, marked: list[int], found: list[_Found], fields: list[Field]) -> str:
    """Return the plain text, which starts at `offset`. Add its marked spans, links and fields to the lists."""
    if callout := _CALLOUT.match(source):
        source = source[callout.end() :]
    tokens = tokens_of(source)
    own_fields = list(islice(find_fields(source, tokens), MAX_FIELDS)) if "::" in source else []
    fields += own_fields
    pieces: list[str] = []
    depth = 0
    before = ""
    for token in tokens:
        kind, text = token.type, token.content
        if kind == "text":
            pieces.append(text)
            offset += len(text)
            before = text
            continue
        if kind == "tag":
            # A `*`, `_` or `~` that turned out to be no emphasis is plain text, and no tag follows that.
            if not before or before[-1].isspace():
                found.append((offset, "tagged", text[1:], ""))
        elif token.meta.get("destination"):
            field = _field_at(token.map[0], own_fields) if own_fields and token.map else ""
            found.append((offset, "embeds" if token.meta["embed"] else "links_to", token.meta["destination"], field))
        elif kind == "html_inline" and _is_placeholder(text, source):
            kind = "code_inline"
        elif kind == "html_inline":
            text = "\n" * text.count("\n") or (" " if text[:3].lower() == "<br" else "")
        elif kind == "hardbreak":
            text = "\n"
        elif kind == "text_special":
            text = text.replace("\n", " ")
        if kind in ("link_open", "link_close"):
            depth += token.nesting
            if depth == (1 if kind == "link_open" else 0):  # only the outermost link is marked
                marked.append(offset)
        elif kind in _NOT_PROSE and not depth:
            marked += offset, offset + len(text)
        before = ""
        pieces.append(text)
        offset += len(text)
    return "".join(pieces)


def _is_placeholder(tag: str, source: str) -> bool:
    """Whether what parses as HTML is the writer's word, as in `git switch <branch>` or `List<String>`."""
    found = _BARE_TAG.fullmatch(tag)
    return found is not None and found[1].lower() not in _LEFT_OPEN and found[1].lower() not in _closed_in(source)


@lru_cache(maxsize=1)  # asked for each tag of a paragraph
def _closed_in(source: str) -> set[str]:
    return {name.lower() for name in _CLOSING_TAG.findall(source)}


def _field_at(position: int, fields: list[Field]) -> str:
    """The name of the field whose value holds this place in the source, or "" if none does."""
    number = bisect_right(fields, position, key=lambda field: field.start)
    return fields[number - 1].name if number and position < fields[number - 1].end else ""
