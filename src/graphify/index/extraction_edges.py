"""Make nodes and edges from the extracted relations whose quotes are still in their files.

A quote is found by its fingerprint, which hides its words, so that no store keeps what a file no longer says.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, lru_cache, partial
from hashlib import blake2b
from pathlib import Path
from zlib import crc32

import orjson

from graphify.index.concepts import concept_id, tags_by_key
from graphify.index.database import Index
from graphify.index.extractions import Claim, changing_claims, read_claims
from graphify.index.linkers import Edge, Node, replace_edges, replace_nodes
from graphify.index.phrases import key_of, spellings_of
from graphify.notes.names import name_key
from graphify.notes.paths import CONCEPT
from graphify.notes.sentences import MAX_QUOTE
from graphify.words import fold_word, term_pattern

_SCORE = 0.8
Place = tuple[int, str]  # the line, and the quote as the file has it


def update(index: Index, root: Path) -> None:
    """After the linkers, since a claim may name their nodes."""
    claims = read_claims(root)
    named = {*claims.read, *(end for claim in claims.items for end in (claim.file, claim.source, claim.target))}
    if hidden := named.intersection(path for (path,) in index.execute("SELECT path FROM files WHERE hidden")):
        with changing_claims(root) as claims:
            for path in hidden:
                claims.erase(path)
    if moves := _renamed(index, claims.read):
        with changing_claims(root) as claims:
            for old in moves.keys() & claims.read.keys():
                claims.move(old, moves[old])
    ends = Ends(index)
    edges: dict[tuple[str, ...], Edge] = {}
    for claim, place in _standing(index, claims.items):
        source, target = ends.node(claim.source or claim.file), ends.node(claim.target)
        if source and target:
            links = [(source, target, "relates", claim.type)] * bool(claim.type)
            # The file is tied to the concepts that it relates, or they would float apart from it.
            links += [
                (claim.file, end, "mentions", "") for end in (source, target) if end in ends.labels or not claim.type
            ]
            for one, other, relation, name in links:
                edge = Edge(one, other, relation, claim.file, *place, "INFERRED", _SCORE, 1, name)
                edges.setdefault((one, other, name, claim.file), edge)
    kept = [edge for edge in edges.values() if edge.source != edge.target]
    used = {end for edge in kept for end in edge[:2]}
    replace_nodes(
        index, "claims", [Node(node, "concept", label) for node, label in ends.labels.items() if node in used]
    )
    replace_edges(index, "claims", kept)


class Ends:
    """From the end of a claim to its node. A name is the note, tag or concept that has it, or else a new concept."""

    def __init__(self, index: Index) -> None:
        self._index, self._tags = index, tags_by_key(index)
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
        key = key_of(name := end.removeprefix(CONCEPT))
        for form in (name_key(name), *spellings_of(key)):
            if row := self._index.execute("SELECT path FROM names WHERE name = ? ORDER BY path", [form]).fetchone():
                return str(row[0])
        if key in self._tags:
            return self._tags[key]
        self.labels.setdefault(node := self._concepts.setdefault(key, concept_id(name)), name)
        return node


def _renamed(index: Index, read: dict[str, str]) -> dict[str, str]:
    """For each file that was read and is gone, an unread one with the same text."""
    files = dict(index.execute("SELECT path, id FROM files JOIN details USING (id) ORDER BY path DESC"))
    if not (gone := {digest: path for path, digest in read.items() if path not in files}):
        return {}
    unread = {digest_of(index, file): path for path, file in files.items() if path not in read}
    return {gone[digest]: unread[digest] for digest in gone.keys() & unread.keys()}


def _standing(index: Index, claims: list[Claim]) -> list[tuple[Claim, Place]]:
    """A file is searched for a quote once, until it changes."""
    index.execute("DELETE FROM quotes WHERE file NOT IN (SELECT id FROM files)")
    files = dict(index.execute("SELECT path, id FROM files JOIN details USING (id)"))
    known: defaultdict[int, dict[str, Place | None]] = defaultdict(dict)
    for file, mark, line, context in index.execute("SELECT file, mark, line, context FROM quotes"):
        known[file][mark] = (line, context) if context else None
    text_of, standing = lru_cache(maxsize=1)(partial(Quotable, index)), {}
    for claim in sorted(claims):
        if (file := files.get(claim.file)) is None:
            continue
        if claim.quote not in known[file]:
            known[file][claim.quote] = found = text_of(file).find(claim.quote)
            index.execute("INSERT INTO quotes VALUES (?, ?, ?, ?)", [file, claim.quote, *(found or (0, ""))])
        if place := known[file][claim.quote]:
            standing[claim] = place
    # In the order given, so that a concept keeps its first spelling and with it its id.
    return [(claim, standing[claim]) for claim in claims if claim in standing]


def words_of(text: str) -> list[str]:
    """Spacing, case, accents and punctuation do not count."""
    return [fold_word(term) for term in term_pattern(text).findall(text) if term[0].isalnum()]


def mark_of(words: list[str]) -> str:
    """A byte that narrows down the first word, the number of words, and a digest of them."""
    return f"{_hint(words[0])}-{len(words)}-{blake2b(' '.join(words).encode(), digest_size=12).hexdigest()}"


def digest_of(index: Index, file: int) -> str:
    """Of a file's indexed text."""
    (folded,) = index.execute("SELECT folded FROM texts WHERE id = ?", [file]).fetchone()
    return blake2b(folded.encode(), digest_size=8).hexdigest()


class Quotable:
    """A file's indexed text."""

    def __init__(self, index: Index, file: int) -> None:
        self._blocks = orjson.loads(index.execute("SELECT blocks FROM texts WHERE id = ?", [file]).fetchone()[0])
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

    def find(self, mark: str) -> Place | None:
        hint, count, _ = mark.split("-")
        for at in self._starts[hint]:
            if mark_of(self._words[at : at + int(count)]) == mark:
                return self._place(at, at + int(count) - 1)
        return None

    def _place(self, first: int, last: int) -> Place:
        (block, start), (last_block, end) = self._terms[first], self._terms[last]
        texts = [text for _, _, text, _ in self._blocks[block : last_block + 1]]
        texts[-1] = texts[-1][: end.end() + texts[-1].startswith((".", "!", "?", ")", "。"), end.end())]
        said = " ".join(" ".join(texts)[start.start() :].split())
        line = self._blocks[block][0] + texts[0].count("\n", 0, start.start())
        return line, said if len(said) <= MAX_QUOTE else said[:MAX_QUOTE] + "…"


def _hint(word: str) -> str:
    return f"{crc32(word.encode()) & 0xFF:02x}"
