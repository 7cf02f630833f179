"""graph.cypher: statements that load the graph into Neo4j 5 or later, and change nothing when run again."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime
from functools import lru_cache

import orjson

from graphify.export.contents import ExportContents, asset
from graphify.export.property_graph import REMOVED, links_of, nodes_of, row_of, type_of
from graphify.notes.exports import SIGNATURE

_BATCH = 500
_NOT_ASCII = re.compile(r"[^\0-\x7f][^\0-\x7f]*")  # unlike `+`, this lets `re` skip ahead quickly

# The lists of what is ours only grow here, and the digests go, so that a later push can remove what is stale.
_NODES = """MERGE (n:Graphify {{vault: {vault}, id: row.id}})
WITH n, row, line[-1] AS own, coalesce(n.graphify_keys, []) AS had, coalesce(n.graphify_labels, []) AS wore
SET n += row, n += own, n:{labels},
  n.graphify_keys = had + [key IN keys(row) + keys(own) WHERE NOT key IN had],
  n.graphify_labels = wore + [label IN {label_list} WHERE NOT label IN wore]
REMOVE n.graphify_digest, n:{removed}"""
# Setting `anchors` to null removes those that the link has lost.
_LINKS = """MATCH (a:Graphify {{vault: {vault}, id: row.source}})
MATCH (b:Graphify {{vault: {vault}, id: row.target}})
MERGE (a)-[r:{type} {{key: row.key, source: row.source, target: row.target}}]->(b)
SET r += row, r.anchors = row.anchors
REMOVE r.graphify_digest"""
_FORMER_MEMBERSHIPS = """
MATCH (n:Graphify {{vault: {vault}}})-[r:IN_COMMUNITY {{key: "in_community"}}]->(c:Community)
WHERE r.source = n.id AND r.target = c.id AND n.community <> c.community
DELETE r;
"""


def render(contents: ExportContents) -> Iterator[bytes]:
    """Yield the file in chunks."""
    vault = _literal(contents.vault_name)
    nodes: defaultdict[tuple[tuple[str, ...], tuple[str, ...]], list[str]] = defaultdict(list)
    links: defaultdict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
    for node in nodes_of(contents):
        own = ",".join([f"`{_ascii(name)}`:{_value(value)}" for name, value in node.own.items()])
        nodes[node.labels, tuple(node.fixed)].append(f"{_literal([*node.fixed.values()])[:-1]},{{{own}}}]")
    for link in links_of(contents):
        links[type_of(link["key"]), tuple(link)].append(_literal([*link.values()]))

    yield f"// {SIGNATURE}\n// Load with: cypher-shell -f graph.cypher\n{asset('neo4j/constraints.cypher')}".encode()
    for (labels, keys), lines in nodes.items():
        merge = _NODES.format(vault=vault, labels=":".join(labels), label_list=_literal(labels), removed=REMOVED)
        yield from _batches(lines, keys, merge)
    for (kind, keys), lines in links.items():
        yield from _batches(lines, keys, _LINKS.format(vault=vault, type=kind))
    yield _FORMER_MEMBERSHIPS.format(vault=vault).encode()


def _batches(lines: list[str], keys: tuple[str, ...], merge: str) -> Iterator[bytes]:
    for start in range(0, len(lines), _BATCH):
        batch = ",\n".join(lines[start : start + _BATCH])
        yield f"\nUNWIND [\n{batch}\n] AS line\nWITH line, {row_of(keys)} AS row\n{merge};\n".encode()


def _value(value: object) -> str:
    if isinstance(value, date):
        function = "date" if not isinstance(value, datetime) else "datetime" if value.tzinfo else "localdatetime"
        return f'{function}("{value.isoformat()}")'
    if isinstance(value, list) and value and isinstance(value[0], date):
        return f"[{','.join(map(_value, value))}]"
    return _literal(value)


def _literal(value: object) -> str:
    """Write text, a number or a list in Cypher, which spells them as JSON does."""
    return _ascii(orjson.dumps(value).decode())


def _ascii(text: str) -> str:
    """Escape non-ASCII, as cypher-shell may read in the system's encoding. Neo4j decodes escapes even in names."""
    return text if text.isascii() else _NOT_ASCII.sub(lambda found: _escaped(found[0]), text)


@lru_cache(maxsize=1024)  # most are the same few quotation marks and emoji
def _escaped(characters: str) -> str:
    return json.dumps(characters)[1:-1]
