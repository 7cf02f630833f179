"""Changes as batched statements. An element and its digest are written together, so a push may stop anywhere."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from graphify.export.property_graph import REMOVED, row_of, type_of
from graphify.neo4j.changes import Changes
from graphify.neo4j.stored import Stored

Line = list[object]

_BATCH = 2000
_NODE = "(n:Graphify {vault: $vault, id: line[0]})"
_ENDS = "MATCH (a:Graphify {vault: $vault, id: row.source}) MATCH (b:Graphify {vault: $vault, id: row.target})"
_LINK_ID = ("source", "target", "key")
_RANK = f"MATCH {_NODE} SET n.pagerank = line[1]"
# Never DETACH: a node stays, stripped, while it has a relationship, label or property of the user's.
_DELETE = f"""MATCH {_NODE} WHERE n:{REMOVED} AND size(labels(n)) = 2 AND NOT exists {{ (n)--() }}
AND all(key IN keys(n) WHERE key IN ['vault', 'id', 'graphify_keys', 'graphify_labels']) DELETE n"""


def batches(changes: Changes, stored: Stored) -> list[tuple[str, list[Line]]]:
    """Each statement takes `$vault`, and its lines as `$lines`. Removals are first, in case a note became private."""
    found = []
    for step in (_gone_links, _gone_nodes, _empty_nodes, _nodes, _links):
        groups = defaultdict(list)
        for statement, line in step(changes, stored):
            groups[statement].append(line)
        for statement, lines in groups.items():
            for start in range(0, len(lines), _BATCH):
                found.append((f"UNWIND $lines AS line {statement}", lines[start : start + _BATCH]))
    return found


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


def _links(changes: Changes, stored: Stored) -> Iterator[tuple[str, Line]]:
    for is_new, links in ((False, changes.changed_links), (True, changes.new_links)):
        for link, digest in links:
            yield _write_link(type_of(link["key"]), tuple(link), is_new), [*link.values(), digest]


@cache
def _merge_node(keys: tuple[str, ...], stale_labels: tuple[str, ...]) -> str:
    return f"""WITH line, {row_of(keys)} AS row MERGE (n:Graphify {{vault: $vault, id: row.id}}) {_remove(stale_labels)}
SET n += row, n += line[-4], n += line[-3],
n += {{graphify_keys: keys(row) + keys(line[-4]), graphify_labels: line[-2], graphify_digest: line[-1]}}"""


@cache
def _write_link(kind: str, keys: tuple[str, ...], is_new: bool) -> str:
    """CREATE spares the search that MERGE makes among a hub's relationships."""
    write = f"CREATE (a)-[r:{kind}]->(b)" if is_new else f"MATCH {_link(kind)}"
    return f"WITH {row_of((*keys, 'graphify_digest'))} AS row {_ENDS} {write} SET r += row"


def _link(kind: str) -> str:
    return f"(a)-[r:{kind} {{key: row.key, source: row.source, target: row.target}}]->(b)"


def _remove(labels: tuple[str, ...]) -> str:
    return f"REMOVE n:{':'.join(labels)}" if labels else ""
