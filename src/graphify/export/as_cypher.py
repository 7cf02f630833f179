"""graph.cypher: statements that load the graph into Neo4j 5 or later, and change nothing when run again."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from functools import lru_cache
from itertools import pairwise

import numpy as np
import orjson

from graphify.export.contents import ExportContents, asset, in_batches
from graphify.export.markup import json_lines
from graphify.export.property_graph import REMOVED, Neo4jNode, memberships_of, nodes_of, row_of, type_of
from graphify.graph.model import Attributes
from graphify.notes.exports import SIGNATURE

_BATCH = 500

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


def render(contents: ExportContents, links: Iterable[bytes] | None = None) -> Iterator[bytes]:
    """Yield the file in chunks. `links` is what `render_links` gave, if that was run ahead."""
    vault = _literal(contents.vault_name)
    nodes: defaultdict[tuple[tuple[str, ...], tuple[str, ...]], list[Neo4jNode]] = defaultdict(list)
    for node in nodes_of(contents):
        nodes[node.labels, tuple(node.fixed)].append(node)

    yield f"// {SIGNATURE}\n// Load with: cypher-shell -f graph.cypher\n{asset('neo4j/constraints.cypher')}".encode()
    for (labels, keys), alike in nodes.items():
        merge = _NODES.format(vault=vault, labels=":".join(labels), label_list=_literal(labels), removed=REMOVED)
        for batch in in_batches(alike, _BATCH):
            yield _statement(b",\n".join(map(_node_line, batch)), keys, merge)
    yield from render_links(contents) if links is None else links
    yield from _link_statements(memberships_of(contents), vault)
    yield _FORMER_MEMBERSHIPS.format(vault=vault).encode()


def render_links(contents: ExportContents) -> Iterator[bytes]:
    """Yield the statements that do not depend on the communities."""
    return _link_statements(contents.graph.links, _literal(contents.vault_name))


def _link_statements(links: Iterable[Attributes], vault: str) -> Iterator[bytes]:
    groups: defaultdict[tuple[str, tuple[str, ...]], list[Attributes]] = defaultdict(list)
    for link in links:
        groups[type_of(link["key"]), tuple(link)].append(link)
    for (kind, keys), alike in groups.items():
        merge = _LINKS.format(vault=vault, type=kind)
        for batch in in_batches(alike, _BATCH):
            yield _statement(json_lines(map(list, map(dict.values, batch))), keys, merge)


def _statement(lines: bytes, keys: tuple[str, ...], merge: str) -> bytes:
    rows = _ascii(lines)
    return b"\nUNWIND [\n%b\n] AS line\nWITH line, %b AS row\n%b;\n" % (rows, row_of(keys).encode(), merge.encode())


def _node_line(node: Neo4jNode) -> bytes:
    """Return a list of the node's fixed values, and last a map of its own."""
    own = b",".join([b"`%b`:%b" % (name.encode(), _value(value)) for name, value in node.own.items()])
    return b"%b,{%b}]" % (orjson.dumps([*node.fixed.values()])[:-1], own)


def _value(value: object) -> bytes:
    """Write a value in Cypher, which spells text, numbers and lists as JSON does."""
    if isinstance(value, date):
        function = "date" if not isinstance(value, datetime) else "datetime" if value.tzinfo else "localdatetime"
        return f'{function}("{value.isoformat()}")'.encode()
    if isinstance(value, list) and value and isinstance(value[0], date):
        return b"[%b]" % b",".join(map(_value, value))
    return orjson.dumps(value)


def _literal(value: object) -> str:
    return _ascii(_value(value)).decode()


def _ascii(text: bytes) -> bytes:
    """Escape non-ASCII, as cypher-shell may read in the system's encoding. Neo4j decodes escapes even in names."""
    if text.isascii():
        return text
    # numpy finds where each run of such bytes starts and ends much faster than a regular expression does.
    is_foreign = np.frombuffer(text, np.uint8) > 127
    borders = np.flatnonzero(np.diff(is_foreign, prepend=False)).tolist()
    runs = [text[start:end] for start, end in pairwise([0, *borders, len(text)])]
    runs[1::2] = map(_escaped, runs[1::2])
    return b"".join(runs)


@lru_cache(maxsize=1024)  # most are the same few quotation marks and emoji
def _escaped(characters: bytes) -> bytes:
    return json.dumps(characters.decode())[1:-1].encode()
