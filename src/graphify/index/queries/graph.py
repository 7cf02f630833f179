"""Queries for the graph: its edges (links, tags and mentions) and its nodes (files, symbols and concepts)."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple

from graphify.index.queries.files import Queries, is_research
from graphify.support.sql import EACH, each

End = Literal["source", "target"]
OTHER_END: dict[End, End] = {"source": "target", "target": "source"}
_IS_LINK = "relation != 'mentions' AND source != target"  # false too for a link to a hidden file, whose target is NULL
HAS_CODE = "reader IN ('code', 'notebook', 'mdx')"  # SQL for a file that may import, and be named as code is
# Stepping from each tag to the next is far quicker than reading every use of every tag.
_NEXT_TAG = "SELECT min(target) FROM main.edges WHERE target > tag AND target < 'tag;'"
_EACH_TAG = f"WITH RECURSIVE tags (tag) AS (SELECT 'tag:' UNION SELECT ({_NEXT_TAG}) FROM tags WHERE tag NOT NULL)"
IS_WRITTEN = "relation NOT IN ('tagged', 'mentions') AND linker = ''"  # SQL for an edge that a note spells out
_HIDDEN_LINKS = """
SELECT path, written FROM edges JOIN files ON path = source
WHERE target IS NULL AND relation = 'links_to' AND lower(type) = 'journal'
"""
_UNOBVIOUS_LINKS = f"""
WITH namesakes AS (
    SELECT path FROM files WHERE stem IN (SELECT stem FROM files WHERE NOT hidden GROUP BY stem HAVING count(*) > 1)
)
SELECT DISTINCT source, written, target FROM edges AS link NOT INDEXED WHERE {IS_WRITTEN} AND CASE
    WHEN target IS NULL THEN NOT instr(written, '/')
        AND EXISTS (SELECT 1 FROM edges WHERE source = link.source AND +name = link.name AND target IS NOT NULL)
    WHEN target = written || '.md' THEN FALSE
    ELSE instr(written, '/') OR substr(target, -length(written) - 4) != '/' || written || '.md' OR target IN namesakes
END ORDER BY 1, 2
"""


class IndexedLink(NamedTuple):
    """A link, tag or mention as the index has it."""

    source: str
    target: str  # None where it leads to a hidden file
    relation: str
    written: str
    subpath: str
    line: int
    context: str
    score: float
    property: str  # the name of the one that holds the link, if any


class AdjacentEdge(NamedTuple):
    """A link as seen from one of its ends."""

    other: str
    relation: str
    property: str
    confidence: str
    line: int
    context: str
    cited: str  # the file that `line` is in, if that is not the source
    strength: float


class DerivedNode(NamedTuple):
    """A node that is no file or tag: a symbol of code, or a concept."""

    id: str
    kind: str  # symbol or concept
    label: str
    path: str = ""  # of the file that it is in
    line: int = 0
    type: str = ""
    text: str = ""  # a symbol's docstring


class GraphQueries(Queries):
    """Queries for links and nodes."""

    def links_to(self, *nodes: str) -> list[IndexedLink]:
        """Return the links that lead to any of the nodes."""
        return self._links(f"edges WHERE target IN {EACH}", each(nodes))

    def links_from(self, *nodes: str) -> list[IndexedLink]:
        """Return the links that start at any of the nodes."""
        return self._links(f"edges WHERE source IN {EACH}", each(nodes))

    def links_named(self, name: str, *, unnarrowed: bool = False) -> list[IndexedLink]:
        """Return the links whose target depends on which files have this name."""
        return self._links(f"{'main.' if unnarrowed else ''}edges WHERE name = ? AND relation != 'mentions'", name)

    def written_links(self) -> list[IndexedLink]:
        """Return the links that notes spell out, but for tags and those to hidden files."""
        return self._links("edges WHERE target IS NOT NULL AND relation NOT IN ('tagged', 'mentions') AND linker = ''")

    def unobvious_links(self) -> list[tuple[str, str, str | None]]:
        """Return the source, spelling and target of each written link whose spelling does not give its target away.

        Most links spell a note's whole path, or a file name that only one note has. The target is None for a name that
        leads to a hidden file, in a note that also links a visible one of that name.
        """
        return self.execute(_UNOBVIOUS_LINKS).fetchall()

    def is_linked(self, node: str) -> bool:
        """Return whether any link leads to the node."""
        return bool(self.execute("SELECT 1 FROM edges WHERE target = ?", [node]).fetchone())

    def linked(self, nodes: Iterable[str]) -> list[str]:
        """Return those of the nodes that a link leads to."""
        is_linked = "EXISTS (SELECT 1 FROM edges WHERE target = value)"
        return self.column(f"SELECT value FROM json_each(?) WHERE {is_linked}", each(nodes))

    def linking(self, nodes: Iterable[str], limit: int = -1) -> list[str]:
        """Return the other nodes that link to any of these, or are tagged with it. A mention is no link."""
        query = f"SELECT DISTINCT source FROM edges WHERE target IN {EACH} AND {_IS_LINK} LIMIT ?"
        return self.column(query, each(nodes), limit)

    def targets(self, nodes: Iterable[str]) -> dict[str, list[str]]:
        """Return what each node links to or is tagged with, in order of id. One that has nothing is left out."""
        query = f"SELECT DISTINCT source, target FROM edges WHERE source IN {EACH} AND {_IS_LINK} ORDER BY 1, 2"
        found: dict[str, list[str]] = {}
        for source, target in self.execute(query, [each(nodes)]):
            found.setdefault(source, []).append(target)
        return found

    def link_counts(self, nodes: Iterable[str]) -> dict[str, int]:
        """Return how many `targets` each node has."""
        query = f"SELECT source, count(DISTINCT target) FROM edges WHERE source IN {EACH} AND {_IS_LINK} GROUP BY 1"
        return dict(self.execute(query, [each(nodes)]))

    def edges(self, node: str, end: End, strength: Callable[[str, float], float]) -> list[AdjacentEdge]:
        """Return the links of which `node` is the `end`. `strength` weighs each by its relation and score."""
        columns = f"{OTHER_END[end]}, relation, property, confidence, line, context, cited, score"
        rows = self.execute(f"SELECT {columns} FROM edges WHERE {end} = ? AND source != target", [node])
        return [AdjacentEdge._make((*row[:-1], strength(row[1], row[-1]))) for row in rows]

    def degree(self, nodes: Sequence[str], end: End) -> int:
        """Return how many other nodes have a link of which one of a few `nodes` is the `end`."""
        among = f"{end} IN ({', '.join('?' * len(nodes))})"
        query = f"SELECT count(DISTINCT {OTHER_END[end]}) FROM edges WHERE {among} AND source != target"
        return int(self.execute(query, nodes).fetchone()[0])

    def adjacency(self) -> Iterable[tuple[str, str, str, float]]:
        """Return each distinct source, target, relation and score."""
        return self.execute("SELECT DISTINCT source, target, relation, score FROM edges WHERE source != target")

    def tagged(self, tag: str, link: str) -> set[int]:
        """Return the ids of the files that have this tag or one nested in it, or that link to the node `link`."""
        targets = "target IN (?1, ?2) OR (target > ?1 || '/' AND target < ?1 || '0')"
        return set(self.column(f"SELECT id FROM edges JOIN files ON path = source WHERE {targets}", tag, link))

    def tags(self, *, not_research: str) -> list[str]:
        """Return the nodes of the tags that notes other than research have, given the research folder."""
        research = f"SELECT path FROM files WHERE {is_research('?1')}"
        uses = f"SELECT 1 FROM edges WHERE target = tag AND source NOT IN ({research})"
        return self.column(f"{_EACH_TAG} SELECT tag FROM tags WHERE tag > 'tag:' AND EXISTS ({uses})", not_research)

    def all_tags(self) -> list[str]:
        """Return the nodes of all tags."""
        return self.column(f"{_EACH_TAG} SELECT tag FROM tags WHERE EXISTS (SELECT 1 FROM edges WHERE target = tag)")

    def all_names(self) -> list[tuple[str, str]]:
        """Return every title, alias and tag, with its node."""
        tags = "SELECT DISTINCT lower(written), target FROM edges WHERE relation = 'tagged'"
        return self.execute(f"SELECT name, path FROM names UNION {tags}").fetchall()

    def supersessions(self) -> list[tuple[str, str]]:
        """Return each superseded note with one that supersedes it, the oldest successor first."""
        return self.execute(
            "SELECT target, source FROM main.edges INDEXED BY edges_superseding JOIN files ON path = source"
            " WHERE lower(property) = 'supersedes' AND target != source"
            " AND relation != 'relates' ORDER BY date, source"  # a canvas is a sketch: its arrows retire nothing
        ).fetchall()

    def graph_links(self) -> Iterable[tuple[Any, ...]]:
        """Return every link, in plain tuples, which a large graph reads and sorts much faster."""
        columns = "source, target, relation, property, -score, line, context, written, confidence, count, cited"
        return self.execute(f"SELECT {columns} FROM edges WHERE target IS NOT NULL")

    def link_anchors(self, source: str | None = None) -> dict[tuple[str, str, str, str], list[str]]:
        """Return the distinct headings and blocks that links point to, by source, target, relation and property."""
        # Rows were added as the links are written. Only `main.edges` knows that order, but it is not narrowed.
        rows = self.execute(
            "SELECT source, target, relation, property, subpath FROM main.edges"
            f" WHERE {'source = ?' if source else '? IS NULL'} AND subpath NOT IN ('', '#')"
            " AND (cited = '' OR EXISTS (SELECT 1 FROM files WHERE path = cited)) ORDER BY cited, line, rowid",
            [source],
        )
        found: dict[tuple[str, str, str, str], dict[str, None]] = {}
        for row in rows:
            found.setdefault(row[:-1], {})[row[-1]] = None
        return {link: list(anchors) for link, anchors in found.items()}

    def _links(self, where: str, *values: str) -> list[IndexedLink]:
        rows = self.execute(f"SELECT {', '.join(IndexedLink._fields)} FROM {where}", values)
        return list(map(IndexedLink._make, rows))

    def graph_files(self) -> Iterable[tuple[Any, ...]]:
        """Return the path, kind, type, date, tags, aliases, properties, fields and reader of each visible file."""
        visible = "files LEFT JOIN details USING (id) LEFT JOIN facts USING (id) WHERE NOT hidden"
        return self.execute(f"SELECT path, kind, type, date, tags, aliases, properties, fields, reader FROM {visible}")

    def nodes(self, *, linker: str | None = None) -> list[DerivedNode]:
        """Return the symbols and concepts, or those that one linker made."""
        query = f"SELECT {', '.join(DerivedNode._fields)} FROM nodes WHERE linker = coalesce(?, linker)"
        return list(map(DerivedNode._make, self.execute(query, [linker])))

    def nodes_starting(self, start: str) -> list[str]:
        """Return the node ids that have `start` as a prefix."""
        return self.column("SELECT id FROM nodes WHERE id > ?1 AND id < ?1 || char(1114111)", start)

    def symbols_ending(self, end: str) -> list[str]:
        """Return the ids of the symbols that have `end` as a suffix, in order."""
        query = "SELECT id FROM nodes WHERE kind = 'symbol' AND substr(id, -length(?1)) = ?1 ORDER BY id"
        return self.column(query, end)

    def calls_to(self, symbols: Iterable[str], limit: int) -> list[tuple[str, str, str, float]]:
        """Return the caller, the symbol called, the file and the score of the surest calls."""
        return self.execute(
            f"SELECT source, target, cited, score FROM edges WHERE target IN {EACH} AND relation = 'calls'"
            " AND confidence != 'AMBIGUOUS' ORDER BY score DESC, source, target LIMIT ?",
            [each(symbols), limit],
        ).fetchall()

    def is_code(self, path: str) -> bool:
        """Return whether the file was read as code."""
        query = f"SELECT 1 FROM files JOIN facts USING (id) WHERE path = ? AND {HAS_CODE}"
        return bool(self.execute(query, [path]).fetchone())

    def has_sources(self) -> bool:
        """Return whether any file was read as code or as a document."""
        return bool(self.execute("SELECT 1 FROM facts").fetchone())

    def has_own_code(self) -> bool:
        """Return whether there is code in the vault itself, joined folders aside."""
        return bool(self.execute("SELECT 1 FROM facts WHERE reader = 'code' AND NOT joined").fetchone())


def hidden_links(index: Queries) -> dict[str, frozenset[str]]:
    """Return, for each journal note, the targets of its links to private or excluded notes, as written."""
    found: dict[str, set[str]] = {}
    for path, written in index.execute(_HIDDEN_LINKS):
        found.setdefault(path, set()).add(written)
    return {path: frozenset(targets) for path, targets in found.items()}


def hidden_links_in(index: Queries, path: str) -> frozenset[str]:
    """Return the `hidden_links` of one note. A note that is no journal has none."""
    return frozenset(written for _, written in index.execute(f"{_HIDDEN_LINKS} AND source = ?", [path]))
