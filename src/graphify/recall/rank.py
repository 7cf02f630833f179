"""The one ranker: seeds from the query, spread over the graph, and a quote for each hit. See `docs/recall.md`."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from functools import cache
from heapq import nlargest
from pathlib import Path
from typing import NamedTuple

from graphify.encoding import valid_unicode
from graphify.errors import GraphifyError
from graphify.index.database import EACH, Index, each
from graphify.index.narrowing import unseen_in
from graphify.notes.paths import CONCEPT, title_of
from graphify.recall.budget import pack
from graphify.recall.hit import Hit
from graphify.recall.lookup import find_node
from graphify.recall.neighbours import Neighbours
from graphify.recall.query import Term
from graphify.recall.quotes import quote, where_named
from graphify.recall.scope import Scope, days_of, several
from graphify.recall.seeds import Meaning, Seeds, Shared, find_seeds
from graphify.recall.spread import Fit, Reached, around, spread
from graphify.recall.superseded import all_successors, hand_over
from graphify.settings import vault_settings
from graphify.words import STOP_WORDS, words

MAX_QUERY = 4000  # characters
_SHARPNESS = 5  # seeds are raised to this power, so that the neighbours of the best beat the many middling matches
MAX_SEEDS = 200
_LEAST_SCORE = 0.1
_LEAST_SPREAD = 1e-4  # for a hit that has none of the query's words
_FAR_AWAY = 0.4  # what is left of a match that has no link with the `near` note
_ASKED_LINK = 8  # how many times more a link counts when a word of the query stands right beside it


class Question(NamedTuple):
    query: str
    k: int
    near: str | None
    use_graph: bool
    scope: Scope
    budget: int | None

    def checked(self) -> "Question":
        if self.k < 0 or (self.budget is not None and self.budget < 0):
            raise ValueError("k and budget cannot be negative")
        if self.near is not None and not self.use_graph:
            raise ValueError("ranking near a note needs the graph")
        # Of a long prompt the opening is enough, and bytes that were not text cannot be searched for.
        return self._replace(query=valid_unicode(self.query[:MAX_QUERY]))


def question_for(
    root: Path,
    query: str,
    k: int,
    near: str | None = None,
    graph: bool = True,
    type: str | Iterable[str] | None = None,
    tag: str | Iterable[str] | None = None,
    project: str | None = None,
    since: date | str | None = None,
    until: date | str | None = None,
    as_of: date | str | None = None,
    budget: int | None = None,
) -> Question:
    """From the arguments of `Vault.recall`."""
    since, until, as_of = [days_of(when)[end] if when else None for when, end in ((since, 0), (until, 1), (as_of, 1))]
    scope = Scope(several(type), several(tag), project, since, until, as_of, vault_settings(root).archive_folder)
    return Question(query, k, near, graph, scope, budget).checked()


def recall(db: Index, question: Question, meaning: Meaning | None, shared: Shared | None = None) -> list[Hit]:
    graph = shared.graph if shared else Neighbours(db)
    wanted, absent = question.scope.wanted(db), question.scope.closed(db) | unseen_in(db)
    closed, centre = set(absent.values()), _centre(db, question)
    nearby = around(graph, centre, closed) if centre else None
    closeness = _closeness(db, nearby) if nearby else None
    seeds = find_seeds(db, question.query, graph.notes, absent, meaning, [wanted or (), closeness or ()])
    elsewhere: dict[int, str] = {}  # the shared memories that have no note here
    if shared:
        seeds = shared.added_to(seeds, absent)
        elsewhere = {key: whole.path for key, (whole, _) in shared.hits.items()}
        if wanted is not None:
            wanted |= {key: elsewhere[key] for key in shared.wanted}

    if nearby and not question.query.strip():
        reached = nearby
    else:
        starts = _sharpened(db, seeds, wanted, closeness, max(MAX_SEEDS, question.k), elsewhere)
        reached = _from_seeds(graph if question.use_graph else None, starts, closed, seeds.asked, nearby)
    heirs = all_successors(db, closed)
    hand_over(reached, heirs, only_found=not question.use_graph)
    if centre and reached is nearby:
        del reached.relevance[centre]

    def hit(note: int, path: str, score: float, whole: bool = False) -> Hit:
        if shared and note in elsewhere:
            return replace(shared.hits[note][not whole], score=score, via=[path])
        # A long paper's opening says nothing of the concept that it was found by.
        named = where_named(db, path, centre) if centre and centre.startswith(CONCEPT) and reached is nearby else None
        line, text = named or quote(db, note, seeds.passages, seeds.weights, whole)
        via, newer = list(reached.routes[path]), heirs[path][-1] if path in heirs else None
        return Hit(path=path, title=title_of(path), score=score, snippet=text, line=line, via=via, superseded_by=newer)

    best = _ranked(db, reached.relevance, wanted, elsewhere)[: question.k]
    if question.budget is None:
        return [hit(*entry) for entry in best]
    return pack(((hit(*entry, whole=True), hit(*entry)) for entry in best), question.budget)


def _centre(db: Index, question: Question) -> str | None:
    if question.near is None:
        return None
    centre, as_of = find_node(db, question.near), question.scope.as_of
    if as_of and db.execute("SELECT 1 FROM files WHERE path = ? AND date > ?", [centre, as_of]).fetchone():
        raise GraphifyError(f"{centre} is dated after {as_of}, so nothing was near it then")
    return centre


def _closeness(db: Index, nearby: Reached) -> dict[int, float]:
    rows = db.execute(f"SELECT id, path FROM files WHERE path IN {EACH}", [each(nearby.relevance)])
    return {note: min(1, nearby.relevance[path]) ** (1 / _SHARPNESS) for note, path in rows}


def _from_seeds(
    graph: Neighbours | None, starts: dict[str, float], closed: set[str], asked: list[Term], nearby: Reached | None
) -> Reached:
    if graph is None:
        return Reached(starts, {path: (path,) for path in starts})
    relevance, routes = spread(graph, starts, closed, _fit(asked))
    relevance = {path: amount for path, amount in relevance.items() if path in starts or amount >= _LEAST_SPREAD}
    if nearby:  # for a note that matched by itself, the reason to show is what ties it to the centre
        routes.update({path: way for path, way in nearby.routes.items() if routes.get(path) == (path,)})
    return Reached(relevance, routes)


def _sharpened(
    db: Index,
    seeds: Seeds,
    wanted: dict[int, str] | None,
    closeness: dict[int, float] | None,
    count: int,
    elsewhere: dict[int, str],
) -> dict[str, float]:
    """The best seeds by path: those of the whole vault, those that pass the filters, and those near the centre."""
    scores = seeds.notes
    if closeness is not None:
        scores = {
            note: score * (_FAR_AWAY + (1 - _FAR_AWAY) * closeness.get(note, 0)) for note, score in scores.items()
        }
    # All that tie with the last are taken, so that the result does not depend on the order of the index.
    chosen: set[int] = set()
    for among in (scores, {note: scores[note] for note in wanted or () if note in scores}):
        least = min(nlargest(count, among.values()), default=0)
        chosen.update(note for note, score in among.items() if score >= least)
    top = max(scores.values(), default=1)
    rows = db.execute(f"SELECT path, id FROM files WHERE id IN {EACH} ORDER BY path", [each(chosen)]).fetchall()
    rows += [(path, note) for note, path in elsewhere.items() if note in chosen]
    return {path: (scores[note] / top) ** _SHARPNESS for path, note in rows}


def _fit(asked: list[Term]) -> Fit:
    """Asked for a film's director, follow `directed by [[X]]` before `starring [[Y]]`."""
    beginnings = tuple(start for term in asked for start in term.beginnings)

    @cache
    def places(sentence: str) -> tuple[list[str], list[int]]:
        found = words(sentence)
        return found, [at for at, word in enumerate(found) if word.startswith(beginnings)]

    def fit(sentence: str, target: str) -> float:
        found, asked_at = places(sentence) if beginnings else ([], [])
        if not asked_at:
            return 1
        title = set(words(title_of(target))) - STOP_WORDS
        gaps = [abs(at - other) for at, word in enumerate(found) if word in title for other in asked_at]
        return 1 + _ASKED_LINK / (1 + (min(gaps, default=5) / 3) ** 2)

    return fit


def _ranked(
    db: Index, relevance: dict[str, float], wanted: dict[int, str] | None, elsewhere: dict[int, str]
) -> list[tuple[int, str, float]]:
    """Notes, best first, with scores on the scale that the seeds had before they were sharpened."""
    # A project's note that nobody has written in only ties its memories together.
    is_stub = """type IS 'project' AND NOT (SELECT instr(blocks, '"text"') FROM texts WHERE texts.id = files.id)"""
    rows = db.execute(
        f"SELECT id, path FROM files JOIN searchable USING (id) WHERE path IN {EACH} AND NOT ({is_stub})",
        [each(relevance)],
    ).fetchall()
    rows += [(note, path) for note, path in elsewhere.items() if path in relevance]
    found = [
        (note, path, relevance[path] ** (1 / _SHARPNESS)) for note, path in rows if wanted is None or note in wanted
    ]
    top = max((score for *_, score in found), default=0) or 1
    scored = [(note, path, round(score / top, 4)) for note, path, score in found if score / top >= _LEAST_SCORE]
    return sorted(scored, key=lambda entry: (-entry[2], entry[1]))
