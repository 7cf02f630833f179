"""graph.html: the viewer in `exporters/viewer/`, pyvis's build of vis-network and the graph, in one offline file."""

import re
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from string import Template

import orjson

from graphify.errors import GraphifyError
from graphify.export.contents import Contents, asset
from graphify.export.markup import escape
from graphify.notes.scan import SIGNATURE


def render(contents: Contents) -> Iterator[bytes]:
    scripts = {"library": _vis_network(), "viewer": asset("viewer/viewer.js")}
    # The page may run these two scripts and nothing else, and may fetch nothing.
    hashes = " ".join(f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'" for script in scripts.values())
    page = Template(asset("viewer/viewer.html")).substitute(
        scripts,
        signature=SIGNATURE,
        script_hashes=hashes,
        title=escape(contents.vault_name),
        summary=contents.summary(),
        style=asset("viewer/viewer.css"),
        data=orjson.dumps(_data(contents)).decode().replace("<", "\\u003c"),
    )
    yield page.encode()


def _data(contents: Contents) -> dict[str, object]:
    """Rows, not objects, to keep the file small. `viewer.js` names their columns."""
    graph, layout = contents.graph, contents.layout
    numbers = {node: number for number, node in enumerate(graph.nodes)}
    return {
        "communities": [(one.id, one.name, one.color, *layout.discs[one.id]) for one in graph.communities],
        "nodes": [
            (node, about["label"], about["kind"], about["community"], contents.radii[node], *layout.places[node])
            for node, about in graph.nodes.items()
        ],
        "links": [
            (
                numbers[link["source"]],
                numbers[link["target"]],
                link.get("property", link["relation"]),
                link["source_location"],
                link["context"],
            )
            for link in graph.links
        ],
    }


def _vis_network() -> str:
    """Read from pyvis's folder: importing pyvis loads IPython, and its own page needs the network."""
    spec = find_spec("pyvis")
    if spec is None or spec.origin is None:
        raise GraphifyError("graph.html needs pyvis; install it with `pip install pyvis==0.3.2`")
    script = (Path(spec.origin).parent / "lib" / "vis-9.1.2" / "vis-network.min.js").read_text(encoding="utf-8")
    return re.sub(r"//# sourceMappingURL=\S+", "", script)
