"""The graph as Neo4j holds it: labels, types and properties. graph.cypher and `neo4j push` are both made from this."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from typing import NamedTuple

import orjson

from graphify.export.contents import ExportContents
from graphify.graph.model import Attributes
from graphify.support.words import fold

REMOVED = "GraphifyRemoved"  # labels what is left of a node that has gone, but that the user's data hangs on

_DAY = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
_MOMENT = re.compile(_DAY.pattern + r"[T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?(Z|[-+](0\d|1[0-4]):[0-5]\d)?", re.ASCII)
# Neo4j decodes `\uXXXX` even between backticks, so a name with a backslash is left to the `properties` text.
_FREE_NAME = re.compile(r"(?!vault\Z|date\Z|graphify_)[^`\\\0-\x1f]{1,200}")
_KINDS = {"Note", "Canvas", "Attachment", "File", "Symbol", "Concept", "Tag", "Unresolved", "Community"}


class Neo4jNode(NamedTuple):
    """A node as Neo4j holds it."""

    labels: tuple[str, ...]  # besides `Graphify`
    fixed: Attributes  # what every node of its kind has
    own: Attributes  # its date, properties and inline fields, in Neo4j's types


def nodes_of(contents: ExportContents) -> Iterator[Neo4jNode]:
    """Yield the nodes. Properties and inline fields are kept whole as JSON, and each also alone where Neo4j can."""
    for node in contents.graph.nodes.values():
        fixed = dict(node)
        if "properties" in node or node["kind"] == "symbol":
            fixed["opening"] = contents.excerpts.get(node["id"]) or ""
        own: Attributes = {}
        for group in ("fields", "properties"):  # the later one wins
            if group in node:
                fixed[group] = _json(node[group])
                for name, value in node[group].items():
                    if value is not None and name not in fixed and _is_free(name):
                        own[name] = _neo4j_value(value)
        if "date" in fixed:
            own["date"] = _neo4j_value(fixed.pop("date"))
        yield Neo4jNode(_labels(node["kind"], node.get("type", "")), fixed, own)
    for community in contents.graph.attributes()["communities"]:
        number = community.pop("id")
        names = {"id": f"community:{number}", "kind": "community", "label": community.pop("name"), "community": number}
        yield Neo4jNode(("Community",), names | community, {})


def links_of(contents: ExportContents) -> Iterator[Attributes]:
    """Yield the relationships. `source`, `target` and `key` identify each, and tell ours from the user's."""
    yield from contents.graph.links
    yield from memberships_of(contents)


def memberships_of(contents: ExportContents) -> Iterator[Attributes]:
    """Yield the relationships that lead from each node to its community."""
    for node, attributes in contents.graph.nodes.items():
        yield {"source": node, "target": f"community:{attributes['community']}", "key": "in_community"}


@lru_cache(maxsize=1024)
def type_of(key: str) -> str:
    """Return the relationship type for a key: `PART_OF` for `property:part of`."""
    relation, _, name = key.partition(":")
    return "_".join(_name_parts(name) or _name_parts(relation)).upper()


def row_of(keys: tuple[str, ...]) -> str:
    """Return Cypher that makes a map of the list `line`. Lists are quicker than maps to send, parse and plan."""
    return "{" + ", ".join(f"{key}: line[{number}]" for number, key in enumerate(keys)) + "}"


@lru_cache(maxsize=1024)
def _labels(kind: str, note_type: str) -> tuple[str, ...]:
    """Return the labels for a kind and a type: `Note` and `Decision`, or `Symbol` and `Function`."""
    label = "".join(map(str.capitalize, _name_parts(note_type)))
    is_free = label and label not in _KINDS and not label.startswith("Graphify")
    return (kind.capitalize(), label) if is_free else (kind.capitalize(),)


@lru_cache(maxsize=1024)
def _is_free(name: str) -> bool:
    return bool(_FREE_NAME.fullmatch(name))


def _name_parts(text: str) -> list[str]:
    parts = re.findall("[a-z0-9]+", fold(text[:60]))
    return parts if parts and parts[0][0].isalpha() else []


def _neo4j_value(value: object) -> object:
    """Convert a property's value for Neo4j, which holds no maps, and only lists of one type."""
    if isinstance(value, str):
        return _parse_time(value) or value
    if not isinstance(value, list):
        return _json(value) if isinstance(value, dict) else value
    types = set(map(type, value))
    if types == {str} and _parse_time(value[0]):
        times = list(map(_parse_time, value))
        if len({(type(time), getattr(time, "tzinfo", None) is None) for time in times}) == 1:
            return times
    return value if len(types) <= 1 and types <= {str, int, float, bool} else _json(value)


def _parse_time(text: str) -> date | None:
    if text[4:5] == "-":
        with suppress(ValueError):
            if _DAY.fullmatch(text):
                return date.fromisoformat(text)
            if _MOMENT.fullmatch(text):
                return datetime.fromisoformat(text)
    return None


def _json(value: object) -> str:
    return orjson.dumps(value).decode()
