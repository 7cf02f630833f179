"""graph.graphml, for Gephi, yEd, Cytoscape and NetworkX. GraphML has no lists or maps, so those are JSON text.

NetworkX's writer builds the whole document in memory and takes several times as long.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from operator import itemgetter

from graphify.export.columns import NUMBER, Column, day_number, property_columns
from graphify.export.contents import ExportContents, in_batches
from graphify.export.markup import escape, escape_all, escape_attribute, escape_attributes, filled, tenths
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


def render(contents: ExportContents, links: Iterable[bytes] | None = None) -> Iterator[bytes]:
    """Yield the file in chunks. `links` is what `render_links` gave, if that was run ahead."""
    graph = contents.graph
    columns = property_columns(graph.nodes, reserved=_RESERVED)
    yield "".join(_head(graph.attributes(), columns)).encode()
    yield from _nodes(contents, columns)
    yield from render_links(contents) if links is None else links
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


def _nodes(contents: ExportContents, columns: list[Column]) -> Iterator[bytes]:
    """Yield the nodes. Those with the same attributes and colour share a template, and are filled in together."""
    colors = {community.id: community.color for community in contents.graph.communities}
    template = cache(_node_template)
    cells: defaultdict[str, Attributes] = defaultdict(dict)
    for number, column in enumerate(columns):
        key = f"p{number}"
        for node, value in column.values.items():
            cells[node][key] = value
    for batch in in_batches([*contents.graph.nodes]):
        templates: list[bytes] = []
        values: list[object] = []
        for node, node_id in zip(batch, escape_attributes(batch), strict=True):
            about = contents.graph.nodes[node]
            x, y = contents.layout.places[node]
            radius = contents.radii[node]
            _, *attributes = about.values()  # the first is the id
            templates += b'<node id="', node_id.replace(b"%", b"%%")
            templates.append(template(tuple(about), colors[about["community"]], tuple(cells[node])))
            # yEd places a node by its top left corner.
            values += tenths(x - radius), tenths(y - radius), 2 * radius, 2 * radius, _yed_label(about["label"])
            values += attributes
            if "date" in about:
                values.append(day_number(about["date"]))
            values += x, y, radius, *cells[node].values()
        yield filled(templates, values)


def _node_template(names: tuple[str, ...], color: str, cells: tuple[str, ...]) -> bytes:
    """Return what follows a node's id, with a `%b` for each value that `_nodes` gives."""
    own = [*names[1:], f"date{NUMBER}"] if "date" in names else names[1:]
    red_green_blue = dict(zip("rgb", bytes.fromhex(color[1:]), strict=True))
    # yEd's markup goes first. Gephi and NetworkX read some of it too, and let the later value win.
    return (
        '"><data key="nodelabel"><y:ShapeNode><y:Geometry x="%b" y="%b" width="%b" height="%b"/>'
        f'<y:Fill color="{color}" transparent="false"/>'
        '<y:NodeLabel modelName="sides" modelPosition="s" fontSize="8">%b</y:NodeLabel>'
        '<y:Shape type="ellipse"/></y:ShapeNode></data>'
        f"{_blank_data(f'n_{name}' for name in own)}{_data('n', {**red_green_blue, 'color': color})}"
        f"{_blank_data(['n_x', 'n_y', 'n_size', *cells])}</node>\n"
    ).encode()


def render_links(contents: ExportContents) -> Iterator[bytes]:
    """Yield the edges, which do not depend on the communities. What recurs in them is escaped only once."""
    graph = contents.graph
    ids = dict(zip(graph.nodes, escape_attributes(graph.nodes), strict=True))
    kind = cache(_edge_kind)
    location = cache(_edge_location)
    for batch in in_batches(graph.links):
        contexts = escape_all([link["context"] for link in batch])
        anchors = iter(escape_all([link["anchors"] for link in batch if "anchors" in link]))
        parts: list[bytes] = []
        for link, context in zip(batch, contexts, strict=True):
            parts += (
                b'<edge source="',
                ids[link["source"]],
                b'" target="',
                ids[link["target"]],
                kind(_KIND_OF_EDGE(link), link.get("property")),
                ids[link["source_file"]],
                location(link["source_location"]),
                context,
            )
            if "anchors" in link:
                parts += b'</data><data key="e_anchors">', next(anchors)
            parts.append(b"</data></edge>\n")
        yield b"".join(parts)


def _edge_kind(kind: tuple[str, str, str, float, int], name: str | None) -> bytes:
    """Return what stands between an edge's target and its source file, which all edges of one kind share."""
    key, relation, confidence, score, weight = kind
    attributes = {"label": key, "key": key, "relation": relation, "confidence": confidence}
    if name:
        attributes["property"] = name
    # An edge has no id: it would have to be unique in the file, and NetworkX would take it for the edge's key.
    # Gephi merges the edges between two nodes unless they differ in the attribute `label`. Data does not count.
    return (
        f'" label="{escape_attribute(key)}">{_yed_edge(name)}{_data("e", attributes)}'
        f'<data key="e_confidence_score">{score}</data><data key="e_weight">{weight}</data>'
        '<data key="e_source_file">'
    ).encode()


def _edge_location(location: str) -> bytes:
    """Return what stands between an edge's source file and its context."""
    return f'</data><data key="e_source_location">{escape(location)}</data><data key="e_context">'.encode()


def _yed_edge(name: str | None) -> str:
    """Return an arrow, labelled only if the link has a name: thousands of `links_to` would hide the graph."""
    label = f"<y:EdgeLabel>{escape(_yed_label(name))}</y:EdgeLabel>" if name else ""
    return f'<data key="edgelabel"><y:PolyLineEdge><y:Arrows target="standard"/>{label}</y:PolyLineEdge></data>'


def _yed_label(label: str) -> str:
    """yEd would render a label that starts with `<html>`."""
    return f" {label}" if label.startswith("<") else label


def _blank_data(keys: Iterable[str]) -> str:
    """Return a `data` element for each key, with `%b` for its value."""
    return "".join(f'<data key="{key}">%b</data>' for key in keys)


def _data(scope: str, attributes: Attributes) -> str:
    """Return a `data` element for each attribute."""
    template = _blank_data(f"{scope}_{name}" for name in attributes)
    return filled([template.encode()], [*attributes.values()]).decode()
