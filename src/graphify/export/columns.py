"""The notes' properties and inline fields as the columns of a table, each of one type."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from graphify.graph.model import Nodes

MAX_COLUMNS = 100
NUMBER = "_number"  # ends the name of a column that has another's days or numbers

_PREFIX = "properties."  # starts the name of a column whose own is taken
_ALREADY_COLUMNS = ("tags", "aliases", "type", "date")
_USABLE_NAME = re.compile(r"[^\0-\x1f\ufffe\uffff]{1,100}")
_DAY = re.compile(r"(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)(?:[T ]\d\d:\d\d\S*)?", re.ASCII)

Values = dict[str, object]  # by node id


class Column(NamedTuple):
    """One property of all the nodes that have it."""

    name: str
    type: str  # as GraphML names it
    values: Values


def property_columns(nodes: Nodes, reserved: Iterable[str]) -> list[Column]:
    """Return a column for each of the most used properties. None has a `reserved` name, in any case."""
    taken = set(map(str.casefold, reserved))
    columns = []
    for name, values in _most_used(nodes):
        column = Column(_take_name(name, taken), _type_of(values.values()), values)
        columns.append(column)
    # Gephi ranks and filters by range only what is a number, and GraphML has no dates.
    for name, kind, values in list(columns):
        if kind == "string" and (numbers := _numbers_in(values)):
            columns.append(Column(_take_name(name + NUMBER, taken), _type_of(numbers.values()), numbers))
    return columns


def day_number(text: str) -> int | None:
    """Return 20240506 for `2024-05-06`, with or without a time, and None for any other text."""
    found = _DAY.fullmatch(text)
    return int("".join(found.groups())) if found else None


def _most_used(nodes: Nodes) -> list[tuple[str, Values]]:
    """Return the properties with their values. Names that differ in case are one, spelled as most notes do."""
    values: defaultdict[str, Values] = defaultdict(dict)
    written = []
    key_of = cache(_key_of)
    for node, attributes in nodes.items():
        if attributes.get("template"):  # its `{{date}}` is no value, and would make the column text
            continue
        for group in ("properties", "fields"):
            for name, value in attributes.get(group, {}).items():
                if value not in (None, "", []) and (key := key_of(name)):
                    values[key].setdefault(node, value)
                    written.append(name)
    spellings: dict[str, str] = {}
    for name, _ in Counter(written).most_common():
        spellings.setdefault(key_of(name), " ".join(name.split()))
    keys = sorted(values, key=lambda key: (-len(values[key]), key))
    return [(spellings[key], values[key]) for key in keys[:MAX_COLUMNS]]


def _key_of(name: str) -> str:
    """Return what the spellings of a name share, or "" if it gets no column."""
    key = " ".join(name.split()).casefold()
    return key if _USABLE_NAME.fullmatch(key) and key not in _ALREADY_COLUMNS else ""


def _take_name(name: str, taken: set[str]) -> str:
    while name.casefold() in taken:
        name = _PREFIX + name
    taken.add(name.casefold())
    return name


def _type_of(values: Collection[object]) -> str:
    """Return the narrowest type that holds all the values."""
    types = set(map(type, values))
    if types == {bool}:
        return "boolean"
    if not types <= {int, float}:
        return "string"
    largest = max((abs(value) for value in values if isinstance(value, int)), default=0)
    if float in types:
        return "double" if largest <= 2**53 else "string"
    return "int" if largest < 2**31 else "long" if largest < 2**63 else "string"


def _numbers_in(values: Values) -> Values:
    """Return a text column's days or its numbers, if at least half of its values are such."""
    days: Values = {
        node: day for node, value in values.items() if isinstance(value, str) and (day := day_number(value))
    }
    numbers = {node: value for node, value in values.items() if type(value) in (int, float)}
    most = max(days, numbers, key=len)
    return most if 2 * len(most) >= len(values) and _type_of(most.values()) != "string" else {}
