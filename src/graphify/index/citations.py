"""Edges to a paper from the texts that give its DOI or arXiv id."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from hashlib import blake2b
from itertools import chain

import orjson

from graphify.index.database import Index
from graphify.index.linkers import Edge, facts_of, replace_edges
from graphify.index.mention_rules import MAX_NAMESAKES
from graphify.notes.note import Block
from graphify.notes.sentences import quote, sentence_starts
from graphify.sources.identifiers import identifiers_in, named_by_file
from graphify.sql import EACH, each

_LINKER = "citations"
_SCORE = 0.95
_MAY_CITE = "(folded GLOB '*10.[0-9][0-9][0-9][0-9]*' OR instr(folded, 'arxiv') OR instr(folded, 'abs/'))"
_KEPT = f"""SELECT source, target, relation, cited, line, context, confidence, score, count, property FROM edges
    WHERE linker = ? AND linker != '' AND source NOT IN {EACH}"""


def update(index: Index, changed: Collection[str]) -> None:
    owners: dict[str, list[str]] = defaultdict(list)
    linked: dict[str, list[tuple[str, int]]] = {}
    for path, facts in facts_of(index, "pdf", "docx", "html", "text"):
        if facts:
            for name in sorted({*facts["own"], *named_by_file(path)}):
                owners[name].append(path)
            if facts.get("linked"):
                linked[path] = facts["linked"]
    # While the papers stay the same, only the texts that changed need another look.
    digest = blake2b(orjson.dumps(owners), digest_size=16).hexdigest()
    is_same = index.read_meta(_LINKER) == digest
    edges = [Edge(*row) for row in index.execute(_KEPT, [_LINKER, each(changed)])] if is_same else []
    if owners:
        query = f"SELECT path, blocks FROM files JOIN texts USING (id) WHERE ({_MAY_CITE} OR path IN {EACH})"
        only = [each(changed)] * is_same
        for path, blocks in index.execute(query + f" AND path IN {EACH}" * is_same, [each(linked), *only]):
            edges += _edges(path, orjson.loads(blocks), linked.get(path, []), owners)
    replace_edges(index, _LINKER, edges)
    index.write_meta(_LINKER, digest)


def _edges(
    path: str, blocks: list[Block], linked: list[tuple[str, int]], owners: dict[str, list[str]]
) -> Iterator[Edge]:
    written = ((name, number, at) for number, block in enumerate(blocks) for name, at, _ in identifiers_in(block[2]))
    first: dict[str, tuple[int, int, int]] = {}
    places: Counter[str] = Counter()
    seen = set()
    for name, number, at in chain(written, ((name, number, 0) for name, number in linked if number < len(blocks))):
        papers = owners.get(name, ())
        if path in papers or len(papers) > MAX_NAMESAKES:  # two copies of a paper do not cite each other
            continue
        for paper in papers:
            first.setdefault(paper, (number, at, len(papers)))
            places[paper] += (paper, number) not in seen
            seen.add((paper, number))
    for paper, (number, at, copies) in first.items():
        line, _, text, _ = blocks[number]
        confidence, score = "INFERRED" if copies == 1 else "AMBIGUOUS", round(_SCORE / copies, 2)
        line += text.count("\n", 0, at)
        yield Edge(path, paper, "mentions", path, line, _sentence(text, at), confidence, score, places[paper])


def _sentence(text: str, at: int) -> str:
    """An id that ends a reference stands alone, and says more with the rest of it."""
    starts = sentence_starts(text)
    sentence = quote(text, starts, at)
    return sentence if sentence.count(" ") > 3 else quote(text, [0], at)
