"""Change properties by changing only their own characters, so that comments, order and quoting all stay."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import Any, NamedTuple

import yaml

from graphify.notes.frontmatter import find_frontmatter
from graphify.notes.properties import REFUSED_BY_LIBYAML, read_frontmatter

_PLAIN = re.compile(r"(?!(?i:true|false|null|yes|no|on|off|[yn])$)[^\W\d_](?:[\w./ -]*\w)?|\d{4}-\d\d-\d\d")
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


class _Place(NamedTuple):
    """Where a property stands, as offsets in the frontmatter."""

    line_start: int
    key_end: int
    value_end: int
    item_indent: str | None  # what stands before each item of a list with an item to a line
    last_item_end: int | None  # in a list in brackets


def properties_of(text: str) -> dict[str, Any]:
    """Return a note's properties by lower-case name. Of two that differ only in case the first counts, as in edits."""
    properties: dict[str, Any] = {}
    for name, value in _as_written(text).items():
        properties.setdefault(name.lower(), value)
    return properties


def _as_written(text: str) -> dict[str, Any]:
    front = read_frontmatter(text)
    if front.problem:
        raise ValueError(front.problem.replace(", so its properties are ignored", ""))
    return front.properties


def with_properties(text: str, changes: Mapping[str, object]) -> str:
    """Set properties, or remove those given as None. Names match in any case, and new ones go last."""
    for name, value in changes.items():
        text = _with_property(text, name, value)
    return text


def items_of(text: str, name: str) -> list[Any]:
    """Return a list property as it is written. A single value is a list of one."""
    value = properties_of(text).get(name)
    if value in (None, ""):
        return []
    return value if isinstance(value, list) else [value]


def with_items(text: str, name: str, items: Iterable[str]) -> str:
    """Add to a list property the items that it lacks."""
    old = items_of(text, name)
    new = [item for item in dict.fromkeys(items) if item not in old]
    return with_properties(text, {name: old + new}) if new else text


def yaml_text(value: object) -> str:
    """Write a value as one line of YAML, quoted only if it must be."""
    if isinstance(value, list):
        return "[" + ", ".join(map(yaml_text, value)) + "]"
    if isinstance(value, str) and _PLAIN.fullmatch(value):
        return value
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def _with_property(text: str, name: str, value: object) -> str:
    before = _as_written(text)
    name = next((key for key in before if key.lower() == name.lower()), name)
    old = before.get(name)
    is_same = old == value and isinstance(old, bool) == isinstance(value, bool)  # in Python, 1 == True
    if is_same and (value is not None or name not in before):
        return text
    if not (found := find_frontmatter(text)):
        return f"---\n{yaml_text(name)}: {yaml_text(value)}\n---\n{text}"
    source = found["yaml"]
    if (place := dict(_places(source)).get(name)) is None:
        indent = re.search(r"(?m)^ *(?=[^\s#])", source)
        source += f"{indent[0] if indent else ''}{yaml_text(name)}: {yaml_text(value)}\n"
    else:
        source = _replaced(source, place, old, value)
    edited = text[: found.start("yaml")] + source + text[found.end("yaml") :]
    wanted = {key: item for key, item in {**before, name: value}.items() if key != name or value is not None}
    if read_frontmatter(edited).properties != wanted:  # as with anchors, or a map all on one line
        raise ValueError(f"`{name}` cannot be set without disturbing its other properties")
    return edited


def _replaced(source: str, place: _Place, old: object, value: object) -> str:
    line_end = source.index("\n", place.value_end) + 1
    if value is None:
        return source[: place.line_start] + source[line_end:]
    if isinstance(value, list) and isinstance(old, list) and value[: len(old)] == old:
        added = list(map(yaml_text, value[len(old) :]))
        if place.item_indent is not None:
            return source[:line_end] + "".join(f"{place.item_indent}{item}\n" for item in added) + source[line_end:]
        if (end := place.last_item_end) is not None:
            return source[:end] + "".join(f", {item}" for item in added) + source[end:]
    colon = source.index(":", place.key_end) + 1
    return f"{source[:colon]} {yaml_text(value)}{source[max(colon, place.value_end) :]}"


def _places(source: str) -> Iterator[tuple[str, _Place]]:
    starts = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]

    def offset(mark: Any) -> int:
        return int(starts[mark.line] + mark.column)

    # The reader takes these for spaces too; libyaml would count some of them as line ends.
    readable = REFUSED_BY_LIBYAML.sub(" ", source)
    try:
        root = yaml.compose(readable, Loader=yaml.CSafeLoader)
    except yaml.YAMLError as error:
        raise ValueError("its properties cannot be edited safely") from error
    for key, node in root.value if root else []:
        last = node
        while isinstance(last, yaml.CollectionNode) and not last.flow_style:  # a block's own end is past its comments
            last = last.value[-1][1] if isinstance(last, yaml.MappingNode) else last.value[-1]
        is_list = isinstance(node, yaml.SequenceNode)
        indent = " " * node.start_mark.column + "- " if is_list and not node.flow_style else None
        end = len(source[: offset(last.end_mark)].rstrip())
        last_item_end = offset(node.value[-1].end_mark) if is_list and node.flow_style and node.value else None
        yield str(key.value), _Place(starts[key.start_mark.line], offset(key.end_mark), end, indent, last_item_end)
