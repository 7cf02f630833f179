"""Read the graph's nodes and links from the index."""

from functools import cache
from sys import intern

import orjson

from graphify.graph.model import Attributes, Nodes
from graphify.index.database import Index
from graphify.notes.paths import IMAGES, TAG, extension, title_of, unit_of, without_md

# By reader or suffix.
_FILE_TYPES = {"pdf": "paper", "code": "code", "notebook": "code"} | dict.fromkeys(["image", *IMAGES], "image")


def read_graph(index: Index) -> tuple[Nodes, list[Attributes]]:
    """Return the nodes and links. Links of one kind between two nodes become one, citing the first in prose."""
    nodes = _nodes(index)
    links: list[Attributes] = []
    rows = index.graph_links()
    anchors = index.link_anchors()
    place = cache(_place)
    unit = cache(unit_of)
    last = None
    for source, target, relation, name, score, line, context, written, confidence, count, cited in sorted(rows):
        if last == (source, target, relation, name):  # its weight counts them all
            links[-1]["weight"] += count
            if context and not links[-1]["context"] and not cited:  # the first stood in a comment
                links[-1].update(source_location=place(unit(source), line), context=context)
            continue
        # Equal texts become one object, which every later step looks up and compares much faster.
        source, target, relation = intern(source), intern(target), intern(relation)
        last = source, target, relation, name
        if target not in nodes and not cited:  # a linker's edge to a tag does not spell it
            kind, label = ("tag", f"#{written}") if target.startswith(TAG) else ("unresolved", without_md(written))
            nodes[target] = {"id": target, "kind": kind, "label": label, "file_type": "concept", "source_file": ""}
        link = {
            "source": source,
            "target": target,
            "key": relation,
            "relation": relation,
            "confidence": intern(confidence),
            "confidence_score": -score,
            "weight": count,
            "source_file": cited or source,
            "source_location": place(unit(cited or source), line),
            "context": context,
        }
        if name:
            link.update(key=f"{relation}:{name}", property=name)
        if last in anchors:
            link["anchors"] = anchors[last]
        links.append(link)
    # A document may be linked to a tag that only notes which the viewer does not see have.
    links = [link for link in links if link["target"] in nodes]
    return {node: nodes[node] for node in sorted(nodes)}, links


def _place(unit: str, line: int) -> str:
    return f"{unit}{line}"


def _nodes(index: Index) -> Nodes:
    nodes: Nodes = {}
    labels = index.note_labels()
    for path, kind, note_type, date, tags, aliases, properties, fields, reader in index.graph_files():
        path = intern(path)
        file_type = _FILE_TYPES.get(reader or extension(path), "document")
        label = labels.get(path) or title_of(path)
        about = nodes[path] = {"id": path, "kind": kind, "label": label, "file_type": file_type, "source_file": path}
        if date:
            about["date"] = date
        if not reader and kind != "attachment":
            about.update(type=note_type or kind, tags=orjson.loads(tags), aliases=orjson.loads(aliases))
        if reader or kind != "attachment":
            about["properties"] = orjson.loads(properties)
        if fields not in (None, "{}"):
            about["fields"] = orjson.loads(fields)
    for path in index.templates().values():
        nodes[path]["template"] = True
    for node, kind, label, path, line, own_type, _ in index.nodes():
        nodes[node] = {"id": node, "kind": kind, "label": label, "file_type": "concept", "source_file": path}
        if kind == "symbol":
            nodes[node].update(file_type="code", type=own_type, source_location=_place(unit_of(path), line))
    return nodes
