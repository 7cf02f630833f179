"""In a large vault, choose the notes that are worth scoring. Most that have a common word never come near the top."""

from collections.abc import Collection, Iterable

from graphify.index.database import EACH, Index, each
from graphify.recall.fulltext import NOTES, count_rows, forms_of
from graphify.recall.query import Term

LARGE = 10_000  # notes; up to here all are scored
LENGTH = 1000
_COMMON = 0.1  # the share of notes with a word from which it is tried only if the others find too few
_BEST = (
    f"SELECT rowid FROM note_search WHERE note_search MATCH ? AND +rowid NOT IN {EACH} {{}}"
    f" ORDER BY bm25(note_search, {NOTES.weights}) LIMIT ?"
)


def shortlist(
    db: Index, terms: list[Term], note_count: int, closed: Collection[int], groups: Iterable[Collection[int]]
) -> set[int]:
    """The best of the whole vault by plain BM25, and the best of each group, such as the notes that pass a filter."""
    words = [" OR ".join(forms_of(term)) for term in terms if not term.is_pair]
    rare = [word for word in words if count_rows(db, NOTES, word) < _COMMON * note_count]
    everywhere = " OR ".join(words)
    queries = [" OR ".join(rare), f"{{names tags body}}: ({everywhere})", everywhere]
    chosen = _best(db, queries, closed, None) if words else set()
    for group in groups:
        chosen.update(group if len(group) <= LENGTH or not words else _best(db, queries, closed, group))
    return chosen


def _best(db: Index, queries: list[str], closed: Collection[int], among: Collection[int] | None) -> set[int]:
    """Each query finds more than the one before, and costs more."""
    search, only = (_BEST.format(""), []) if among is None else (_BEST.format(f"AND +rowid IN {EACH}"), [each(among)])
    chosen: set[int] = set()
    for query in filter(None, queries):
        if len(chosen) < LENGTH // 4:
            chosen.update(note for (note,) in db.execute(search, [query, each(closed), *only, LENGTH]))
    return chosen
