"""Look a term up in the full-text tables."""

from collections.abc import Collection
from math import log
from typing import NamedTuple

from graphify.index.database import EACH, Index, each
from graphify.index.passages import PASSAGE_BITS
from graphify.recall.query import Term

_OTHER_FORM = 0.8


class Table(NamedTuple):
    name: str
    weights: str  # of its columns
    shift: int  # from a row's id to its note's


NOTES = Table("note_search", "3, 2, 1, 0.05", 0)  # names, tags, body, template
PASSAGES = Table("passage_search", "3, 1", PASSAGE_BITS)  # names, body


class Found(NamedTuple):
    strengths: dict[int, float]  # by row: 1 for once in a row of the usual length, and never above 2.2
    total: int  # of the rows that have the term, scored or not


def look_up(db: Index, table: Table, rows: float, term: Term, among: Collection[int] | None = None) -> Found:
    """BM25's measure of how often the term is in each row, in whichever form it is there most.

    The table has `rows` rows. With `among`, only those notes' rows are scored.
    """
    search = f"SELECT rowid, bm25({table.name}, {table.weights}) FROM {table.name} WHERE {table.name} MATCH ?"
    found: dict[int, float] = {}
    forms, having = forms_of(term), 0
    for form, weight in forms.items():
        if among is None:
            scores = db.execute(search, [form]).fetchall()
            having = len(scores)
        else:
            scores = db.execute(f"{search} AND rowid >> {table.shift} IN {EACH}", [form, each(among)]).fetchall()
            having = count_rows(db, table, form)
        # FTS5's own IDF is all but zero for a word in half the rows, which in a small vault is most that matter.
        scale = -weight / max(1e-6, log((rows - having + 0.5) / (having + 0.5)))
        if form.endswith("*") and not term.is_short_form:
            others = {note for (note,) in db.execute("SELECT id FROM searchable WHERE NOT english")}
            scores = [row for row in scores if row[0] >> table.shift in others]
        found.update({row: score * scale for row, score in scores if score * scale > found.get(row, 0)})
    if among is None:
        return Found(found, len(found))
    return Found(found, having if len(forms) == 1 else count_rows(db, table, " OR ".join(forms)))


def forms_of(term: Term) -> dict[str, float]:
    """As full-text queries, each with its weight."""
    forms = {f'"{form}"': _OTHER_FORM for form in term.forms} | {f'"{term.phrase}"': 1.0}
    if start := term.phrase if term.is_short_form else term.root:
        forms[f'"{start}"*'] = _OTHER_FORM
    return forms


def count_rows(db: Index, table: Table, query: str) -> int:
    count: int = db.execute(f"SELECT count(*) FROM {table.name} WHERE {table.name} MATCH ?", [query]).fetchone()[0]
    return count
