"""graph.json: NetworkX node-link data, a node or link to a line, so that `grep` and `diff` work on it."""

from collections.abc import Iterable, Iterator, Sequence

import orjson

from graphify.export.contents import ExportContents, in_batches
from graphify.export.markup import json_lines
from graphify.graph.model import Attributes


def render(contents: ExportContents, links: Iterable[bytes] | None = None) -> Iterator[bytes]:
    """Yield the file in chunks. `links` is what `render_links` gave, if that was run ahead."""
    graph = contents.graph
    yield b'{"directed":true,"multigraph":true,\n"graph":' + orjson.dumps(graph.attributes())
    yield from _array(b"nodes", [*graph.nodes.values()])
    yield from render_links(contents) if links is None else links
    yield b"}\n"


def render_links(contents: ExportContents) -> Iterator[bytes]:
    """Yield the part of the file that does not depend on the communities."""
    return _array(b"links", contents.graph.links)


def _array(key: bytes, items: Sequence[Attributes]) -> Iterator[bytes]:
    yield b',\n"%s":[' % key
    for number, batch in enumerate(in_batches(items, size=100)):
        yield b",\n" if number else b"\n"
        yield json_lines(batch)
    yield b"\n]"
