"""graph.html: the viewer in `exporters/viewer/`, pyvis's build of vis-network and the graph, in one offline file."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from hashlib import sha256
from html import unescape
from importlib.util import find_spec
from pathlib import Path
from string import Template

import orjson

from graphify.errors import GraphifyError
from graphify.export.contents import ExportContents, asset
from graphify.export.markup import escape
from graphify.graph.model import Attributes, was_read
from graphify.graph.strength import strength
from graphify.graph.topics import joined_links
from graphify.notes.exports import SIGNATURE
from graphify.notes.paths import normalise, unit_of
from graphify.support.words import ACCENTS, CJK, PLAIN_LETTERS

# One script in one scope. A file may call into any other, but on loading it may use only those before it.
_SOURCES = (
    *("dom", "data", "state", "search", "paths", "excerpt", "filters", "theme"),
    *("map", "camera", "paint", "labels", "pointer", "pages", "panel", "keyboard", "history", "main"),
)
_ESCAPE_OR_CODE = re.compile(r"\\(.)|`([^`]+)`")

_LinkKind = tuple[str, str | None, str, float]  # relation, property, confidence and score


def scripts() -> dict[str, str]:
    """Return the page's two scripts, and their hashes for a policy that lets it run nothing else."""
    # Read from pyvis's folder. Importing pyvis loads IPython and NetworkX, which would slow down every build.
    spec = find_spec("pyvis")
    if spec is None or spec.origin is None:
        raise GraphifyError("graph.html needs pyvis; install it with `pip install pyvis==0.3.2`")
    library = (Path(spec.origin).parent / "lib" / "vis-9.1.2" / "vis-network.min.js").read_text(encoding="utf-8")
    library = re.sub(r"//# sourceMappingURL=\S+", "", library)
    viewer = "\n".join(['"use strict";', *(asset(f"viewer/{name}.js") for name in _SOURCES)])
    hashes = [f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'" for script in (library, viewer)]
    return {"library": library, "viewer": viewer, "script_hashes": " ".join(hashes)}


def render(contents: ExportContents, links: Iterable[bytes] | None = None) -> Iterator[bytes]:
    """Yield the file in chunks. `links` is what `render_links` gave, if that was run ahead."""
    values = scripts() | {
        "signature": SIGNATURE,
        "title": escape(contents.vault_name),
        "summary": contents.summary(),
        "style": asset("viewer/viewer.css"),
    }
    before, after = (Template(half).substitute(values) for half in asset("viewer/viewer.html").split("$data"))
    # The data is one JSON object. It has rows, not objects, to keep the file small, and `data.js` names their columns.
    yield before.encode() + b"{"
    yield _members(_node_data(contents))
    yield b","
    yield from render_links(contents) if links is None else links
    yield b"}" + after.encode()


def render_links(contents: ExportContents) -> Iterator[bytes]:
    """Yield the part of the data that does not depend on the communities."""
    nodes = {node: about for node, about in contents.graph.nodes.items() if node not in contents.tag_links}
    numbers = {node: number for number, node in enumerate(nodes)}  # in order of id, which settles ties in a path
    links = joined_links(contents.graph.nodes, contents.graph.links)
    rows, kinds = _links(links, numbers)
    units = {node: unit_of(node) for node, about in nodes.items() if about["kind"] != "note" and was_read(about)}
    data = {
        "link_kinds": [(kind, name, confidence, strength(kind, score)) for kind, name, confidence, score in kinds],
        "links": rows,
        "anchors": [(number, link["anchors"]) for number, link in enumerate(links) if "anchors" in link],
        "targets": list(_link_targets(contents, numbers)),
        "folding": {"accents": ACCENTS, "letters": PLAIN_LETTERS, "unspaced": CJK},
        "tag_links": [(missing, numbers[tag]) for missing, tag in contents.tag_links.items()],
        "units": [(numbers[node], unit) for node, unit in units.items() if unit != "L"],
    }
    yield _members(data)


def _members(data: Mapping[str, object]) -> bytes:
    """Return a JSON object without its braces, and with no `<` that could end the script that it stands in."""
    return orjson.dumps(data)[1:-1].replace(b"<", b"\\u003c")


def _node_data(contents: ExportContents) -> dict[str, object]:
    graph = contents.joined
    communities = [(group.id, group.name, group.color, *contents.layout.discs[group.id]) for group in graph.communities]
    nodes = [_node(contents, node, about) for node, about in graph.nodes.items()]
    return {"vault": contents.vault_name, "communities": communities, "nodes": nodes}


def _links(links: list[Attributes], numbers: dict[str, int]) -> tuple[list[tuple[object, ...]], list[_LinkKind]]:
    """Return a row for each link, and the kinds that the rows refer to by number."""
    kinds: dict[_LinkKind, int] = {}
    line_in = cache(lambda location: int(location[1:]))
    rows = []
    for link in links:
        source = link["source"]
        kind = link["relation"], link.get("property"), link["confidence"], link["confidence_score"]
        row: tuple[object, ...] = (
            numbers[source],
            numbers[link["target"]],
            kinds.setdefault(kind, len(kinds)),
            line_in(link["source_location"]),
            link["context"],
        )
        rows.append(row if link["source_file"] == source else (*row, numbers[link["source_file"]]))
    return rows, list(kinds)


def _link_targets(contents: ExportContents, numbers: dict[str, int]) -> Iterator[tuple[int, str, int | None]]:
    """Yield the source, spelling and target of the links that `linkTarget` in `data.js` cannot read off their name."""
    for source, written, target in contents.unobvious_links:
        if source not in numbers:
            continue
        number = numbers.get(contents.tag_links.get(target, target)) if target else None
        # A link that leads out of the graph is listed only if the reader sees it anyway, as text.
        if number is not None or _shows_link(contents, source, written):
            yield numbers[source], written, number


def _shows_link(contents: ExportContents, note: str, written: str) -> bool:
    """Return whether the note's opening or properties have a link that is spelled so."""
    about = contents.graph.nodes[note]
    properties = orjson.dumps([about.get("properties"), about.get("fields")]).decode()
    shown = normalise(unescape(contents.html_excerpts.get(note, "")) + properties)
    return re.search(rf'(data-to="|\[\[ *){re.escape(written)} *["#|\]\\]', shown) is not None


def _node(contents: ExportContents, node: str, about: Attributes) -> tuple[object, ...]:
    row: tuple[object, ...] = node, about["label"], about["kind"], about["community"], contents.radii[node]
    row += (*contents.layout.places[node], about.get("date"))
    if about["kind"] == "symbol":
        return (*row, _excerpt(contents, node), about["type"], [], [], None, int(about["source_location"][1:]))
    if not was_read(about):
        return row
    type_name = about.get("type") or ("code file" if about["file_type"] == "code" else about["file_type"])
    properties = about["properties"]
    if "fields" in about:
        fields = {name: value for name, value in about["fields"].items() if properties.get(name) is None}
        properties = properties | fields
    as_json = orjson.dumps(properties).decode()  # parsed only when the node is selected
    return (*row, _excerpt(contents, node), type_name, about.get("tags"), about.get("aliases"), as_json)


def _excerpt(contents: ExportContents, node: str) -> str | None:
    if node in contents.html_excerpts:
        return contents.html_excerpts[node]
    # Other files and symbols have one line whose only markup is escapes and code, so they need no Markdown parser.
    line = escape(contents.excerpts.get(node) or "")
    shown = _ESCAPE_OR_CODE.sub(lambda found: found[1] or f"<code>{found[2]}</code>", line)
    return f"<p>{shown}</p>" if shown else None
