"""graph.graphml, for Gephi, yEd and Cytoscape. GraphML has no lists or maps, so those are JSON text.

NetworkX's writer builds the whole document in memory and takes several times as long.
"""

from collections.abc import Iterator
from functools import cache

import orjson

from graphify.export.contents import ExportContents, escape, escape_attribute
from graphify.graph.model import Attributes
from graphify.notes.exports import SIGNATURE

_KEYS = {
    "graph": {"int": "schema_version", "string": "generator communities"},
    "node": {
        "string": "kind label file_type source_file source_location date type tags aliases properties"
        " community_name color",
        "int": "community r g b",
        "double": "pagerank x y size",
        "boolean": "template",
    },
    "edge": {
        "string": "key relation property anchors confidence source_file source_location context",
        "int": "weight",
        "double": "confidence_score",
    },
}


def render(contents: ExportContents) -> Iterator[bytes]:
    """Yield the file in chunks."""
    return map(str.encode, _lines(contents))


def _lines(contents: ExportContents) -> Iterator[str]:
    graph = contents.graph
    quoted = cache(escape_attribute)
    node_data = _DataElements("n").of
    edge_data = _DataElements("e").of
    colors = {community.id: community.color for community in graph.communities}
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {SIGNATURE} -->\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for scope, types in _KEYS.items():
        for kind, names in types.items():
            for name in names.split():
                yield f'<key id="{scope[0]}_{name}" for="{scope}" attr.name="{name}" attr.type="{kind}"/>\n'
    yield f'<graph edgedefault="directed">{_DataElements("g").of(graph.attributes())}\n'
    for node, attributes in graph.nodes.items():
        color = colors[attributes["community"]]
        x, y = contents.layout.places[node]
        look = dict(zip("rgb", bytes.fromhex(color[1:]), strict=True), color=color, x=x, y=y, size=contents.radii[node])
        yield f'<node id="{quoted(node)}">{node_data(attributes)}{node_data(look)}</node>\n'
    text = cache(escape)
    # An edge has no id: it would have to be unique in the file, and NetworkX would take it for the edge's key.
    for link in graph.links:
        in_property = f'<data key="e_property">{text(link["property"])}</data>' if "property" in link else ""
        anchors = edge_data({"anchors": link["anchors"]}) if "anchors" in link else ""
        yield (
            f'<edge source="{quoted(link["source"])}" target="{quoted(link["target"])}">'
            f'<data key="e_key">{text(link["key"])}</data>'
            f'<data key="e_relation">{link["relation"]}</data>'
            f'<data key="e_confidence">{link["confidence"]}</data>'
            f'<data key="e_confidence_score">{link["confidence_score"]}</data>'
            f'<data key="e_weight">{link["weight"]}</data>'
            f'<data key="e_source_file">{text(link["source_file"])}</data>'
            f'<data key="e_source_location">{link["source_location"]}</data>'
            f'<data key="e_context">{escape(link["context"])}</data>{in_property}{anchors}</edge>\n'
        )
    yield "</graph>\n</graphml>\n"


class _DataElements(dict[tuple[str, object], str]):
    """The `data` elements of one scope. Most values recur, so each is rendered once."""

    def __init__(self, scope: str) -> None:
        self._scope = scope

    def of(self, attributes: Attributes) -> str:
        try:
            return "".join(map(self.__getitem__, attributes.items()))
        except TypeError:  # lists and maps cannot be looked up
            return "".join(map(self._render, attributes.items()))

    def __missing__(self, attribute: tuple[str, object]) -> str:
        element = self[attribute] = self._render(attribute)
        return element

    def _render(self, attribute: tuple[str, object]) -> str:
        name, value = attribute
        if name == "id":
            return ""
        text = escape(value) if isinstance(value, str) else escape(orjson.dumps(value).decode())
        return f'<data key="{self._scope}_{name}">{text}</data>'
