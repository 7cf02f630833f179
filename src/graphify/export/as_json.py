"""graph.json: NetworkX node-link data, a node or link to a line, so that `grep` and `diff` work on it."""

from collections.abc import Iterator

import orjson

from graphify.export.contents import ExportContents, in_batches
from graphify.export.markup import json_lines


def render(contents: ExportContents) -> Iterator[bytes]:
    """Yield the file in chunks."""
    graph = contents.graph
    yield b'{"directed":true,"multigraph":true,\n"graph":' + orjson.dumps(graph.attributes())
    for key, items in ((b"nodes", [*graph.nodes.values()]), (b"links", graph.links)):
        yield b',\n"%s":[' % key
        for number, batch in enumerate(in_batches(items, size=100)):
            yield b",\n" if number else b"\n"
            yield json_lines(batch)
        yield b"\n]"
    yield b"}\n"
