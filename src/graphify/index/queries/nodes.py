"""The graph's nodes: files, symbols of code, and concepts."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from graphify.index.queries.base import Queries
from graphify.sql import EACH, each


class Node(NamedTuple):
    id: str
    kind: str  # symbol or concept
    label: str
    path: str
    line: int
    type: str
    text: str  # a symbol's docstring


class NodeQueries(Queries):
    def graph_files(self) -> Iterable[tuple[Any, ...]]:
        """Return the path, kind, type, tags, aliases, properties and reader of each file that is not hidden."""
        return self.execute(
            "SELECT path, kind, type, tags, aliases, properties, reader"
            " FROM files LEFT JOIN details USING (id) LEFT JOIN facts USING (id) WHERE NOT hidden"
        )

    def nodes(self, *, linker: str | None = None) -> list[Node]:
        """Return the symbols and concepts, or those that one linker made."""
        query = f"SELECT {', '.join(Node._fields)} FROM nodes WHERE linker = coalesce(?, linker)"
        return list(map(Node._make, self.execute(query, [linker])))

    def nodes_starting(self, start: str) -> list[str]:
        """Return the ids that go on from `start`."""
        rows = self.execute("SELECT id FROM nodes WHERE id > ?1 AND id < ?1 || char(1114111)", [start])
        return [node for (node,) in rows]

    def symbols_ending(self, end: str) -> list[str]:
        """Return the ids of the symbols that end so, in order."""
        query = "SELECT id FROM nodes WHERE kind = 'symbol' AND substr(id, -length(?1)) = ?1 ORDER BY id"
        return [node for (node,) in self.execute(query, [end])]

    def calls_to(self, symbols: Iterable[str], limit: int) -> list[tuple[str, str, str, float]]:
        """Return the caller, the symbol called, the file and the score of the surest calls."""
        return self.execute(
            f"SELECT source, target, cited, score FROM edges WHERE target IN {EACH} AND relation = 'calls'"
            " AND confidence != 'AMBIGUOUS' ORDER BY score DESC, source, target LIMIT ?",
            [each(symbols), limit],
        ).fetchall()

    def is_code(self, path: str) -> bool:
        """Return whether the file was read as code."""
        query = "SELECT 1 FROM files JOIN facts USING (id) WHERE path = ? AND reader = 'code'"
        return bool(self.execute(query, [path]).fetchone())

    def has_sources(self) -> bool:
        """Return whether any file was read as code or as a document."""
        return bool(self.execute("SELECT 1 FROM facts").fetchone())

    def has_own_code(self) -> bool:
        """Return whether there is code in the vault itself, joined folders aside."""
        return bool(self.execute("SELECT 1 FROM facts WHERE reader = 'code' AND NOT joined").fetchone())
