"""The one ranker: seed from the query, spread over the graph, quote each hit. See `docs/reference/ranking.md`."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from datetime import date
from functools import cache
from heapq import nlargest
from math import sqrt
from pathlib import Path
from typing import NamedTuple

from graphify.errors import GraphifyError
from graphify.index.database import Index
from graphify.index.narrowing import unseen_in
from graphify.notes.dates import periods_in
from graphify.notes.paths import CONCEPT, title_of
from graphify.recall.demotion import Demotion
from graphify.recall.fusion import Judge, Meaning
from graphify.recall.hit import Hit, pack, quote, where_named
from graphify.recall.keywords import scaled
from graphify.recall.query import Term
from graphify.recall.scope import Conditions, Folders, Scope, conditions, days_of, path_starts, several
from graphify.recall.seeds import Seeds, SeedSource, find_seeds
from graphify.recall.shared_names import through_names
from graphify.recall.spread import LinkWeight, Neighbours, Reached, around, spread
from graphify.recall.superseded import all_successors, transfer_relevance
from graphify.recall.timeframe import Timeframe, timeframe_of
from graphify.settings import vault_settings
from graphify.support.encoding import valid_unicode
from graphify.support.words import STOP_WORDS, fold, words

MAX_QUERY = 4000  # characters
_SHARPNESS = 5  # seeds are raised to this power, so that the neighbours of the best beat the many middling matches
MAX_SEEDS = 200
_LEAST_SCORE = 0.1
_LEAST_SPREAD = 1e-4  # for a hit that has none of the query's words
_FAR_AWAY = 0.4  # what is left of a match that has no link with the `near` note
_ASKED_LINK = 8  # how many times more a link counts when a word of the query stands right beside it

_Scored = tuple[int, str, float]  # a file id, its path and its score


class Question(NamedTuple):
    """A query with its options."""

    query: str
    k: int
    near: str | None
    use_graph: bool
    scope: Scope
    budget: int | None
    today: date | None = None  # what `yesterday` is counted from; without it, that is a word like any other
    timeframe: Timeframe | None = None  # set by `with_timeframe`

    def checked(self) -> "Question":
        """Return it with a query that can be searched for, or raise ValueError if the options are invalid."""
        if self.k < 0 or (self.budget is not None and self.budget < 0):
            raise ValueError("k and budget cannot be negative")
        if self.near is not None and not self.use_graph:
            raise ValueError("ranking near a note needs the graph")
        # Of a long prompt the opening is enough, and bytes that were not text cannot be searched for.
        return self._replace(query=valid_unicode(self.query[:MAX_QUERY]))

    def with_timeframe(self, index: Index) -> "Question":
        """Return it with words such as `yesterday` taken out of the query, and their days as its timeframe."""
        timeframe = timeframe_of(index, self.query, self.today) if self.today else None
        if not timeframe:
            return self._replace(today=None)
        scope = self.scope
        if not timeframe.subject:  # then the days are a filter with no query
            wanted = scope.wanted(index)
            notes = index.paths(ids=timeframe.notes, searchable=True, stub=False)
            scope = scope._replace(among={note: notes[note] for note in notes if wanted is None or note in wanted})
        return self._replace(query=timeframe.subject, scope=scope, today=None, timeframe=timeframe)


def question_for(
    root: Path,
    query: str,
    *,
    k: int,
    near: str | None = None,
    graph: bool = True,
    type: str | Iterable[str] | None = None,
    tag: str | Iterable[str] | None = None,
    folder: Folders | None = None,
    where: Conditions | None = None,
    project: str | None = None,
    since: date | str | None = None,
    until: date | str | None = None,
    as_of: date | str | None = None,
    budget: int | None = None,
) -> Question:
    """Parse and check the arguments of `Vault.recall`."""
    settings = vault_settings(root)
    scope = Scope(
        types=several(type),
        tags=several(tag),
        folders=path_starts(root, folder),
        where=conditions(where),
        project=project,
        since=days_of(since)[0] if since else None,
        until=days_of(until)[1] if until else None,
        as_of=days_of(as_of)[1] if as_of else None,
        archive=settings.archive_folder,
        memory_folder=settings.memory_folder,
    )
    today = date.fromisoformat(scope.as_of) if scope.as_of else date.today()
    return Question(query, k, near=near, use_graph=graph, scope=scope, budget=budget, today=today).checked()


def recall(index: Index, question: Question, meaning: Meaning | None, source: SeedSource | None = None) -> list[Hit]:
    """Return the notes that best answer the question, best first. `source` adds seeds to the vault's own."""
    question = question.with_timeframe(index)
    ranking = _Ranking(index, question, source or SeedSource(Neighbours(index)))
    if (question.scope.has_filters or question.timeframe) and question.near is None and not question.query.strip():
        return ranking.newest()
    seeds = ranking.find_seeds(meaning)
    reached = ranking.spread(seeds)
    if meaning and meaning.judge:
        seeds = ranking.rerank(reached, seeds, meaning.judge)
    successors = ranking.supersede(reached)
    best = ranking.filter(reached, seeds)[: question.k]
    return ranking.quote(best, seeds, reached, successors)


class _Ranking:
    """The stages of one recall, and what they share."""

    def __init__(self, index: Index, question: Question, source: SeedSource) -> None:
        self.index = index
        self.question = question
        self.source = source
        self.wanted = question.scope.wanted(index)
        self.excluded = question.scope.excluded(index) | unseen_in(index)
        self.excluded_paths = set(self.excluded.values())
        self.demotion = Demotion(index, question.query)
        self.centre: str | None = None
        if question.near is not None:
            from graphify.recall.lookup import find_node

            self.centre = find_node(index, question.near)
        as_of = question.scope.as_of
        if self.centre and as_of and index.has_file(self.centre, after=as_of):
            raise GraphifyError(f"{self.centre} is dated after {as_of}, so nothing was near it then")
        self.nearby = around(source.graph, self.centre, self.excluded_paths) if self.centre else None
        self.gains: dict[str, float] = {}  # what reranking multiplied each note's relevance by
        self.closeness: dict[int, float] | None = None  # to the centre, by file id
        if self.nearby:
            relevance = self.nearby.relevance
            paths = index.paths(paths=relevance)
            self.closeness = {note: min(1, relevance[path]) ** (1 / _SHARPNESS) for note, path in paths.items()}

    def newest(self) -> list[Hit]:
        """With no query there is nothing to rank by, so list the notes that pass the filters."""
        from graphify.recall.newest import newest_first

        wanted = {note: path for note, path in (self.wanted or {}).items() if note not in self.excluded}
        notes = newest_first(self.index, wanted)
        if self.question.timeframe:  # a daily note tells more of its day than each memory that was saved on it
            notes.sort(key=lambda note: not periods_in(title_of(wanted[note])))
        best = [(note, wanted[note], 1.0) for note in notes[: self.question.k]]
        reached = Reached({}, {path: (path,) for _, path, _ in best})
        no_seeds = Seeds(notes={}, passages={}, weights={}, asked=[])
        return self.quote(best, no_seeds, reached, all_successors(self.index, self.excluded_paths))

    def find_seeds(self, meaning: Meaning | None) -> Seeds:
        groups: list[Collection[int]] = [self.wanted or (), self.closeness or ()]
        note_count = self.source.graph.notes
        seeds = find_seeds(
            self.index,
            self.question.query,
            meaning,
            timeframe=self.question.timeframe,
            note_count=note_count,
            excluded=self.excluded,
            groups=groups,
            share_searched=1 if self.wanted is None else len(self.wanted) / max(1, note_count),
        )
        return self.source.added_to(seeds, self.excluded)

    def spread(self, seeds: Seeds) -> Reached:
        if self.nearby and not self.question.query.strip():
            return self.nearby
        starts = self._sharpened(self.demotion.cap_seeds(seeds.notes))
        if not self.question.use_graph:
            return Reached(starts, {path: (path,) for path in starts})
        relevance, routes = spread(self.source.graph, starts, self.excluded_paths, _link_weight(seeds.asked))
        relevance = {path: amount for path, amount in relevance.items() if path in starts or amount >= _LEAST_SPREAD}
        # A shared name is no link that a route could show, so it only lifts the notes that were found anyway.
        for path, amount in through_names(self.index, seeds, starts, self.source.graph.notes).items():
            if path in relevance:
                relevance[path] += amount
        if self.nearby:  # for a note that matched by itself, the reason to show is its route to the centre
            routes.update({path: route for path, route in self.nearby.routes.items() if routes.get(path) == (path,)})
        return Reached(relevance, routes)

    def rerank(self, reached: Reached, seeds: Seeds, judge: Judge) -> Seeds:
        """Reorder the best notes by how well they answer, and return the seeds with the answering passages ahead.

        A note gains at least as much as the one that led to it: the second step of a question is no answer by itself.
        """
        from graphify.recall.rerank import PASSAGES_TO_READ, lifts_for

        best = self.filter(reached, seeds)[:PASSAGES_TO_READ]
        lifts = lifts_for(self.index, judge, best, seeds, self.source)
        for _, path, _ in best:
            origin = reached.routes.get(path, (path,))[0]
            self.gains[path] = max(lifts.notes.get(path, 1), lifts.notes.get(origin, 1)) ** _SHARPNESS
            reached.relevance[path] *= self.gains[path]
        lifted = {at: seeds.passages[at] * lift for at, lift in lifts.passages.items() if at in seeds.passages}
        return seeds._replace(passages=seeds.passages | lifted)

    def supersede(self, reached: Reached) -> dict[str, list[str]]:
        """Pass each superseded note's relevance on to its successors, and return those."""
        successors = all_successors(self.index, self.excluded_paths)
        transfer_relevance(reached, successors, only_found=not self.question.use_graph)
        return successors

    def filter(self, reached: Reached, seeds: Seeds) -> list[_Scored]:
        """Return the wanted notes, best first, with scores on the scale that the seeds had before sharpening."""
        relevance = reached.relevance
        if self.centre and reached is self.nearby:
            del relevance[self.centre]
        # A stub only links its project's memories.
        notes = self.index.paths(paths=relevance, searchable=True, stub=False)
        notes |= {note: path for note, path in self.source.paths.items() if path in relevance}
        scores = {
            note: relevance[path] ** (1 / _SHARPNESS)
            for note, path in notes.items()
            if self.wanted is None or note in self.wanted or note in self.source.wanted
        }
        scores = self.demotion.cap_hits(scores, matching=seeds.notes or scores, least=_LEAST_SCORE)
        best = [(note, notes[note], round(score, 4)) for note, score in scaled(scores).items() if score >= _LEAST_SCORE]
        return sorted(best, key=lambda entry: (-entry[2], entry[0] in self.demotion.notes, entry[1]))

    def quote(self, best: list[_Scored], seeds: Seeds, reached: Reached, successors: dict[str, list[str]]) -> list[Hit]:
        # A long paper's opening says nothing of the concept that it was found by.
        concept = self.centre if reached is self.nearby and (self.centre or "").startswith(CONCEPT) else None
        titles = self.index.titles(path for _, path, _ in best)
        others = {path: [*reached.routes.get(path, ())[:-1], *successors.get(path, ())[-1:]] for path in titles}
        labels = self.index.labels(node for nodes in others.values() for node in nodes)
        confidence = self._confidence(best, seeds, reached)

        def hit(note: int, path: str, score: float, whole: bool = False) -> Hit:
            ready = self.source.whole if whole else self.source.snippets
            if note in ready:
                return replace(ready[note], score=score, confidence=confidence[note], via=[path])
            named = where_named(self.index, path, concept) if concept else None
            line, text = named or quote(self.index, note, seeds.passages, seeds.weights, whole)
            via = list(reached.routes[path])
            new = successors[path][-1] if path in successors else None
            return Hit(
                path=path,
                title=titles[path],
                score=score,
                confidence=confidence[note],
                snippet=text,
                line=line,
                via=via,
                superseded_by=new,
                labels={node: labels[node] for node in others[path]},
            )

        if self.question.budget is None:
            return [hit(*entry) for entry in best]
        return pack(((hit(*entry, whole=True), hit(*entry)) for entry in best), self.question.budget)

    def _confidence(self, best: list[_Scored], seeds: Seeds, reached: Reached) -> dict[int, float]:
        """Return each hit's own confidence or, if that is more, a part of that of the note which led to it."""
        if not self.question.query.strip():  # only the filters or the centre say what is wanted
            return {note: round(sqrt(min(1, reached.relevance.get(path, 1))), 3) for note, path, _ in best}
        origins = {path: reached.routes.get(path, (path,))[0] for _, path, _ in best}
        paths = self.index.paths(paths=set(origins.values())) | self.source.paths
        of_origin = {path: seeds.confidence(note) for note, path in paths.items()}
        confidence = {}
        for note, path, _ in best:
            origin = origins[path]
            own, origins_own = (reached.relevance.get(node, 1) / self.gains.get(node, 1) for node in (path, origin))
            share = min(1, own / origins_own)
            passed_on = of_origin.get(origin, 0) * sqrt(share)
            confidence[note] = round(max(seeds.confidence(note), passed_on), 3)
        return confidence

    def _sharpened(self, scores: Mapping[int, float]) -> dict[str, float]:
        """Return the best seeds by path: of the whole vault, of those that pass the filters, and near the centre."""
        if (near := self.closeness) is not None:
            scores = {note: score * (_FAR_AWAY + (1 - _FAR_AWAY) * near.get(note, 0)) for note, score in scores.items()}
        wanted = () if self.wanted is None else [*self.wanted, *self.source.wanted]
        # All that tie with the last are taken, so that the result does not depend on the order of the index.
        chosen: set[int] = set()
        for among in (scores, {note: scores[note] for note in wanted if note in scores}):
            least = min(nlargest(max(MAX_SEEDS, self.question.k), among.values()), default=0)
            chosen.update(note for note, score in among.items() if score >= least)
        top = max(scores.values(), default=1)
        rows = sorted((path, note) for note, path in self.index.paths(ids=chosen).items())
        rows += [(path, note) for note, path in self.source.paths.items() if note in chosen]
        return {path: (scores[note] / top) ** _SHARPNESS for path, note in rows}


def _link_weight(asked: list[Term]) -> LinkWeight:
    """Weigh links by the query: asked for a film's director, follow `directed by [[X]]` before `starring [[Y]]`."""
    beginnings = tuple(start for term in asked for start in term.beginnings)

    @cache
    def places(sentence: str) -> tuple[list[str], list[int]]:
        folded = fold(sentence)
        if not any(start in folded for start in beginnings):  # most sentences need not be split into words
            return [], []
        found = words(sentence)
        return found, [at for at, word in enumerate(found) if word.startswith(beginnings)]

    def weight(sentence: str, target: str) -> float:
        found, asked_at = places(sentence)
        if not asked_at:
            return 1
        title = set(words(title_of(target))) - STOP_WORDS
        gaps = [abs(at - other) for at, word in enumerate(found) if word in title for other in asked_at]
        return 1 + _ASKED_LINK / (1 + (min(gaps, default=5) / 3) ** 2)

    return weight
