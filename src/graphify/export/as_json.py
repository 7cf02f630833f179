"""graph.json: NetworkX node-link data, a node or link to a line, so that `grep` and `diff` work on it."""

from collections.abc import Iterable, Iterator

import orjson

from graphify.export.contents import Contents
from graphify.graph.model import Attributes


def render(contents: Contents) -> Iterator[bytes]:
    graph = contents.graph
    yield b'{"directed":true,"multigraph":true,\n"graph":'
    yield orjson.dumps(graph.attributes())
    yield b',\n"nodes":['
    yield from _lines(graph.nodes.values())
    yield b'\n],\n"links":['
    yield from _lines(graph.links)
    yield b"\n]}\n"


def _lines(items: Iterable[Attributes]) -> Iterator[bytes]:
    for number, item in enumerate(items):
        yield (b",\n" if number else b"\n") + orjson.dumps(item)
