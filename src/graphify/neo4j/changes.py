"""What has to be sent to make the database agree with the vault."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from hashlib import blake2b
from math import isclose
from typing import NamedTuple

import orjson

from graphify.export.property_graph import REMOVED, Node, row_of, type_of
from graphify.graph.model import Attributes
from graphify.neo4j.connection import Database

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
_RANK = f"MATCH {_NODE} SET n.pagerank = line[1]"
# Never DETACH: a node stays, stripped, while it has a relationship, label or property of the user's.
_DELETE = f"""MATCH {_NODE} WHERE n:{REMOVED} AND size(labels(n)) = 2 AND NOT exists {{ (n)--() }}
AND all(key IN keys(n) WHERE key IN ['vault', 'id', 'graphify_keys', 'graphify_labels']) DELETE n"""


class StoredNode(NamedTuple):
    digest: str | None  # a load by file leaves none
    pagerank: object
    keys: list[str]  # the properties and labels that we set; any others are the user's
    labels: list[str]
    removed: bool


class Stored(NamedTuple):
    nodes: dict[str, StoredNode]
    links: dict[LinkId, list[str | None]]  # their digests: more than one only if two pushes ran at once


def read_stored(database: Database, vault: str) -> Stored:
    stored = Stored({}, {})
    for node, digest, pagerank, keys, labels, removed, links in database.run(_READ, vault=vault):
        if keys is not None:
            stored.nodes[node] = StoredNode(digest, pagerank, keys, [*filter(_LABEL.fullmatch, labels or [])], removed)
        for target, key, kind, link_digest in links:
            if isinstance(key, str) and type_of(key) == kind:  # a copy under another type is the user's
                stored.links.setdefault((node, target, key), []).append(link_digest)
    return stored


@dataclass
class Changes:
    """What is to be written comes with its digest."""

    new_nodes: list[tuple[Node, str]] = field(default_factory=list)
    changed_nodes: list[tuple[Node, str]] = field(default_factory=list)
    ranks: list[tuple[str, float]] = field(default_factory=list)  # of nodes that are otherwise the same
    gone_nodes: list[str] = field(default_factory=list)
    new_links: list[tuple[Attributes, str]] = field(default_factory=list)
    changed_links: list[tuple[Attributes, str]] = field(default_factory=list)
    gone_links: list[LinkId] = field(default_factory=list)


def compare(nodes: Iterable[Node], links: Iterable[Attributes], stored: Stored) -> Changes:
    changes = Changes()
    unseen_nodes = {node: old for node, old in stored.nodes.items() if not old.removed}
    for node in nodes:
        digest = _digest((node.labels, node.fixed | {"pagerank": None}, node.frontmatter))
        old, rank = unseen_nodes.pop(node.fixed["id"], None), node.fixed.get("pagerank")
        if old is None:
            changes.new_nodes.append((node, digest))
        elif old.digest != digest:
            changes.changed_nodes.append((node, digest))
        elif rank and not (isinstance(old.pagerank, float) and isclose(old.pagerank, rank, rel_tol=_RANK_TOLERANCE)):
            changes.ranks.append((node.fixed["id"], rank))
    changes.gone_nodes = [*unseen_nodes]

    unseen_links = dict(stored.links)
    for link in links:
        identity, digest = (link["source"], link["target"], link["key"]), _digest(link)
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


class Batch(NamedTuple):
    statement: str  # it takes `$vault` too
    parameters: dict[str, object]
    independent: bool  # of the other batches that are: they lock no node in common, so they may run at once


def batches(changes: Changes, stored: Stored) -> list[Batch]:
    """Removals are first, in case a note became private."""
    found = []
    for step in (_gone_links, _gone_nodes, _empty_nodes, _nodes, _changed_links, _new_links):
        groups = defaultdict(list)
        for statement, line in step(changes, stored):
            groups[statement].append(line)
        size = _LINK_BATCH if step is _new_links else _BATCH
        for statement, lines in groups.items():
            for start in range(0, len(lines), size):
                some = lines[start : start + size]
                if step is _new_links:
                    found.append(_with_ends(statement, some))
                else:
                    found.append(Batch(f"UNWIND $lines AS line {statement}", {"lines": some}, step is _nodes))
    return found


def _with_ends(statement: str, lines: list[Line]) -> Batch:
    """Each node is looked up once, however many of the relationships end on it. Lines end with those nodes' ids."""
    places: dict[object, int] = {}
    placed = [[*line[:-2], *(places.setdefault(end, len(places)) for end in line[-2:])] for line in lines]
    return Batch(f"{_FIND_ENDS} {statement}", {"lines": placed, "ends": [*places]}, False)


def _gone_links(changes: Changes, stored: Stored) -> Iterator[tuple[str, Line]]:
    for source, target, key in changes.gone_links:
        match = f"WITH {row_of(_LINK_ID)} AS row {_ENDS} MATCH {_link(type_of(key))}"
        yield f"{match} DELETE r", [source, target, key]


def _gone_nodes(changes: Changes, stored: Stored) -> Iterator[tuple[str, Line]]:
    for node in changes.gone_nodes:
        old = stored.nodes[node]
        strip = f"MATCH {_NODE} {_remove(tuple(old.labels))} SET n += line[1], n:{REMOVED}"
        ours = {"graphify_digest": None, "graphify_keys": [], "graphify_labels": [REMOVED]}
        yield strip, [node, {key: None for key in old.keys if key != "id"} | ours]


def _empty_nodes(changes: Changes, stored: Stored) -> Iterator[tuple[str, Line]]:
    for node in [*changes.gone_nodes, *(node for node, old in stored.nodes.items() if old.removed)]:
        yield _DELETE, [node]


def _nodes(changes: Changes, stored: Stored) -> Iterator[tuple[str, Line]]:
    for (labels, fixed, frontmatter), digest in changes.new_nodes + changes.changed_nodes:
        stale_keys, stale_labels = {}, []
        if old := stored.nodes.get(fixed["id"]):
            stale_keys = {key: None for key in old.keys if key not in fixed and key not in frontmatter}
            stale_labels = [label for label in old.labels if label not in labels]
        statement = _merge_node(tuple(fixed), tuple(stale_labels))
        yield f"{statement}, n:{':'.join(labels)}", [*fixed.values(), frontmatter, stale_keys, labels, digest]
    for node, rank in changes.ranks:
        yield _RANK, [node, rank]


def _changed_links(changes: Changes, stored: Stored) -> Iterator[tuple[str, Line]]:
    for link, digest in changes.changed_links:
        yield _write_link(type_of(link["key"]), tuple(link), False), [*link.values(), digest]


def _new_links(changes: Changes, stored: Stored) -> Iterator[tuple[str, Line]]:
    for link, digest in changes.new_links:
        line = [*link.values(), digest, link["source"], link["target"]]
        yield _write_link(type_of(link["key"]), tuple(link), True), line


@cache
def _merge_node(keys: tuple[str, ...], stale_labels: tuple[str, ...]) -> str:
    """After the values of `keys`, a line has the frontmatter, nulls for stale keys, the labels and the digest."""
    return f"""WITH line, {row_of(keys)} AS row MERGE (n:Graphify {{vault: $vault, id: row.id}}) {_remove(stale_labels)}
SET n += row, n += line[-4], n += line[-3],
n += {{graphify_keys: keys(row) + keys(line[-4]), graphify_labels: line[-2], graphify_digest: line[-1]}}"""


@cache
def _write_link(kind: str, keys: tuple[str, ...], is_new: bool) -> str:
    """CREATE spares the search that MERGE makes among a hub's relationships."""
    row = row_of((*keys, "graphify_digest"))
    if is_new:
        return f"CREATE (a)-[:{kind} {row}]->(b)"
    return f"WITH {row} AS row {_ENDS} MATCH {_link(kind)} SET r += row"


def _link(kind: str) -> str:
    return f"(a)-[r:{kind} {{key: row.key, source: row.source, target: row.target}}]->(b)"


def _remove(labels: tuple[str, ...]) -> str:
    return f"REMOVE n:{':'.join(labels)}" if labels else ""
