"""Run the linkers: the modules whose `update(index, changed)` makes edges that take several files to work out."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from hashlib import blake2b
from importlib import import_module
from typing import NamedTuple

import orjson

from graphify.index.database import Index
from graphify.index.queries.graph import DerivedNode
from graphify.support.sql import EACH, each


class DerivedEdge(NamedTuple):
    """An edge that a linker made."""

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


def link(index: Index, changed: Collection[str]) -> None:
    """Run each linker on the paths that came, changed or went. A vault of notes alone loads no linker."""
    has_sources = index.has_sources()
    if has_sources or index.read_meta("linked"):
        for name in ("code_edges", "page_links", "references", "concepts"):
            import_module(f"graphify.index.{name}").update(index, changed)
        index.write_meta("linked", has_sources)


def replace_edges(index: Index, linker: str, edges: Iterable[DerivedEdge]) -> None:
    """Make these the linker's edges. A digest for each file tells which to write, without reading any back."""
    by_file = defaultdict(list)
    for edge in edges:
        by_file[edge.cited].append(edge)
    new = {path: blake2b(orjson.dumps(rows, tuple), digest_size=8).hexdigest() for path, rows in by_file.items()}
    old = orjson.loads(index.read_meta(f"edges of {linker}") or "{}")
    if changed := {path for path, _ in old.items() ^ new.items()}:
        delete = f"DELETE FROM edges WHERE linker = ? AND linker != '' AND cited IN {EACH}"
        index.execute(delete, [linker, each(changed)])
        index.executemany(
            "INSERT INTO edges (source, target, relation, cited, line, context, confidence, score, count, property,"
            f" linker, name, written, subpath) VALUES ({'?, ' * 11}'', '', '')",
            [(*edge, linker) for edge in sorted({edge for path in changed for edge in by_file[path]})],
        )
        index.write_meta(f"edges of {linker}", orjson.dumps(new))


def replace_nodes(index: Index, linker: str, nodes: Iterable[DerivedNode]) -> None:
    """Make these the linker's nodes. Two linkers may both have a node."""
    old = set(index.nodes(linker=linker))
    new = set(nodes)
    index.executemany("DELETE FROM nodes WHERE id = ? AND linker = ?", [(node.id, linker) for node in old - new])
    added = [(*node, linker) for node in sorted(new - old)]
    index.executemany("INSERT INTO nodes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", added)
