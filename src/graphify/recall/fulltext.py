"""Look a term up in the full-text tables."""

from collections.abc import Collection
from math import log
from typing import NamedTuple

from graphify.index.database import Index
from graphify.index.queries.text import SHIFT, Phrase, Unit
from graphify.recall.query import Term

_OTHER_FORM = 0.8


class Found(NamedTuple):
    strengths: dict[int, float]  # by row: 1 for once in a row of the usual length, and never above 2.2
    total: int  # of the rows that have the term, scored or not


def look_up(index: Index, unit: Unit, rows: float, term: Term, among: Collection[int] | None = None) -> Found:
    """BM25's measure of how often the term is in each row, in whichever form it is there most.

    There are `rows` notes or passages. With `among`, only those notes' rows are scored.
    """
    found: dict[int, float] = {}
    forms, having = forms_of(term), 0
    for form, weight in forms.items():
        scores = index.bm25(form, unit, among)
        having = len(scores) if among is None else index.count_matches(form, unit=unit)
        # FTS5's own IDF is all but zero for a word in half the rows, which in a small vault is most that matter.
        scale = -weight / max(1e-6, log((rows - having + 0.5) / (having + 0.5)))
        if form.is_prefix and not term.is_short_form:
            others = index.not_english()
            scores = [row for row in scores if row[0] >> SHIFT[unit] in others]
        found.update({row: score * scale for row, score in scores if score * scale > found.get(row, 0)})
    if among is None:
        return Found(found, len(found))
    return Found(found, having if len(forms) == 1 else index.count_matches(*forms, unit=unit))


def forms_of(term: Term) -> dict[Phrase, float]:
    """Return the phrases that count as the term, each with its weight."""
    forms = {Phrase(form): _OTHER_FORM for form in term.forms} | {Phrase(term.phrase): 1.0}
    if start := term.phrase if term.is_short_form else term.root:
        forms[Phrase(start, is_prefix=True)] = _OTHER_FORM
    return forms
