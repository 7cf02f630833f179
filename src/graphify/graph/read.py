"""Nodes and links, from the index."""

import orjson

from graphify.graph.model import Attributes, Nodes
from graphify.index.database import Index
from graphify.notes.paths import IMAGES, TAG, extension, title_of, without_md


def read_graph(db: Index) -> tuple[Nodes, list[Attributes]]:
    """Links of one kind between two nodes are one link, which counts them and cites the first."""
    nodes = _files(db)
    links: list[Attributes] = []
    rows = db.execute(
        "SELECT source, target, relation, property, -score, line, context, written, confidence, count"
        " FROM edges WHERE target IS NOT NULL"
    )
    last = None
    for source, target, relation, name, score, line, context, written, confidence, count in sorted(rows):
        if last == (last := (source, target, relation, name)):
            links[-1]["weight"] += count
            continue
        if target not in nodes:
            nodes[target] = _concept(target, written)
        link = {
            "source": source,
            "target": target,
            "key": relation,
            "relation": relation,
            "confidence": confidence,
            "confidence_score": -score,
            "weight": count,
            "source_file": source,
            "source_location": f"L{line}",
            "context": context,
        }
        if relation == "property":
            link.update(key=f"property:{name}", property=name)
        links.append(link)
    return {node: nodes[node] for node in sorted(nodes)}, links


def _files(db: Index) -> Nodes:
    nodes: Nodes = {}
    for path, kind, note_type, tags, aliases, properties in db.execute(
        "SELECT path, kind, type, tags, aliases, properties FROM files LEFT JOIN details USING (id) WHERE NOT hidden"
    ):
        suffix = extension(path)
        file_type = "image" if suffix in IMAGES else "paper" if suffix == "pdf" else "document"
        nodes[path] = {"id": path, "kind": kind, "label": title_of(path), "file_type": file_type, "source_file": path}
        if kind != "attachment":
            load = orjson.loads
            nodes[path].update(
                type=note_type or kind, tags=load(tags), aliases=load(aliases), properties=load(properties)
            )
    return nodes


def _concept(node: str, written: str) -> Attributes:
    kind, label = ("tag", f"#{written}") if node.startswith(TAG) else ("unresolved", without_md(written))
    return {"id": node, "kind": kind, "label": label, "file_type": "concept", "source_file": ""}
