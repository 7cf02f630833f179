"""The shared memories that answer a query, by their words and by their vectors. They are known by their numbers."""

from collections import defaultdict
from heapq import nlargest
from typing import NamedTuple

from graphify import feedback
from graphify.errors import GraphifyError
from graphify.memory.filenames import kebab
from graphify.models.embeddings import Embedder, chosen_model
from graphify.nightly.shared.connection import Database
from graphify.nightly.shared.searchable import can_be_stemmed, lexeme, project_key, storable, vector_text
from graphify.nightly.shared.vectors import OF_MODEL
from graphify.recall.embed import DECOYS, least_likeness
from graphify.recall.keywords import SHORT_FORMS, idf, scaled
from graphify.recall.query import Term, terms_of
from graphify.recall.scope import Scope
from graphify.recall.seeds import MEANING_SHARE
from graphify.recall.topic import is_on_topic, notes_on_topic
from graphify.words import counted, fold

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


class Found(NamedTuple):
    scores: dict[int, float]  # the best has at most 1
    passing: set[int]  # the filters
    weights: dict[Term, float]


class Search:
    def __init__(
        self, db: Database, space: str, scope: Scope, left_out: list[str], projects: list[str] | None = None
    ) -> None:
        """`left_out` are the ids of memories that are to be no answer. With `projects`, only theirs exist."""
        rows = db.run(
            "SELECT number FROM graphify.results WHERE space = %(space)s AND id = ANY(%(ids)s)",
            space=space,
            ids=left_out,
        )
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

    def find(self, query: str, most: int) -> Found:
        """The best of all, which may lead to notes, and the best that pass the filters."""
        counts = f"SELECT count(*), count(*) FILTER (WHERE english) FROM graphify.memories WHERE {_EXISTS}"
        ((total, english),) = self._db.run(counts, **self._values)
        if not total:
            return Found({}, set(), {})
        scores, weights = self._by_words(terms_of(query, english / total), total)
        try:
            scores = self._with_meaning(scores, query, total)
        except _NoVectorsError as error:
            feedback.warn(f"shared recall goes without vectors: {error}")
        chosen = [
            number
            for among in (scores.keys(), scores.keys() & self._passing)
            for number in nlargest(most, among, key=lambda number: (scores[number], number))
        ]
        return Found({number: scores[number] for number in chosen}, self._passing, weights)

    def _by_words(self, terms: list[Term], total: int) -> tuple[dict[int, float], dict[Term, float]]:
        """The best scores by how much of the query it has, so that a poor match here does not tie with a good note."""
        found_in = {}
        for term in terms:
            found = self._with_term(term)
            if not found and term.phrase.isalpha() and len(term.phrase) in SHORT_FORMS:
                term = term._replace(is_short_form=True)
                found = self._with_term(term)
            found_in[term] = scaled(found)
        rarity = {term: idf(total, max(1, len(found))) for term, found in found_in.items()}
        weights = {term: term.weight * rarity[term] for term in found_in}
        if not is_on_topic(found_in, rarity, total):
            return {}, weights
        scores: defaultdict[int, float] = defaultdict(float)
        for term, found in found_in.items():
            for number, frequency in found.items():
                scores[number] += weights[term] * (1 - _FREQUENCY_SHARE + _FREQUENCY_SHARE * frequency)
        if not (telling := scaled({number: scores[number] for number in notes_on_topic(found_in)})):
            return {}, weights
        best = max(telling, key=telling.__getitem__)
        words = [term for term in weights if found_in[term] or not term.optional]
        share = sum(term.weight for term in words if best in found_in[term]) / sum(term.weight for term in words)
        return {number: score * share**0.5 for number, score in telling.items()}, weights

    def _with_term(self, term: Term) -> dict[int, float]:
        start = term.phrase if term.is_short_form else term.root
        rows = self._db.run(
            _WITH_TERM,
            forms=" | ".join(" <-> ".join(map(lexeme, form.split())) for form in (term.phrase, *term.forms)),
            to_stem=term.phrase if can_be_stemmed(term.phrase) else "",
            start=f"{lexeme(start)}:*" if start else "",
            is_short_form=term.is_short_form,
            **self._values,
        )
        self._passing.update(number for number, passes, _ in rows if passes)
        return {number: rank for number, _, rank in rows}

    def _with_meaning(self, scores: dict[int, float], query: str, total: int) -> dict[int, float]:
        """As in a vault: likeness reorders those that have the words, and adds others only beyond chance."""
        likeness, least = self._likeness(query, total)
        alike = {number for number, like in likeness.items() if like > least}
        low, high = min(likeness.values()), max(likeness.values())

        def mixed(number: int) -> float:
            like = (likeness.get(number, low) - low) / (high - low) if high > low else 1
            return (1 - MEANING_SHARE) * scores.get(number, 0) + MEANING_SHARE * like

        top = 1 if alike else max(scores.values(), default=0)
        return {
            number: top * score for number, score in scaled({one: mixed(one) for one in alike | scores.keys()}).items()
        }

    def _likeness(self, query: str, total: int) -> tuple[dict[int, float], float]:
        """Of every memory that has a vector, and the least that is beyond chance."""
        try:
            model = chosen_model()
        except GraphifyError as error:
            raise _NoVectorsError(error) from error
        values = self._values | {"model": model.identity}
        none = _NoVectorsError(
            f"the shared memories have none from {model.name}; run `graphify embed`, then `graphify nightly`"
        )
        if not self._db.one(f"SELECT true FROM {OF_MODEL} LIMIT 1", **values):  # before the slow load of the model
            raise none
        try:
            asked, *decoys = Embedder(model, patient=False).queries([query, *DECOYS])
        except GraphifyError as error:
            raise _NoVectorsError(error) from error
        values |= {"size": len(asked), "asked": vector_text(asked)}
        # The vectors have length 1, so their product is the cosine.
        rows = self._db.run(f"SELECT number, {_PASSES}, -(embedding <#> %(asked)s::vector) FROM {_EMBEDDED}", **values)
        if not rows:
            raise none
        if len(rows) < total:
            missing = counted(total - len(rows), "memory")
            feedback.warn(f"shared recall goes without vectors for {missing}; `graphify nightly` makes them")
        self._passing.update(number for number, passes, _ in rows if passes)
        named = {f"decoy{at}": vector_text(decoy) for at, decoy in enumerate(decoys)}
        best = ", ".join(f"-min(embedding <#> %({name})s::vector)" for name in named)
        (by_chance,) = self._db.run(f"SELECT {best} FROM {_EMBEDDED}", **values, **named)
        return {number: like for number, _, like in rows}, least_likeness(by_chance)


class _NoVectorsError(Exception):
    """The search can go on by words. A failure of the server is another matter."""
