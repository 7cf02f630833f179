"""graph.graphml, for Gephi, yEd, Cytoscape and NetworkX. GraphML has no lists or maps, so those are JSON text.

NetworkX's writer builds the whole document in memory and takes several times as long.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from operator import itemgetter

import orjson

from graphify.export.columns import NUMBER, Column, day_number, property_columns
from graphify.export.contents import ExportContents, escape, escape_attribute, in_batches
from graphify.graph.model import Attributes
from graphify.notes.exports import SIGNATURE

_KEYS = {
    "graph": {"int": "schema_version", "string": "generator communities"},
    "node": {
        "string": "kind label file_type source_file source_location date type tags aliases properties fields"
        " community_name color",
        "int": f"date{NUMBER} community r g b",
        "double": "pagerank x y size",
        "boolean": "template",
    },
    "edge": {
        "string": "label key relation property anchors confidence source_file source_location context",
        "int": "weight",
        "double": "confidence_score",
    },
}
# A node's column of such a name would overwrite something, or stop the reader.
_RESERVED = (
    *" ".join(_KEYS["node"].values()).split(),
    *("id", "timeset", "interval", "nodelabel", "z", "xpos", "ypos", "zpos"),  # Gephi
    *("name", "shared name", "selected", "SUID"),  # Cytoscape
    *("self", "node_for_adding", "shape_type"),  # NetworkX
)
_KIND_OF_EDGE = itemgetter("key", "relation", "confidence", "confidence_score", "weight")
# Gephi takes keys with these ids for labels. Under any other, it reports an error and adds a column.
_YED_KEYS = """<key id="nodelabel" for="node" yfiles.type="nodegraphics"/>
<key id="edgelabel" for="edge" yfiles.type="edgegraphics"/>
"""


def render(contents: ExportContents) -> Iterator[bytes]:
    """Yield the file in chunks."""
    graph = contents.graph
    columns = property_columns(graph.nodes, reserved=_RESERVED)
    yield "".join(_head(graph.attributes(), columns)).encode()
    yield from map(str.encode, _nodes(contents, columns))
    yield from _edges(graph.links)
    yield b"</graph>\n</graphml>\n"


def _head(attributes: Attributes, columns: list[Column]) -> Iterator[str]:
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {SIGNATURE} -->\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">\n'
    for scope, types in _KEYS.items():
        for kind, names in types.items():
            for name in names.split():
                yield _key(f"{scope[0]}_{name}", scope, name, kind)
    for number, column in enumerate(columns):
        yield _key(f"p{number}", "node", column.name, column.type)
    yield _YED_KEYS
    yield f'<graph edgedefault="directed">{_data("g", attributes)}\n'


def _key(key: str, scope: str, name: str, kind: str) -> str:
    return f'<key id="{key}" for="{scope}" attr.name="{escape_attribute(name)}" attr.type="{kind}"/>\n'


def _nodes(contents: ExportContents, columns: list[Column]) -> Iterator[str]:
    escaped = cache(escape)  # most values recur
    colors = {community.id: community.color for community in contents.graph.communities}
    color_data = {color: _data("n", _color_attributes(color)) for color in colors.values()}
    cells: defaultdict[str, str] = defaultdict(str)
    for number, column in enumerate(columns):
        for node, value in column.values.items():
            cells[node] += f'<data key="p{number}">{escaped(_text(value))}</data>'
    for node, attributes in contents.graph.nodes.items():
        color = colors[attributes["community"]]
        x, y = contents.layout.places[node]
        radius = contents.radii[node]
        day = _data("n", {f"date{NUMBER}": day_number(attributes["date"])}) if "date" in attributes else ""
        # yEd's markup goes first. Gephi and NetworkX read some of it too, and let the later value win.
        yield (
            f'<node id="{escape_attribute(node)}">{_yed_node(attributes["label"], color, x, y, radius)}'
            f"{_data('n', attributes, escaped)}{day}{color_data[color]}"
            f'<data key="n_x">{x}</data><data key="n_y">{y}</data><data key="n_size">{radius}</data>'
            f"{cells.get(node, '')}</node>\n"
        )


def _color_attributes(color: str) -> Attributes:
    return dict(zip("rgb", bytes.fromhex(color[1:]), strict=True), color=color)


def _edges(links: list[Attributes]) -> Iterator[bytes]:
    """Yield the edges. They are most of the file, so each text is escaped and encoded only once."""
    quoted = cache(lambda text: escape_attribute(text).encode())
    escaped = cache(lambda text: escape(text).encode())
    kind = cache(_edge_kind)
    for batch in in_batches(links):
        parts: list[bytes] = []
        for link in batch:
            parts += b'<edge source="', quoted(link["source"]), b'" target="', quoted(link["target"]), b'"'
            parts.append(kind(link.get("property"), *_KIND_OF_EDGE(link)))
            parts += b'<data key="e_source_file">', escaped(link["source_file"]), b"</data>"
            parts += b'<data key="e_source_location">', escaped(link["source_location"]), b"</data>"
            parts += b'<data key="e_context">', escaped(link["context"]), b"</data>"
            if "anchors" in link:
                parts += b'<data key="e_anchors">', escaped(_text(link["anchors"])), b"</data>"
            parts.append(b"</edge>\n")
        yield b"".join(parts)


def _edge_kind(name: str | None, key: str, relation: str, confidence: str, score: float, weight: int) -> bytes:
    """Return the end of the start tag, and the data, that all edges of one kind share."""
    attributes = {"label": key, "key": key, "relation": relation, "confidence": confidence}
    if name:
        attributes["property"] = name
    # An edge has no id: it would have to be unique in the file, and NetworkX would take it for the edge's key.
    # Gephi merges the edges between two nodes unless they differ in the attribute `label`. Data does not count.
    return (
        f' label="{escape_attribute(key)}">{_yed_edge(name)}{_data("e", attributes)}'
        f'<data key="e_confidence_score">{score}</data><data key="e_weight">{weight}</data>'
    ).encode()


def _yed_node(label: str, color: str, x: float, y: float, radius: float) -> str:
    """Return a coloured disc with its label below. yEd places a node by its top left corner."""
    return (
        '<data key="nodelabel"><y:ShapeNode>'
        f'<y:Geometry x="{x - radius:.1f}" y="{y - radius:.1f}" width="{2 * radius}" height="{2 * radius}"/>'
        f'<y:Fill color="{color}" transparent="false"/>'
        f'<y:NodeLabel modelName="sides" modelPosition="s" fontSize="8">{_yed_text(label)}</y:NodeLabel>'
        '<y:Shape type="ellipse"/></y:ShapeNode></data>'
    )


def _yed_edge(name: str | None) -> str:
    """Return an arrow, labelled only if the link has a name: thousands of `links_to` would hide the graph."""
    label = f"<y:EdgeLabel>{_yed_text(name)}</y:EdgeLabel>" if name else ""
    return f'<data key="edgelabel"><y:PolyLineEdge><y:Arrows target="standard"/>{label}</y:PolyLineEdge></data>'


def _yed_text(label: str) -> str:
    """Escape a label. yEd would render one that starts with `<html>`."""
    return escape(f" {label}" if label.startswith("<") else label)


def _text(value: object) -> str:
    return value if isinstance(value, str) else orjson.dumps(value).decode()


def _data(scope: str, attributes: Attributes, escaped: Callable[[str], str] = escape) -> str:
    """Return a `data` element for each attribute but the id."""
    return "".join(
        [
            f'<data key="{scope}_{name}">{escaped(_text(value))}</data>'
            for name, value in attributes.items()
            if name != "id"
        ]
    )
