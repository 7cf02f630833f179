"""Make nodes and edges from the extracted relations whose quotes are still in their files.

A quote is found by its fingerprint, which hides its words, so that no store keeps what a file no longer says.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, lru_cache, partial
from hashlib import blake2b
from pathlib import Path
from zlib import crc32

from graphify.index.concepts import concept_id, tags_by_key
from graphify.index.database import Index
from graphify.index.extractions import ExtractedRelation, changing_extractions, read_extractions
from graphify.index.linkers import DerivedEdge, replace_edges, replace_nodes
from graphify.index.phrases import key_of, spellings_of
from graphify.index.queries.graph import DerivedNode
from graphify.notes.names import name_key
from graphify.notes.paths import CONCEPT
from graphify.notes.sentences import MAX_QUOTE
from graphify.support.words import fold_word, term_pattern

_SCORE = 0.8
_Place = tuple[int, str]  # the line, and the quote as the file has it


def update(index: Index, root: Path) -> None:
    """Replace the extracted nodes and edges. Call it after the linkers, since a relation may name their nodes."""
    stored = read_extractions(root)
    named = {*stored.read, *(end for item in stored.items for end in (item.file, item.source, item.target))}
    if hidden := named.intersection(path for (path,) in index.execute("SELECT path FROM files WHERE hidden")):
        with changing_extractions(root) as stored:
            for path in hidden:
                stored.erase(path)
    if moves := _renamed(index, stored.read):
        with changing_extractions(root) as stored:
            for old in moves.keys() & stored.read.keys():
                stored.move(old, moves[old])
    ends = EndResolver(index)
    edges: dict[tuple[str, ...], DerivedEdge] = {}
    for item, place in _still_quoted(index, stored.items):
        source, target = ends.node(item.source or item.file), ends.node(item.target)
        if source and target:
            links = [(source, target, "relates", item.type)] if item.type else []
            # The file is linked to the concepts that it relates, or they would float apart from it.
            mentioned = [end for end in (source, target) if end in ends.labels or not item.type]
            links += [(item.file, end, "mentions", "") for end in mentioned]
            for start, end, relation, name in links:
                edge = DerivedEdge(start, end, relation, item.file, *place, "INFERRED", _SCORE, property=name)
                edges.setdefault((start, end, name, item.file), edge)
    kept = [edge for edge in edges.values() if edge.source != edge.target]
    used = {end for edge in kept for end in edge[:2]}
    concepts = [DerivedNode(node, "concept", label) for node, label in ends.labels.items() if node in used]
    replace_nodes(index, "claims", concepts)
    replace_edges(index, "claims", kept)


class EndResolver:
    """Finds the node for a relation's end. A name is the note, tag or concept that has it, or else a new concept."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._tags = tags_by_key(index)
        self.labels = dict(index.execute("SELECT id, label FROM nodes WHERE linker = 'concepts'"))
        self._concepts: dict[str, str] = {key_of(label): node for node, label in self.labels.items()}
        self.node: Callable[[str], str | None] = cache(self._node)

    def _node(self, end: str) -> str | None:
        if not end.startswith(CONCEPT):
            exists = self._index.execute(
                "SELECT 1 FROM files WHERE path = ?1 AND NOT hidden UNION ALL SELECT 1 FROM nodes WHERE id = ?1"
                " UNION ALL SELECT 1 FROM edges WHERE target = ?1 AND relation = 'tagged'",
                [end],
            ).fetchone()
            return end if exists else None
        name = end.removeprefix(CONCEPT)
        key = key_of(name)
        for form in (name_key(name), *spellings_of(key)):
            if row := self._index.execute("SELECT path FROM names WHERE name = ? ORDER BY path", [form]).fetchone():
                return str(row[0])
        if key in self._tags:
            return self._tags[key]
        node = self._concepts.setdefault(key, concept_id(name))
        self.labels.setdefault(node, name)
        return node


def _renamed(index: Index, read: dict[str, str]) -> dict[str, str]:
    """Return, for each file that was read and is gone, an unread one with the same text."""
    files = dict(index.execute("SELECT path, id FROM files JOIN details USING (id) ORDER BY path DESC"))
    if not (gone := {digest: path for path, digest in read.items() if path not in files}):
        return {}
    unread = {text_digest(index, file): path for path, file in files.items() if path not in read}
    return {gone[digest]: unread[digest] for digest in gone.keys() & unread.keys()}


def _still_quoted(index: Index, stored: list[ExtractedRelation]) -> list[tuple[ExtractedRelation, _Place]]:
    """Return the relations whose quotes are found. A file is searched for a quote once, until it changes."""
    index.execute("DELETE FROM quotes WHERE file NOT IN (SELECT id FROM files)")
    files = dict(index.execute("SELECT path, id FROM files JOIN details USING (id)"))
    known: defaultdict[int, dict[str, _Place | None]] = defaultdict(dict)
    for file, fingerprint, line, context in index.execute("SELECT file, mark, line, context FROM quotes"):
        known[file][fingerprint] = (line, context) if context else None
    text_of = lru_cache(maxsize=1)(partial(QuoteFinder, index))
    places = {}
    for item in sorted(stored):
        if (file := files.get(item.file)) is None:
            continue
        if item.quote not in known[file]:
            known[file][item.quote] = found = text_of(file).find(item.quote)
            index.execute("INSERT INTO quotes VALUES (?, ?, ?, ?)", [file, item.quote, *(found or (0, ""))])
        if place := known[file][item.quote]:
            places[item] = place
    # In the order given, so that a concept keeps its first spelling and with it its id.
    return [(item, places[item]) for item in stored if item in places]


def words_of(text: str) -> list[str]:
    """Return a quote's words, so that spacing, case, accents and punctuation do not count."""
    return [fold_word(term) for term in term_pattern(text).findall(text) if term[0].isalnum()]


def quote_fingerprint(words: list[str]) -> str:
    """Return a quote's fingerprint: a byte that narrows down its first word, the number of words, and a digest."""
    return f"{_hint(words[0])}-{len(words)}-{blake2b(' '.join(words).encode(), digest_size=12).hexdigest()}"


def text_digest(index: Index, file: int) -> str:
    """Return a digest of a file's indexed text."""
    (folded,) = index.execute("SELECT folded FROM texts WHERE id = ?", [file]).fetchone()
    return blake2b(folded.encode(), digest_size=8).hexdigest()


class QuoteFinder:
    """Finds quotes in one file's indexed text."""

    def __init__(self, index: Index, file: int) -> None:
        self._blocks = index.blocks(file)
        self._terms = [
            (number, term)
            for number, (_, _, text, _) in enumerate(self._blocks)
            for term in term_pattern(text).finditer(text)
            if term[0][0].isalnum()
        ]
        self._words = [fold_word(term[0]) for _, term in self._terms]
        self._starts = defaultdict(list)
        for at, word in enumerate(self._words):
            self._starts[_hint(word)].append(at)

    def find(self, fingerprint: str) -> _Place | None:
        """Return the line and text of the quote with this fingerprint, or None."""
        hint, count, _ = fingerprint.split("-")
        for at in self._starts[hint]:
            if quote_fingerprint(self._words[at : at + int(count)]) == fingerprint:
                return self._place(at, at + int(count) - 1)
        return None

    def _place(self, first: int, last: int) -> _Place:
        (block, start), (last_block, end) = self._terms[first], self._terms[last]
        texts = [text for _, _, text, _ in self._blocks[block : last_block + 1]]
        texts[-1] = texts[-1][: end.end() + texts[-1].startswith((".", "!", "?", ")", "。"), end.end())]
        quote = " ".join(" ".join(texts)[start.start() :].split())
        line = self._blocks[block][0] + texts[0].count("\n", 0, start.start())
        return line, quote if len(quote) <= MAX_QUOTE else quote[:MAX_QUOTE] + "…"


def _hint(word: str) -> str:
    return f"{crc32(word.encode()) & 0xFF:02x}"
