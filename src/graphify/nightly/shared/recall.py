"""`recall --shared`: the server's answers become seeds of the one ranker."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from graphify.buffer import buffer_file, using_buffer
from graphify.graph.strength import strength
from graphify.index.database import Index
from graphify.index.narrowing import viewer
from graphify.index.queries.links import Edge, End
from graphify.index.reading import read_index
from graphify.memory.memories import GLOBAL, find_memories
from graphify.memory.reader import Reader
from graphify.memory.reading import readable
from graphify.nightly.shared.address import server_address
from graphify.nightly.shared.connection import connect
from graphify.nightly.shared.erasing import pending
from graphify.nightly.shared.schema import prepare
from graphify.nightly.shared.search import Found, Search
from graphify.nightly.shared.searchable import tags_of, text_of, title_of_summary
from graphify.nightly.shared.space import usable_space
from graphify.nightly.store import Result, Summary
from graphify.notes.paths import SHARED, TAG_FOLDER, normalise, tag_id, title_of, unresolved_id
from graphify.recall.hit import Hit
from graphify.recall.meaning import meaning_of
from graphify.recall.neighbours import Neighbours
from graphify.recall.quotes import SNIPPET_CHARACTERS, cut, from_first_match
from graphify.recall.rank import MAX_SEEDS, Question, recall
from graphify.recall.seeds import SeedSource
from graphify.words import fold


def recall_shared(root: Path, question: Question) -> list[Hit]:
    address, space = server_address(), usable_space(root)
    projects = _visible_projects(root)
    purged = []
    if buffer_file(root).exists():
        with using_buffer(root) as buffer:
            purged = pending(buffer)
    with connect(address) as server:
        prepare(server)
        search = Search(server, space, question.scope, purged, projects)
        found = search.find(question.query, max(MAX_SEEDS, question.k))
        rows = server.run(
            "SELECT number, result, path FROM graphify.results WHERE number = ANY(%(numbers)s) ORDER BY number",
            numbers=list(found.scores),
        )
    results = {number: Result.from_json(*row) for number, *row in rows}

    def answer(index: Index) -> list[Hit]:
        shared = _as_seeds(Reader(root, index, root), found, results)
        return recall(index, question, meaning_of(index, root, question.query), shared)

    return read_index(root, answer)


def _visible_projects(root: Path) -> list[str] | None:
    """The server has every project's memories. An agent may see its own and the global ones; a person all (None)."""
    who = viewer.get()
    return [read_index(root, who.project, text=False), GLOBAL] if who else None


class _Joined(Neighbours):
    """The vault's graph, with links into it from the memories that are not there."""

    def __init__(self, index: Index, links: Mapping[str, list[Edge]]) -> None:
        super().__init__(index)
        self._links = links
        self.notes += len(links)

    def _edges(self, node: str, end: End) -> list[Edge]:
        return self._links[node] if node in self._links and end == "source" else super()._edges(node, end)


def _as_seeds(reader: Reader, found: Found, results: dict[int, Result]) -> SeedSource:
    notes = _notes_of(reader, list(results.values()))
    scores: dict[int, float] = {}
    hits, snippets, links = {}, {}, {}
    for number, result in results.items():
        if result.id in notes:
            if (note := notes[result.id]) is not None:
                scores[note] = max(scores.get(note, 0), found.scores[number])
        elif summary := result.summary:
            node, text = SHARED + result.id, text_of(summary)
            whole = Hit(path=node, title=title_of_summary(summary), score=0, snippet=text, line=0, via=[])
            hits[-number] = whole
            snippets[-number] = replace(whole, snippet=cut(from_first_match(text, found.weights), SNIPPET_CHARACTERS))
            scores[-number], links[node] = found.scores[number], _links(reader.index, result, summary)
    wanted = {key for key in hits if -key in found.passing}
    return SeedSource(_Joined(reader.index, links), scores=scores, whole=hits, snippets=snippets, wanted=wanted)


def _notes_of(reader: Reader, results: list[Result]) -> dict[str, int | None]:
    """For each memory that is in this vault, its note's file id; None if the user has hidden that note."""
    memories = find_memories(reader.index, reader.settings, memory_ids=[result.id for result in results])
    paths = {memory.id: memory.path for memory in memories}
    # A digest holds many, and a hidden note is not in the index. Another vault may have other text at the same path.
    others = {result.id: normalise(result.path) for result in results if result.path and result.id not in paths}
    named = [*paths.values(), *others.values()]
    files: dict[str, int | None] = dict.fromkeys(reader.index.paths(paths=named, hidden=True).values())
    files |= {path: note for note, path in reader.index.paths(paths=named, hidden=False).items()}
    texts = {path: readable(reader, path) for path in files.keys() & others.values()}
    paths |= {own_id: path for own_id, path in others.items() if own_id in texts.get(path, "")}
    return {own_id: files[path] for own_id, path in paths.items()}


def _links(index: Index, result: Result, summary: Summary) -> list[Edge]:
    """To its tags, however the vault writes them, and to the missing note that links to it point at."""
    tags = tags_of(summary)
    named = [node for tag in tags for node in (tag_id(tag), unresolved_id(tag), unresolved_id(TAG_FOLDER + tag))]
    itself = unresolved_id(normalise(title_of(result.path))) if result.path and result.outcome == "note" else ""
    notes = index.paths(stems=map(fold, tags), kind="note", hidden=False)
    nodes = sorted({*filter(index.is_linked, [*named, itself]), *notes.values()})
    relations = {node: "links_to" if node == itself else "tagged" for node in nodes}
    return [Edge(node, kind, "", "EXTRACTED", 0, "", "", strength(kind, 1)) for node, kind in relations.items()]
