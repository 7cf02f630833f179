"""`recall --shared`: search the server's memories, known by their row numbers, and seed the ranker with them."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from heapq import nlargest
from pathlib import Path
from typing import NamedTuple

from graphify.automation.nightly.store import Result, Summary
from graphify.automation.postgres import searchable
from graphify.automation.postgres.connection import PostgresConnection, connect, server_address, usable_space
from graphify.automation.postgres.erasing import pending_purges
from graphify.automation.postgres.searchable import OF_MODEL, lexeme, project_key, storable, vector_text
from graphify.errors import GraphifyError
from graphify.graph.strength import strength
from graphify.index.database import Index
from graphify.index.narrowing import viewer
from graphify.index.queries.graph import AdjacentEdge, End
from graphify.index.refresh import read_index
from graphify.memory.filenames import kebab, title_for
from graphify.memory.memories import GLOBAL, find_memories
from graphify.memory.reader import Reader
from graphify.memory.reading import read_or_warn
from graphify.models.embeddings import Embedder, chosen_model
from graphify.notes.paths import SHARED, TAG_FOLDER, normalise, tag_id, title_of, unresolved_id
from graphify.recall.confidence import confidence, is_lookup, least_confidence, word_evidence
from graphify.recall.embed import DECOYS
from graphify.recall.fusion import MEANING_SHARE
from graphify.recall.hit import SNIPPET_CHARACTERS, Hit, cut, from_first_match
from graphify.recall.keywords import SHORT_FORMS, idf, notes_on_topic, scaled
from graphify.recall.query import Term, terms_of
from graphify.recall.rank import MAX_SEEDS, Question, recall
from graphify.recall.scope import Scope
from graphify.recall.seeds import SeedSource, meaning_of
from graphify.recall.similarity import least_similarity, unrelated_similarity
from graphify.recall.spread import Neighbours
from graphify.support import feedback
from graphify.support.buffer import buffer_file, using_buffer
from graphify.support.languages import ENGLISH
from graphify.support.stems import shared_start
from graphify.support.words import counted, fold, words

_FREQUENCY_SHARE = 0.25  # summaries are short, so having a word says more than having it often
_OTHER_FORM = 0.8
_EXISTS = (
    "space = %(space)s AND day <= coalesce(%(as_of)s, day) AND number != ALL(%(left_out)s)"
    " AND (%(projects)s::text[] IS NULL OR project = ANY(%(projects)s))"
)
_PASSES = """(
    (cardinality(%(types)s::text[]) = 0 OR type = ANY(%(types)s)) AND tags @> %(tags)s::text[]
    AND project = coalesce(%(project)s, project) AND day BETWEEN coalesce(%(since)s, day) AND coalesce(%(until)s, day)
)"""
_WITH_TERM = f"""
SELECT number, {_PASSES}, greatest(ts_rank(words, exact, 1), {_OTHER_FORM} * ts_rank(words, exact || start, 1))
FROM graphify.memories, (
    SELECT %(forms)s::tsquery || plainto_tsquery('english', %(to_stem)s) AS exact, %(start)s::tsquery AS start
) AS asked
WHERE {_EXISTS} AND (words @@ exact OR (words @@ start AND (%(is_short_form)s OR NOT english)))
"""
_EMBEDDED = f"{OF_MODEL} AND {_EXISTS} AND vector_dims(embedding) = %(size)s"


def recall_shared(root: Path, question: Question) -> list[Hit]:
    """Recall from the vault and the server's memories together."""
    address = server_address()
    space = usable_space(root)
    projects = _visible_projects(root)
    purged = []
    if buffer_file(root).exists():
        with using_buffer(root) as buffer:
            purged = pending_purges(buffer)
    with connect(address) as server:
        search = _Search(server, space, question.scope, purged, projects)
        found = search.find(question.query, max(MAX_SEEDS, question.k))
        select = "SELECT number, result, path FROM graphify.results WHERE number = ANY(%(numbers)s) ORDER BY number"
        rows = server.run(select, numbers=list(found.scores))
    if question.scope.folders or question.scope.where:  # a memory that is only on the server has neither
        found = found._replace(passing=set())
    results = {number: Result.from_json(*row) for number, *row in rows}

    def answer(index: Index) -> list[Hit]:
        shared = _as_seeds(Reader(root, index, root), found, results)
        return recall(index, question, meaning_of(index, root, question.query), shared)

    return read_index(root, answer)


def _visible_projects(root: Path) -> list[str] | None:
    """Return the projects whose memories an agent may see, its own and the global one; for a person None (all)."""
    who = viewer.get()
    return [read_index(root, who.project, text=False), GLOBAL] if who else None


class _Joined(Neighbours):
    """The vault's graph, with links into it from the memories that are not there."""

    def __init__(self, index: Index, links: Mapping[str, list[AdjacentEdge]]) -> None:
        super().__init__(index)
        self._links = links
        self.notes += len(links)

    def _edges(self, node: str, end: End) -> list[AdjacentEdge]:
        return self._links[node] if node in self._links and end == "source" else super()._edges(node, end)


def _as_seeds(reader: Reader, found: "_Matches", results: dict[int, Result]) -> SeedSource:
    notes = _notes_of(reader, list(results.values()))
    scores: dict[int, float] = {}
    sure: dict[int, float] = {}
    hits = {}
    snippets = {}
    links = {}
    for number, result in results.items():
        if result.id in notes:
            if (note := notes[result.id]) is not None:
                scores[note] = max(scores.get(note, 0), found.scores[number])
                sure[note] = max(sure.get(note, 0), found.confidence[number])
        elif summary := result.summary:
            node = SHARED + result.id
            text = searchable.text_of(summary)
            title = storable(summary.title or title_for(summary.text))
            whole = Hit(path=node, title=title, score=0, confidence=0, snippet=text, line=0, via=[])
            hits[-number] = whole
            snippets[-number] = replace(whole, snippet=cut(from_first_match(text, found.weights), SNIPPET_CHARACTERS))
            scores[-number] = found.scores[number]
            sure[-number] = found.confidence[number]
            links[node] = _links(reader.index, result, summary)
    wanted = {key for key in hits if -key in found.passing}
    graph = _Joined(reader.index, links)
    return SeedSource(graph, scores=scores, confidence=sure, whole=hits, snippets=snippets, wanted=wanted)


def _notes_of(reader: Reader, results: list[Result]) -> dict[str, int | None]:
    """Map each memory that is in this vault to its note's file id, or to None if the user has hidden the note."""
    memories = find_memories(reader.index, reader.settings, memory_ids=[result.id for result in results])
    paths = {memory.id: memory.path for memory in memories}
    # A digest holds many, and a hidden note is not in the index. Another vault may have other text at the same path.
    others = {result.id: normalise(result.path) for result in results if result.path and result.id not in paths}
    named = [*paths.values(), *others.values()]
    files: dict[str, int | None] = dict.fromkeys(reader.index.paths(paths=named, hidden=True).values())
    files |= {path: note for note, path in reader.index.paths(paths=named, hidden=False).items()}
    texts = {path: read_or_warn(reader, path) for path in files.keys() & others.values()}
    paths |= {own_id: path for own_id, path in others.items() if own_id in texts.get(path, "")}
    return {own_id: files[path] for own_id, path in paths.items()}


def _links(index: Index, result: Result, summary: Summary) -> list[AdjacentEdge]:
    """Link a memory to its tags, however the vault writes them, and to the missing note that stands for it."""
    tags = searchable.tags_of(summary)
    named = [node for tag in tags for node in (tag_id(tag), unresolved_id(tag), unresolved_id(TAG_FOLDER + tag))]
    itself = unresolved_id(normalise(title_of(result.path))) if result.path and result.outcome == "note" else ""
    notes = index.paths(stems=map(fold, tags), kind="note", hidden=False)
    nodes = sorted({*filter(index.is_linked, [*named, itself]), *notes.values()})
    relations = {node: "links_to" if node == itself else "tagged" for node in nodes}
    edge = partial(AdjacentEdge, property="", confidence="EXTRACTED", line=0, context="", cited="")
    return [edge(other=node, relation=kind, strength=strength(kind, 1)) for node, kind in relations.items()]


class _Matches(NamedTuple):
    scores: dict[int, float]  # the best has at most 1
    passing: set[int]  # the filters
    weights: dict[Term, float]
    confidence: dict[int, float]


class _Similarities(NamedTuple):
    of_memories: dict[int, float]  # of all that have a vector
    least: float  # that is beyond chance
    unrelated: float

    def closeness(self, number: int) -> float | None:
        if number not in self.of_memories:
            return None
        return (self.of_memories[number] - self.unrelated) / (1 - self.unrelated)


class _Search:
    def __init__(
        self, db: PostgresConnection, space: str, scope: Scope, left_out: list[str], projects: list[str] | None = None
    ) -> None:
        """`left_out` are the ids of memories that are to be no answer. With `projects`, only theirs exist."""
        select = "SELECT number FROM graphify.results WHERE space = %(space)s AND id = ANY(%(ids)s)"
        rows = db.run(select, space=space, ids=left_out)
        self._db = db
        self._passing: set[int] = set()
        self._values: dict[str, object] = {
            "space": space,
            "left_out": [number for (number,) in rows],
            "projects": projects and list(map(project_key, projects)),
            "types": [fold(storable(kind)) for kind in scope.types],
            "tags": list(map(kebab, scope.tags)),
            "project": project_key(scope.project) if scope.project else None,
            "since": scope.since,
            "until": scope.until,
            "as_of": scope.as_of,
        }

    def find(self, query: str, limit: int) -> _Matches:
        """Return the best memories of all, which may lead to notes, and the best that pass the filters."""
        counts = f"SELECT count(*), count(*) FILTER (WHERE english) FROM graphify.memories WHERE {_EXISTS}"
        ((total, english),) = self._db.run(counts, **self._values)
        if not total:
            return _Matches({}, set(), {}, {})
        scores, weights, evidence = self._by_words(terms_of(query, {ENGLISH: english / total}), total)
        similarities = _Similarities({}, least=1, unrelated=0)
        try:
            similarities = self._similarities(query, total)
            scores = _with_meaning(scores, similarities)
        except _NoVectorsError as error:
            feedback.warn(f"shared recall goes without vectors: {error}")
        sure = {
            number: confidence(words=evidence.get(number, 0), closeness=similarities.closeness(number), passages=total)
            for number in scores
        }
        if not is_lookup(query) and max(sure.values(), default=0) < least_confidence(total):
            return _Matches({}, set(), weights, {})
        chosen = [
            number
            for among in (scores.keys(), scores.keys() & self._passing)
            for number in nlargest(limit, among, key=lambda number: (scores[number], number))
        ]
        return _Matches({number: scores[number] for number in chosen}, self._passing, weights, sure)

    def _by_words(self, terms: list[Term], total: int) -> tuple[dict[int, float], dict[Term, float], dict[int, float]]:
        """Return the memories' scores, the terms' weights, and each memory's `word_evidence`.

        The best gets the share of the query it has, so a poor match ties with no good note.
        """
        found_in = {}
        for term in terms:
            found = self._with_term(term)
            if not found and term.phrase.isalpha() and len(term.phrase) in SHORT_FORMS:
                term = term._replace(is_short_form=True)
                found = self._with_term(term)
            found_in[term] = scaled(found)
        weights = {term: term.weight * idf(total, max(1, len(found))) for term, found in found_in.items()}
        scores: defaultdict[int, float] = defaultdict(float)
        for term, found in found_in.items():
            for number, frequency in found.items():
                scores[number] += weights[term] * (1 - _FREQUENCY_SHARE + _FREQUENCY_SHARE * frequency)
        if not (on_topic := scaled({number: scores[number] for number in notes_on_topic(found_in)})):
            return {}, weights, {}
        best = max(on_topic, key=on_topic.__getitem__)
        asked = [term for term in weights if found_in[term] or not term.optional]
        share = sum(term.weight for term in asked if best in found_in[term]) / sum(term.weight for term in asked)
        evidence = word_evidence({term: dict.fromkeys(found, 1.0) for term, found in found_in.items()})
        return {number: score * share**0.5 for number, score in on_topic.items()}, weights, evidence

    def _with_term(self, term: Term) -> dict[int, float]:
        start = term.phrase if term.is_short_form else shared_start(term.spelling) if term.spelling else ""
        rows = self._db.run(
            _WITH_TERM,
            forms=" | ".join(" <-> ".join(map(lexeme, words(form))) for form in (term.phrase, *term.forms)),
            to_stem=term.phrase if searchable.can_be_stemmed(term.phrase) else "",
            start=f"{lexeme(start)}:*" if start else "",
            is_short_form=term.is_short_form,
            **self._values,
        )
        self._passing.update(number for number, passes, _ in rows if passes)
        return {number: rank for number, _, rank in rows}

    def _similarities(self, query: str, total: int) -> _Similarities:
        try:
            model = chosen_model()
        except GraphifyError as error:
            raise _NoVectorsError(error) from error
        values = self._values | {"model": model.identity}
        no_vectors = _NoVectorsError(
            f"the shared memories have none from {model.name}; run `graphify embed`, then `graphify nightly`"
        )
        if not self._db.one(f"SELECT true FROM {OF_MODEL} LIMIT 1", **values):  # before the slow load of the model
            raise no_vectors
        try:
            asked, *decoys = Embedder(model, blocking=False).queries([query, *DECOYS])
        except GraphifyError as error:
            raise _NoVectorsError(error) from error
        values |= {"size": len(asked), "asked": vector_text(asked)}
        # The vectors have length 1, so their product is the cosine.
        rows = self._db.run(f"SELECT number, {_PASSES}, -(embedding <#> %(asked)s::vector) FROM {_EMBEDDED}", **values)
        if not rows:
            raise no_vectors
        if len(rows) < total:
            missing = counted(total - len(rows), "memory")
            feedback.warn(f"shared recall goes without vectors for {missing}; `graphify nightly` makes them")
        self._passing.update(number for number, passes, _ in rows if passes)
        named = {f"decoy{at}": vector_text(decoy) for at, decoy in enumerate(decoys)}
        best = ", ".join(f"-min(embedding <#> %({name})s::vector)" for name in named)
        means = ", ".join(f"-avg(embedding <#> %({name})s::vector)" for name in named)
        (row,) = self._db.run(f"SELECT {best}, {means} FROM {_EMBEDDED}", **values, **named)
        by_chance, usual = row[: len(named)], row[len(named) :]
        return _Similarities(
            {number: similarity for number, _, similarity in rows},
            least=least_similarity(by_chance),
            unrelated=unrelated_similarity(by_chance, usual=sum(usual) / len(usual)),
        )


def _with_meaning(scores: dict[int, float], found: _Similarities) -> dict[int, float]:
    """Mix in similarity as a vault does: it reorders word matches, and adds others only beyond chance."""
    similarities = found.of_memories
    alike = {number for number, similarity in similarities.items() if similarity > found.least}
    low, high = min(similarities.values()), max(similarities.values())

    def mixed(number: int) -> float:
        similarity = (similarities.get(number, low) - low) / (high - low) if high > low else 1
        return (1 - MEANING_SHARE) * scores.get(number, 0) + MEANING_SHARE * similarity

    top = 1 if alike else max(scores.values(), default=0)
    combined = scaled({number: mixed(number) for number in alike | scores.keys()})
    return {number: top * score for number, score in combined.items()}


class _NoVectorsError(Exception):
    """The search can go on by words. A failure of the server is another matter."""
