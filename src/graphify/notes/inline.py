"""Turn one paragraph, heading or table row into the plain text a reader sees, and find its links and tags."""

import re
from functools import lru_cache
from typing import NamedTuple

from graphify.notes.sentences import quote, sentence_starts
from graphify.notes.syntax import obsidian_markdown
from graphify.notes.syntax.text import MARKUP
from graphify.notes.syntax.tokens import inline_tokens

BLOCK_ID = re.compile(r"(\^(?<![^\s\]]\^)[A-Za-z0-9-]++)[ \t]*+$", re.MULTILINE)

_PARSER = obsidian_markdown()
_CALLOUT = re.compile(r"\[![\w-]+\](?!\()[-+]? *")
_NOT_PROSE = frozenset({"wikilink", "tag", "code_inline", "maths", "address"})


class Inline(NamedTuple):
    text: str
    marked: list[int]
    links: list[tuple[str, str, int, str]]  # relation, destination, lines from the start, sentence
    block_ids: list[str]


@lru_cache(maxsize=2048)  # vaults made from templates repeat most of their lines
def read_inline(*cells: str) -> Inline:
    text = ""
    marked: list[int] = []
    found: list[tuple[int, str, str]] = []
    block_ids: list[str] = []
    for source in cells:
        if "^" in source:
            block_ids += BLOCK_ID.findall(source)
            source = BLOCK_ID.sub("", source)
        if text:
            text += " | "
        text += _flatten(source, len(text), marked, found) if MARKUP.search(source) else source
    links = []
    starts = sentence_starts(text) if found else []
    lines = counted = 0
    for at, relation, destination in found:
        lines, counted = lines + text.count("\n", counted, at), at
        links.append((relation, destination, lines, quote(text, starts, at) or destination))
    return Inline(text.rstrip(), marked, links, block_ids)


def _flatten(source: str, offset: int, marked: list[int], found: list[tuple[int, str, str]]) -> str:
    """The plain text, which starts at `offset`. What is marked up or linked in it is added to the two lists."""
    if callout := _CALLOUT.match(source):
        source = source[callout.end() :]
    pieces: list[str] = []
    depth, before = 0, ""
    for token in inline_tokens(source, _PARSER):
        kind, text = token.type, token.content
        if kind == "tag":
            # A `*`, `_` or `~` that turned out to be no emphasis is plain text, and no tag follows that.
            if not before or before[-1].isspace():
                found.append((offset, "tagged", text[1:]))
        elif token.meta.get("destination"):
            found.append((offset, "embeds" if token.meta["embed"] else "links_to", token.meta["destination"]))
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
        before = text if kind == "text" else ""
        pieces.append(text)
        offset += len(text)
    return "".join(pieces)
