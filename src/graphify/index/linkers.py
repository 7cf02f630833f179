"""Edges that take more than one file to work out. A linker is a module here with `update(index, changed)`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from hashlib import blake2b
from importlib import import_module
from typing import Any, NamedTuple

import orjson

from graphify.index.database import Index
from graphify.sql import EACH, each

_LINKERS: tuple[str, ...] = ("code_edges", "references", "concepts")


class Edge(NamedTuple):
    source: str
    target: str
    relation: str
    cited: str  # the path of the file that says so
    line: int
    context: str
    confidence: str = "EXTRACTED"
    score: float = 1.0
    times: int = 1
    property: str = ""


class Node(NamedTuple):
    id: str
    kind: str  # symbol or concept
    label: str
    path: str = ""  # of the file that it is in
    line: int = 0
    type: str = ""
    text: str = ""


def link(index: Index, changed: Collection[str]) -> None:
    """`changed` are the paths that came, changed or went. A vault of notes alone loads no linker."""
    has_sources = index.execute("SELECT 1 FROM facts LIMIT 1").fetchone() is not None
    if has_sources or index.read_meta("linked"):
        for name in _LINKERS:
            import_module(f"graphify.index.{name}").update(index, changed)
        index.write_meta("linked", has_sources)


def facts_of(index: Index, *readers: str) -> Iterator[tuple[str, Any]]:
    """Each such file's path, and its reading's `facts`."""
    query = f"SELECT path, facts FROM files JOIN facts USING (id) WHERE reader IN {EACH} ORDER BY path"
    return ((path, orjson.loads(facts)) for path, facts in index.execute(query, [each(readers)]).fetchall())


def replace_edges(index: Index, linker: str, edges: Iterable[Edge]) -> None:
    """Make these the linker's edges. A digest for each file tells which to write, without reading any back."""
    by_file = defaultdict(list)
    for edge in edges:
        by_file[edge.cited].append(edge)
    new = {path: blake2b(orjson.dumps(some, tuple), digest_size=8).hexdigest() for path, some in by_file.items()}
    old = orjson.loads(index.read_meta(f"edges of {linker}") or "{}")
    if changed := {path for path, _ in old.items() ^ new.items()}:
        index.execute(
            f"DELETE FROM edges WHERE linker = ? AND linker != '' AND cited IN {EACH}", [linker, each(changed)]
        )
        index.executemany(
            "INSERT INTO edges (source, target, relation, cited, line, context, confidence, score, count, property,"
            f" linker, name, written, subpath) VALUES ({'?, ' * 11}'', '', '')",
            [(*edge, linker) for edge in sorted({edge for path in changed for edge in by_file[path]})],
        )
        index.write_meta(f"edges of {linker}", orjson.dumps(new))


def replace_nodes(index: Index, linker: str, nodes: Iterable[Node]) -> None:
    """Two linkers may both have a node."""
    old = set(index.execute("SELECT id, kind, label, path, line, type, text FROM nodes WHERE linker = ?", [linker]))
    new = set(nodes)
    index.executemany("DELETE FROM nodes WHERE id = ? AND linker = ?", [(node[0], linker) for node in old - new])
    index.executemany(
        "INSERT INTO nodes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [(*node, linker) for node in sorted(new - old)]
    )
