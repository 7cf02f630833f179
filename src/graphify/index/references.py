"""Make edges from a text to what it refers to: code files and symbols by name, and papers by DOI or arXiv id."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from hashlib import blake2b
from itertools import chain, pairwise

import orjson

from graphify.index.database import Index
from graphify.index.linkers import DerivedEdge, replace_edges
from graphify.index.mention_rules import MAX_NAMESAKES
from graphify.index.queries.graph import HAS_CODE
from graphify.notes.note import Block
from graphify.notes.sentences import quote, sentence_starts
from graphify.sources.metadata import identifiers_in, named_by_file
from graphify.support.sql import EACH, each
from graphify.support.words import STOP_WORDS, words

_MAX_CODE_NAMESAKES = 3
_MAX_NAMES = 500  # in one note
_NAME = re.compile(r"(?<![\w/.:@-])(?:\.?/)?(\w[\w+-]{0,80}(?:(?:[./\\]|::|#)\w[\w+-]{0,80}){0,12})(\()?", re.ASCII)
_LIKE_CODE = re.compile(r"[_./\\:#]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}")
# Set as code, these are as likely to be another program's, or a keyword.
_COMMON_WORDS = """main get set add run init new open close read write start stop next name value data key item list map
test update delete create remove save load send call push pop put find filter parse print log error id type path url
config default index copy clear reset build check format len size count setup"""
_COMMON = STOP_WORDS | frozenset(_COMMON_WORDS.split())
_CITATIONS = "citations"
_CITATION_SCORE = 0.95
_MAY_CITE = "(folded GLOB '*10.[0-9][0-9][0-9][0-9]*' OR instr(folded, 'arxiv') OR instr(folded, 'abs/'))"
_KEPT = f"""SELECT source, target, relation, cited, line, context, confidence, score, count, property FROM edges
    WHERE linker = ? AND linker != '' AND source NOT IN {EACH}"""


def update(index: Index, changed: Collection[str]) -> None:
    """Bring both kinds of reference up to date."""
    _update_citations(index, changed)
    files = index.execute(f"SELECT path, joined FROM files JOIN facts USING (id) WHERE {HAS_CODE}").fetchall()
    if files:
        _read_new_texts(index)
    else:
        index.execute("DELETE FROM code_names")
    replace_edges(index, "code_mentions", _code_edges(index, dict(files)) if files else ())


def _read_new_texts(index: Index) -> None:
    index.execute("DELETE FROM code_names WHERE id NOT IN (SELECT id FROM details)")
    done = "SELECT id FROM code_names UNION SELECT id FROM facts WHERE reader = 'code'"
    new = index.column(f"SELECT id FROM details WHERE id NOT IN ({done})")
    rows = index.execute(f"SELECT id, blocks FROM texts WHERE id IN {EACH}", [each(new)])
    found = [(file_id, orjson.dumps(_names_in(orjson.loads(blocks)))) for file_id, blocks in rows]
    index.executemany("INSERT INTO code_names VALUES (?, ?)", found)


def _names_in(blocks: list[Block]) -> dict[str, tuple[int, str]]:
    """Return the names that are spelled as code, set as code or called, each with its first line and sentence."""
    names: dict[str, tuple[int, str]] = {}
    for line, kind, text, marked in blocks:
        starts = None
        spans = set(pairwise(marked))
        for found in _NAME.finditer(text) if kind != "code" else ():
            name = found[1].replace("\\", "/")
            is_code = _LIKE_CODE.search(name) or ((found[2] or found.span() in spans) and name.lower() not in _COMMON)
            if is_code and name not in names and len(name) > 2 and len(names) < _MAX_NAMES:
                starts = starts or sentence_starts(text)
                names[name] = line + text.count("\n", 0, found.start()), quote(text, starts, found.start())
    return names


def _code_edges(index: Index, files: dict[str, bool]) -> Iterator[DerivedEdge]:
    by_last_part: dict[str, list[str]] = defaultdict(list)
    for path in files:
        by_last_part[path.rpartition("/")[2]].append(path)
    symbols = dict(index.execute("SELECT id, path FROM nodes WHERE kind = 'symbol'"))
    for symbol, path in symbols.items():
        by_last_part[symbol[len(path) + 2 :].rpartition(".")[2]].append(symbol)
    joined_folders = {path.partition("/")[0] for path, is_joined in files.items() if is_joined}
    repositories = {" ".join(words(folder)): f"{folder}/" for folder in joined_folders}
    query = "SELECT path, project, code_names.names FROM files JOIN code_names USING (id) WHERE NOT template"
    for source, project, names in index.execute(query):
        # A note of a project, or a file of its repository, speaks of that repository.
        own = repositories.get(" ".join(words(project or source.partition("/")[0])), "")
        for name, (line, context) in orjson.loads(names).items():
            targets = [node for node in _matching_nodes(name, by_last_part, symbols) if node.startswith(own)]
            if 0 < len(targets) <= _MAX_CODE_NAMESAKES:
                confidence = "INFERRED" if len(targets) == 1 else "AMBIGUOUS"
                score = round(0.9 / len(targets), 2)
                for target in (node for node in targets if node != source):
                    yield DerivedEdge(source, target, "mentions", source, line, context, confidence, score=score)


def _matching_nodes(name: str, by_last_part: dict[str, list[str]], symbols: dict[str, str]) -> list[str]:
    """Return the files whose path ends in `name`, or else the symbols, as in `auth.py::refresh` or `User.save`."""
    ending = name.partition("#L")[0]
    namesakes = by_last_part.get(ending.rpartition("/")[2], ())
    if files := [node for node in namesakes if node not in symbols and f"/{node}".endswith(f"/{ending}")]:
        return files
    parts = re.split(r"::|[./#]", name)
    return [node for node in by_last_part.get(parts[-1], ()) if node in symbols and _is_within(parts, node)]


def _is_within(parts: list[str], symbol: str) -> bool:
    rest = iter(re.split(r"::|[./]", symbol))
    return all(part in rest for part in parts)


def _update_citations(index: Index, changed: Collection[str]) -> None:
    owners: dict[str, list[str]] = defaultdict(list)
    linked: dict[str, list[tuple[str, int]]] = {}
    documents = "files JOIN facts USING (id) WHERE reader IN ('pdf', 'docx', 'html', 'text')"
    for path, stored in index.execute(f"SELECT path, facts FROM {documents} ORDER BY path"):
        if facts := orjson.loads(stored):
            for name in sorted({*facts["own"], *named_by_file(path)}):
                owners[name].append(path)
            if facts.get("linked"):
                linked[path] = facts["linked"]
    # While the papers stay the same, only the texts that changed need another look.
    digest = blake2b(orjson.dumps(owners), digest_size=16).hexdigest()
    same_papers = index.read_meta(_CITATIONS) == digest
    edges = [DerivedEdge(*row) for row in index.execute(_KEPT, [_CITATIONS, each(changed)])] if same_papers else []
    if owners:
        query = f"SELECT path, blocks FROM files JOIN texts USING (id) WHERE ({_MAY_CITE} OR path IN {EACH})"
        values = [each(linked)]
        if same_papers:
            query += f" AND path IN {EACH}"
            values.append(each(changed))
        for path, blocks in index.execute(query, values):
            edges += _citation_edges(path, orjson.loads(blocks), linked.get(path, []), owners)
    replace_edges(index, _CITATIONS, edges)
    index.write_meta(_CITATIONS, digest)


def _citation_edges(
    path: str, blocks: list[Block], linked: list[tuple[str, int]], owners: dict[str, list[str]]
) -> Iterator[DerivedEdge]:
    written = ((name, number, at) for number, block in enumerate(blocks) for name, at, _ in identifiers_in(block[2]))
    first: dict[str, tuple[int, int, int]] = {}
    citing_blocks = defaultdict(set)
    for name, number, at in chain(written, ((name, number, 0) for name, number in linked if number < len(blocks))):
        papers = owners.get(name, ())
        if path in papers or len(papers) > MAX_NAMESAKES:  # two copies of a paper do not cite each other
            continue
        for paper in papers:
            first.setdefault(paper, (number, at, len(papers)))
            citing_blocks[paper].add(number)
    for paper, (number, at, copies) in first.items():
        line, _, text, _ = blocks[number]
        confidence = "INFERRED" if copies == 1 else "AMBIGUOUS"
        line += text.count("\n", 0, at)
        context = quote(text, sentence_starts(text), at)
        if context.count(" ") <= 3:  # an id that ends a reference stands alone, and says more with the rest of it
            context = quote(text, [0], at)
        score = round(_CITATION_SCORE / copies, 2)
        yield DerivedEdge(path, paper, "mentions", path, line, context, confidence, score, len(citing_blocks[paper]))
