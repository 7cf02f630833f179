"""Respell `aliases`, `tags` and `cssclasses` so that Obsidian reads them. No line is added or removed."""

import re

from graphify.analysis.lint.placeholders import has_placeholder
from graphify.memory.editing import with_properties
from graphify.notes.parse import property_tag
from graphify.notes.properties import read_frontmatter
from graphify.notes.quotable import quotable_body
from graphify.support.frontmatter import split_note

PLURALS = {"alias": "aliases", "tag": "tags", "cssclass": "cssclasses"}

# Nothing but tags after the colon or the dash, where YAML sees a comment.
_COMMENTED_TAGS = re.compile(r"(?m)(?:(?<=:)|(?<=-))( +)(#[\w/-]+(?:,? +#[\w/-]+)*)(?=[ \t]*$)")


def as_list(value: object) -> list[object]:
    """Return the items of a property's value, without the empty ones. A single value is a list of one."""
    return [item for item in (value if isinstance(value, list) else [value]) if item not in (None, "")]


def with_property_mended(text: str, name: str) -> str:
    """Give a property its plural name and make its value a list. If any of that is in doubt, change nothing."""
    plural = PLURALS.get(name.lower(), name)
    before = read_frontmatter(text).properties
    lines = rf"""(?m)^["']?({re.escape(name)})["']? *:.*(?:\n(?: +\S| *- ).*)*"""
    found = re.search(lines, split_note(text)[0])
    has_rival = any(other != name and other.lower() == plural.lower() for other in before)
    if not found or has_rival or has_placeholder(found[0]) or quotable_body(found[0]) != found[0]:
        return text
    written = text[found.start() : found.start(1)] + plural + text[found.end(1) : found.end()]
    if plural.lower() == "tags":
        written = _COMMENTED_TAGS.sub(_uncommented, written)
    mended = text[: found.start()] + written + text[found.end() :]
    front = read_frontmatter(mended)
    value = front.properties.get(plural)
    if front.problem or plural not in front.properties or (items := _certain_items(plural.lower(), value)) is None:
        return text
    try:
        mended = with_properties(mended, {plural: items}) if isinstance(value, str) and items else mended
    except ValueError:
        return text
    others = {other: value for other, value in read_frontmatter(mended).properties.items() if other != plural}
    keeps_the_rest = others == {other: value for other, value in before.items() if other != name}
    return mended if keeps_the_rest and mended.count("\n") == text.count("\n") else text


def _uncommented(found: re.Match[str]) -> str:
    tags = re.findall(r"[\w/-]+", found[2])
    if found.string[found.start() - 1] == ":":
        return f"{found[1]}[{', '.join(tags)}]"
    return found[1] + tags[0] if len(tags) == 1 else found[0]


def _certain_items(plural: str, value: object) -> list[str] | None:
    """The items that a value stands for, or None if it can be read in two ways or Obsidian would drop one."""
    items = [item for item in as_list(value) if isinstance(item, str)]
    if len(items) != len(as_list(value)):
        return None
    if isinstance(value, str) and "," in value:
        if plural == "aliases":  # `Doe, Jane` may be one name
            return None
        items = [item.strip() for item in value.split(",") if item.strip()]
    if plural == "tags":
        tags = [tag for item in items if (tag := property_tag(item))]
        return tags if len(tags) == len(items) else None
    return items if plural == "aliases" or not any(" " in item for item in items) else None
