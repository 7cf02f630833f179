"""What has to be sent to make the database agree with the vault."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b
from math import isclose

import orjson

from graphify.export.property_graph import Node
from graphify.graph.model import Attributes
from graphify.neo4j.stored import LinkId, Stored

# Any edit moves every PageRank a little. It is compared with the stored value, so small moves cannot add up unseen.
_RANK_TOLERANCE = 0.01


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
