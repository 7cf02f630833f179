"""graph.cypher: statements that load the graph into Neo4j 5 or later, and change nothing when run again."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import lru_cache

import orjson

from graphify.export.contents import Contents, asset
from graphify.graph.model import Attributes
from graphify.notes.scan import SIGNATURE
from graphify.words import fold

_BATCH = 500
_DAY = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
# Neo4j decodes `\uXXXX` even between backticks, so a name with a backslash is left to the `properties` text.
_SAFE_NAME = re.compile(r"[^`\\\0-\x1f]{1,200}")
_ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_SPECIAL = re.compile(r"[\\'\0-\x1f]")
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")
_OUR_LABELS = {"Graphify", "Note", "Canvas", "Attachment", "Tag", "Unresolved"}


def render(contents: Contents) -> Iterator[bytes]:
    vault = f"vault: {_literal(contents.vault_name)}"
    nodes: defaultdict[tuple[str, ...], list[Attributes]] = defaultdict(list)
    links: defaultdict[tuple[str, ...], list[Attributes]] = defaultdict(list)
    for node in contents.graph.nodes.values():
        nodes[_labels(node), *node].append(node)
    for link in contents.graph.links:
        links[_type(link.get("property", ""), link["relation"]), *link].append(link)

    yield f"// {SIGNATURE}\n// Load with: cypher-shell -f graph.cypher\n{asset('neo4j/constraints.cypher')}".encode()
    for (labels, *keys), items in nodes.items():
        own = ", n += line[-1]" if "properties" in keys else ""
        merge = f"MERGE (n:Graphify {{{vault}, id: row.id}})\nSET n = row {{.*, {vault}}}{own}, n:{labels}"
        yield from _batches(items, keys, merge)
    ends = f"MATCH (a:Graphify {{{vault}, id: row.source}})\nMATCH (b:Graphify {{{vault}, id: row.target}})"
    for (kind, *keys), items in links.items():
        yield from _batches(items, keys, f"{ends}\nMERGE (a)-[r:{kind} {{key: row.key}}]->(b)\nSET r = row")


def _batches(items: list[Attributes], keys: list[str], merge: str) -> Iterator[bytes]:
    """An item is written as a list, since Neo4j takes several times as long to plan a statement full of maps."""
    row = ", ".join(f"{key}: line[{number}]" for number, key in enumerate(keys))
    for start in range(0, len(items), _BATCH):
        lines = ",\n".join(map(_line, items[start : start + _BATCH]))
        yield f"\nUNWIND [\n{lines}\n] AS line\nWITH line, {{{row}}} AS row\n{_ascii(merge)};\n".encode()


def _ascii(text: str) -> str:
    """cypher-shell may read the file in the system's encoding. Neo4j decodes these escapes, even in names."""
    return text if text.isascii() else _NOT_ASCII.sub(lambda found: json.dumps(found[0])[1:-1], text)


def _line(attributes: Attributes) -> str:
    """A note's properties are kept whole as JSON, and each also stands alone where Neo4j can hold it."""
    values = list(map(_literal, attributes.values()))
    if "properties" in attributes:
        entries = [
            f"`{name}`: {_day(value) or _literal(value)}"
            for name, value in attributes["properties"].items()
            if value is not None and name not in attributes and name != "vault" and _SAFE_NAME.fullmatch(name)
        ]
        values.append("{" + ", ".join(entries) + "}")
    return _ascii("[" + ", ".join(values) + "]")


def _literal(value: object) -> str:
    if isinstance(value, str):
        if _SPECIAL.search(value):
            value = _SPECIAL.sub(lambda found: _ESCAPES.get(found[0]) or f"\\u{ord(found[0]):04x}", value)
        return f"'{value}'"
    if isinstance(value, list) and any(all(type(item) is kind for item in value) for kind in (str, int, float, bool)):
        return "[" + ", ".join(map(_literal, value)) + "]"
    text = orjson.dumps(value).decode()
    return _literal(text) if isinstance(value, list | dict) else text


def _day(value: object) -> str | None:
    if isinstance(value, str) and _DAY.fullmatch(value):
        with suppress(ValueError):
            return f"date('{date.fromisoformat(value)}')"
    return None


def _labels(node: Attributes) -> str:
    """The kind, and for a note its type: `Note:Decision`."""
    kind: str = node["kind"].capitalize()
    label = "".join(map(str.capitalize, _name_parts(node.get("type", ""))))
    return f"{kind}:{label}" if label and label not in _OUR_LABELS else kind


@lru_cache(maxsize=1024)
def _type(property_name: str, relation: str) -> str:
    """A link in the property `part of` has the type `PART_OF`."""
    return ("_".join(_name_parts(property_name)) or relation).upper()


@lru_cache(maxsize=1024)
def _name_parts(text: str) -> list[str]:
    parts = re.findall("[a-z0-9]+", fold(text[:60]))
    return parts if parts and parts[0][0].isalpha() else []
