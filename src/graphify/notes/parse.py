"""Parse the text of a Markdown note into a `Note`."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from graphify.notes.body import Budget, ParsedBody, SortedBody, read_sorted_body, sort_body
from graphify.notes.drawings import is_drawing
from graphify.notes.fields import MAX_FIELDS, field_values
from graphify.notes.machinery import is_bookkeeping, without_machinery
from graphify.notes.note import Block, Link, Note, make_link
from graphify.notes.paths import title_of
from graphify.notes.privacy import has_private_field
from graphify.notes.properties import Frontmatter, PropertyText, misplaced_frontmatter, read_frontmatter, texts_in
from graphify.notes.quotable import quotable_properties, quotable_value, split_frontmatter
from graphify.notes.sentences import quote
from graphify.notes.syntax.inline import is_number
from graphify.notes.syntax.link import LINK, internal_destination
from graphify.notes.syntax.wikilink import MAX_LINK, WIKILINK, split_wikilink
from graphify.support.frontmatter import is_private, salvaged_properties

_PROPERTY_TAG = re.compile(rf"#?([^\s,#\[\]]{{1,{MAX_LINK}}})")


def parse_note(text: str) -> Note:
    """Parse what may be quoted of a note, and its links. `text` has no byte-order mark and only `\\n` line ends."""
    return parse_notes([text])[0]


def parse_notes(texts: Sequence[str]) -> list[Note]:
    """Parse several notes. A step at a time for all of them is quicker, as its code stays in the processor's caches."""
    as_written = list(map(read_frontmatter, texts))
    fronts = list(map(_quotable_frontmatter, texts, as_written))
    sorted_bodies = list(map(_sort_body, texts, fronts))
    budgets = [Budget(len(front.body)) for front in fronts]
    bodies = list(map(read_sorted_body, sorted_bodies, [front.body_line for front in fronts], budgets))
    return list(map(_note, texts, fronts, bodies, budgets))


def _sort_body(text: str, front: Frontmatter) -> SortedBody:
    frontmatter = text[: len(text) - len(front.body)]
    return sort_body(front.body, is_drawing=is_drawing(frontmatter))


def _note(text: str, front: Frontmatter, body: ParsedBody, budget: Budget) -> Note:
    links, blocks = _property_links_and_blocks(front)
    properties = front.properties
    if front.body_line == 1 and (misplaced := misplaced_frontmatter(text)):
        properties = salvaged_properties(misplaced)
    if has_private_field(text):
        properties = properties | {"private": True}
    return Note(
        properties=properties,
        aliases=_filled_in(properties, "aliases"),
        links=links + body.links,
        blocks=blocks + body.blocks,
        anchors=body.anchors,
        problem="; ".join(filter(None, (front.problem, budget.problem))),
        opening=body.opening,
        fields=quotable_properties(field_values(body.fields[:MAX_FIELDS])),
    )


def _quotable_frontmatter(text: str, front: Frontmatter) -> Frontmatter:
    """The properties and their texts, without what is hidden in them."""
    source, body = split_frontmatter(text)
    if not text.startswith(source):  # a private span was taken out, and `private: true` may have stood in it
        rest = read_frontmatter(source)
        private = {"private": True} if is_private(front.properties) else {}
        front = front._replace(properties=rest.properties | private, texts=rest.texts, body=body)
    properties = quotable_properties(front.properties)
    if properties == front.properties:
        return front
    shown = set(texts_in(properties))
    texts = [PropertyText(quotable_value(name), quotable_value(value), line) for name, value, line in front.texts]
    return front._replace(properties=properties, texts=[piece for piece in texts if piece.text in shown])


def names_of(path: str, note: Note) -> list[str]:
    """Return a note's names: the file name, the `title` property and the aliases."""
    return list(dict.fromkeys([title_of(path), *_filled_in(note.properties, "title"), *note.aliases]))


def list_property(properties: dict[str, Any], name: str) -> dict[str, None]:
    """Return the distinct texts of a list property, in order. One plain text is a list of one."""
    for key, value in properties.items():
        if key.lower() == name:
            items = value if isinstance(value, list) else [value]
            return {item.strip(): None for item in items if isinstance(item, str) and item.strip()}
    return {}


def _filled_in(properties: dict[str, Any], name: str) -> list[str]:
    """The texts of a list property, but for those that Templater has yet to fill in."""
    return [text for text in list_property(properties, name) if "<%" not in text or "%>" not in text]


def first_text(properties: dict[str, Any], name: str) -> str | None:
    """Return the value of a property such as `type` or `project`, whether it is a text, a list or a link."""
    text = next(iter(_filled_in(properties, name)), None)
    if text and (found := WIKILINK.fullmatch(text)):
        return title_of(split_wikilink(found[2])[0])
    return text


def property_tag(item: str) -> str | None:
    """Return the tag that an item of `tags` gives. Obsidian ignores `a, b`, `a b` and numbers."""
    found = _PROPERTY_TAG.fullmatch(item.strip())
    return found[1] if found and not is_number(found[1]) else None


def _property_links_and_blocks(front: Frontmatter) -> tuple[list[Link], list[Block]]:
    tags = list_property(front.properties, "tags")
    links: list[Link] = []
    blocks: list[Block] = []
    for piece in front.texts:
        name = piece.property.lower()
        if name == "tags" and piece.text.strip() in tags and (tag := property_tag(piece.text)):
            links.append(make_link("tagged", tag, piece.line, f"{piece.property}: {tag}"))
        elif link := _property_link(piece):
            links.append(link._replace(context="") if "<%" in piece.text else link)
            if words := _prose_of(name, link.target):
                blocks.append((piece.line, "property", words, []))
        elif name not in ("tags", "aliases") and (words := _prose_of(name, piece.text)):
            blocks.append((piece.line, "property", words, []))
    return links, blocks


@lru_cache(maxsize=2048)  # most values recur in many notes
def _prose_of(name: str, value: str) -> str:
    """What is searched and quoted of a property's value."""
    return "" if is_bookkeeping(name, value) else " ".join(without_machinery(value).text.split())


def _property_link(piece: PropertyText) -> Link | None:
    """Return the link if the value is one link and nothing else."""
    text = piece.text.strip()
    if (found := WIKILINK.match(text)) and found.end() == len(text) and not found[1]:
        destination, shown = split_wikilink(found[2])
    elif (found := LINK.fullmatch(text)) and not found[1]:
        destination, shown = internal_destination(found), found[2]
    else:
        return None
    context = quote(f"{piece.property}: {shown}", [0], 0)
    return make_link("property", destination, piece.line, context, piece.property) if destination else None
