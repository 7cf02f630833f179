"""graph.graphml, for Gephi, yEd and Cytoscape. GraphML has no lists or maps, so those are JSON text.

NetworkX's writer builds the whole document in memory and takes several times as long.
"""

from collections.abc import Iterator
from functools import cache

import orjson

from graphify.export.contents import Contents
from graphify.export.markup import escape, escape_attribute
from graphify.graph.model import Attributes
from graphify.notes.exports import SIGNATURE

_KEYS = {
    "graph": {"int": "schema_version", "string": "generator communities"},
    "node": {
        "string": "kind label file_type source_file source_location type tags aliases properties community_name color",
        "int": "community r g b",
        "double": "pagerank x y size",
    },
    "edge": {
        "string": "key relation property confidence source_file source_location context",
        "int": "weight",
        "double": "confidence_score",
    },
}


def render(contents: Contents) -> Iterator[bytes]:
    return map(str.encode, _lines(contents))


def _lines(contents: Contents) -> Iterator[str]:
    graph, quoted = contents.graph, cache(escape_attribute)
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {SIGNATURE} -->\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for scope, types in _KEYS.items():
        for kind, names in types.items():
            for name in names.split():
                yield f'<key id="{scope[0]}_{name}" for="{scope}" attr.name="{name}" attr.type="{kind}"/>\n'
    yield f'<graph edgedefault="directed">{_data("g", graph.attributes())}\n'
    for node, attributes in graph.nodes.items():
        color, (x, y) = contents.colors[attributes["community"]], contents.layout.places[node]
        look = dict(zip("rgb", bytes.fromhex(color[1:]), strict=True), color=color, x=x, y=y, size=contents.radii[node])
        yield f'<node id="{quoted(node)}">{_data("n", attributes)}{_data("n", look)}</node>\n'
    # Edges have no id: it would have to be unique in the file, and NetworkX would take it for the edge's key.
    for link in graph.links:
        yield f'<edge source="{quoted(link["source"])}" target="{quoted(link["target"])}">{_data("e", link)}</edge>\n'
    yield "</graph>\n</graphml>\n"


def _data(scope: str, attributes: Attributes) -> str:
    return "".join(
        [
            f'<data key="{scope}_{name}">{escape(value if type(value) is str else orjson.dumps(value).decode())}</data>'
            for name, value in attributes.items()
            if name not in ("id", "source", "target")
        ]
    )
