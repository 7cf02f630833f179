"""graph.json: NetworkX node-link data, a node or link to a line, so that `grep` and `diff` work on it."""

from collections.abc import Iterator

import orjson

from graphify.export.contents import ExportContents


def render(contents: ExportContents) -> Iterator[bytes]:
    """Yield the file in chunks."""
    graph = contents.graph
    yield b'{"directed":true,"multigraph":true,\n"graph":' + orjson.dumps(graph.attributes())
    for key, items in ((b"nodes", graph.nodes.values()), (b"links", graph.links)):
        yield b',\n"%s":[' % key
        for number, item in enumerate(items):
            yield (b",\n" if number else b"\n") + orjson.dumps(item)
        yield b"\n]"
    yield b"}\n"
