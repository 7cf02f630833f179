"""Compare a vault with what the database holds of it, and turn the difference into statements."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from hashlib import blake2b
from math import isclose
from typing import NamedTuple

import orjson

from graphify.export.neo4j.connection import Database
from graphify.export.property_graph import REMOVED, Neo4jNode, row_of, type_of
from graphify.graph.model import Attributes

LinkId = tuple[str, str, str]  # source, target and key

_LABEL = re.compile("[A-Za-z][A-Za-z0-9]*")  # labels go into statements as text
_READ = f"""
MATCH (n:Graphify {{vault: $vault}})
RETURN n.id, n.graphify_digest, n.pagerank, n.graphify_keys, n.graphify_labels, n:{REMOVED}, [
  (n)-[r]->(b:Graphify {{vault: $vault}}) WHERE r.source = n.id AND r.target = b.id
  | [b.id, r.key, type(r), r.graphify_digest]
]"""
# Any edit moves every PageRank a little. It is compared with the stored value, so small moves cannot add up unseen.
_RANK_TOLERANCE = 0.01
Line = list[object]

_BATCH = 1000
_LINK_BATCH = 5000
_NODE = "(n:Graphify {vault: $vault, id: line[0]})"
_ENDS = "MATCH (a:Graphify {vault: $vault, id: row.source}) MATCH (b:Graphify {vault: $vault, id: row.target})"
_FIND_ENDS = """UNWIND range(0, size($ends) - 1) AS place OPTIONAL MATCH (n:Graphify {vault: $vault, id: $ends[place]})
WITH n ORDER BY place WITH collect([n]) AS ends
UNWIND $lines AS line WITH line, ends[line[-2]][0] AS a, ends[line[-1]][0] AS b WHERE a IS NOT NULL AND b IS NOT NULL"""
_LINK_ID = ("source", "target", "key")
_SAME_LINK = "{key: row.key, source: row.source, target: row.target}"
# Never DETACH: a node stays, stripped, while it has a relationship, label or property of the user's.
_DELETE = f"""MATCH {_NODE} WHERE n:{REMOVED} AND size(labels(n)) = 2 AND NOT exists {{ (n)--() }}
AND all(key IN keys(n) WHERE key IN ['vault', 'id', 'graphify_keys', 'graphify_labels']) DELETE n"""


class StoredNode(NamedTuple):
    """What a push needs to know of a node in the database."""

    digest: str | None  # a load by file leaves none
    pagerank: object
    keys: list[str]  # the properties and labels that we set; any others are the user's
    labels: list[str]
    removed: bool


class StoredGraph(NamedTuple):
    """What the database holds of a vault. Nothing about a push is kept anywhere else."""

    nodes: dict[str, StoredNode]
    links: dict[LinkId, list[str | None]]  # their digests: more than one only if two pushes ran at once


def read_stored(database: Database, vault: str) -> StoredGraph:
    """Read a vault's nodes and relationships from the database."""
    stored = StoredGraph({}, {})
    for node, digest, pagerank, keys, labels, removed, links in database.run(_READ, vault=vault):
        if keys is not None:
            stored.nodes[node] = StoredNode(digest, pagerank, keys, [*filter(_LABEL.fullmatch, labels or [])], removed)
        for target, key, kind, link_digest in links:
            if isinstance(key, str) and type_of(key) == kind:  # a copy under another type is the user's
                stored.links.setdefault((node, target, key), []).append(link_digest)
    return stored


@dataclass
class PushPlan:
    """What differs. Each node or link to write is paired with its digest."""

    new_nodes: list[tuple[Neo4jNode, str]] = field(default_factory=list)
    changed_nodes: list[tuple[Neo4jNode, str]] = field(default_factory=list)
    ranks: list[tuple[str, float]] = field(default_factory=list)  # of nodes that are otherwise the same
    gone_nodes: list[str] = field(default_factory=list)
    new_links: list[tuple[Attributes, str]] = field(default_factory=list)
    changed_links: list[tuple[Attributes, str]] = field(default_factory=list)
    gone_links: list[LinkId] = field(default_factory=list)


def compare(nodes: Iterable[Neo4jNode], links: Iterable[Attributes], stored: StoredGraph) -> PushPlan:
    """Return what has to be sent to make the database agree with these nodes and links."""
    changes = PushPlan()
    unseen_nodes = {node: old for node, old in stored.nodes.items() if not old.removed}
    for node in nodes:
        digest = _digest((node.labels, node.fixed | {"pagerank": None}, node.own))
        old = unseen_nodes.pop(node.fixed["id"], None)
        rank = node.fixed.get("pagerank")
        if old is None:
            changes.new_nodes.append((node, digest))
        elif old.digest != digest:
            changes.changed_nodes.append((node, digest))
        elif rank and not (isinstance(old.pagerank, float) and isclose(old.pagerank, rank, rel_tol=_RANK_TOLERANCE)):
            changes.ranks.append((node.fixed["id"], rank))
    changes.gone_nodes = [*unseen_nodes]

    unseen_links = dict(stored.links)
    for link in links:
        identity = link["source"], link["target"], link["key"]
        digest = _digest(link)
        digests = unseen_links.pop(identity, [])
        if len(digests) > 1:
            changes.gone_links.append(identity)
        if len(digests) != 1:
            changes.new_links.append((link, digest))
        elif digests != [digest]:
            changes.changed_links.append((link, digest))
    changes.gone_links += unseen_links
    return changes


def _digest(value: object) -> str:
    return blake2b(orjson.dumps(value), digest_size=8).hexdigest()


class CypherBatch(NamedTuple):
    """One transaction."""

    statement: str  # it takes `$vault` too
    parameters: dict[str, object]
    independent: bool  # such batches lock no node in common, so they may run at once


def batches(changes: PushPlan, stored: StoredGraph) -> list[CypherBatch]:
    """Turn changes into statements, removals first in case a note became private.

    An element and its digest are written together, so a push may stop anywhere.
    """
    found = _batch(_removals(changes, stored)) + _batch(_node_writes(changes, stored), independent=True)
    found += _batch(_link_writes(changes.changed_links, is_new=False))
    for statement, lines in _grouped(_link_writes(changes.new_links, is_new=True), _LINK_BATCH):
        # Each node is looked up once, however many of the relationships end on it.
        ends: dict[object, int] = {}
        numbered = [[*line[:-2], *(ends.setdefault(end, len(ends)) for end in line[-2:])] for line in lines]
        found.append(CypherBatch(f"{_FIND_ENDS} {statement}", {"lines": numbered, "ends": [*ends]}, independent=False))
    return found


def _link_writes(links: list[tuple[Attributes, str]], is_new: bool) -> Iterator[tuple[str, Line]]:
    for link, digest in links:
        ends = [link["source"], link["target"]] if is_new else []
        yield _write_link(type_of(link["key"]), tuple(link), is_new), [*link.values(), digest, *ends]


def _batch(writes: Iterable[tuple[str, Line]], independent: bool = False) -> list[CypherBatch]:
    groups = _grouped(writes, _BATCH)
    return [CypherBatch(f"UNWIND $lines AS line {cypher}", {"lines": lines}, independent) for cypher, lines in groups]


def _grouped(writes: Iterable[tuple[str, Line]], size: int) -> Iterator[tuple[str, list[Line]]]:
    """Yield each statement, in the order of first use, with at most `size` of its lines at a time."""
    groups = defaultdict(list)
    for statement, line in writes:
        groups[statement].append(line)
    for statement, lines in groups.items():
        for start in range(0, len(lines), size):
            yield statement, lines[start : start + size]


def _removals(changes: PushPlan, stored: StoredGraph) -> Iterator[tuple[str, Line]]:
    for source, target, key in changes.gone_links:
        match = f"WITH {row_of(_LINK_ID)} AS row {_ENDS} MATCH (a)-[r:{type_of(key)} {_SAME_LINK}]->(b)"
        yield f"{match} DELETE r", [source, target, key]
    for node in changes.gone_nodes:
        old = stored.nodes[node]
        strip = f"MATCH {_NODE} {_remove(tuple(old.labels))} SET n += line[1], n:{REMOVED}"
        ours = {"graphify_digest": None, "graphify_keys": [], "graphify_labels": [REMOVED]}
        yield strip, [node, {key: None for key in old.keys if key != "id"} | ours]
    for node in [*changes.gone_nodes, *(node for node, old in stored.nodes.items() if old.removed)]:
        yield _DELETE, [node]


def _node_writes(changes: PushPlan, stored: StoredGraph) -> Iterator[tuple[str, Line]]:
    for (labels, fixed, own), digest in changes.new_nodes + changes.changed_nodes:
        stale_keys = {}
        stale_labels = []
        if old := stored.nodes.get(fixed["id"]):
            stale_keys = {key: None for key in old.keys if key not in fixed and key not in own}
            stale_labels = [label for label in old.labels if label not in labels]
        statement = _merge_node(tuple(fixed), tuple(stale_labels))
        yield f"{statement}, n:{':'.join(labels)}", [*fixed.values(), own, stale_keys, labels, digest]
    for node, rank in changes.ranks:
        yield f"MATCH {_NODE} SET n.pagerank = line[1]", [node, rank]


@cache
def _merge_node(keys: tuple[str, ...], stale_labels: tuple[str, ...]) -> str:
    """Return Cypher for lines that hold the values of `keys`, own values, nulls for stale keys, labels and digest."""
    return f"""WITH line, {row_of(keys)} AS row MERGE (n:Graphify {{vault: $vault, id: row.id}}) {_remove(stale_labels)}
SET n += row, n += line[-4], n += line[-3],
n += {{graphify_keys: keys(row) + keys(line[-4]), graphify_labels: line[-2], graphify_digest: line[-1]}}"""


@cache
def _write_link(kind: str, keys: tuple[str, ...], is_new: bool) -> str:
    """Return Cypher that writes a link. CREATE spares the search that MERGE makes among a hub's relationships."""
    row = row_of((*keys, "graphify_digest"))
    if is_new:
        return f"CREATE (a)-[:{kind} {row}]->(b)"
    match = f"WITH {row} AS row {_ENDS} MATCH (a)-[r:{kind} {_SAME_LINK}]->(b)"
    return f"{match} SET r += row, r.anchors = row.anchors"  # null removes those that the link has lost


def _remove(labels: tuple[str, ...]) -> str:
    return f"REMOVE n:{':'.join(labels)}" if labels else ""
