"""What the database holds of a vault. Nothing about a push is kept anywhere else."""

import re
from typing import NamedTuple

from graphify.export.property_graph import REMOVED, type_of
from graphify.neo4j.connection import Database

LinkId = tuple[str, str, str]  # source, target and key

_LABEL = re.compile("[A-Za-z][A-Za-z0-9]*")  # labels go into statements as text
_READ = f"""
MATCH (n:Graphify {{vault: $vault}})
RETURN n.id, n.graphify_digest, n.pagerank, n.graphify_keys, n.graphify_labels, n:{REMOVED}, [
  (n)-[r]->(b:Graphify {{vault: $vault}}) WHERE r.source = n.id AND r.target = b.id
  | [b.id, r.key, type(r), r.graphify_digest]
]"""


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
