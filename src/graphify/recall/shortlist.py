"""In a large vault, choose the notes that are worth scoring. Most that have a common word never come near the top."""

from collections.abc import Collection, Iterable

from graphify.index.database import Index
from graphify.recall.fulltext import forms_of
from graphify.recall.query import Term

LARGE = 10_000  # notes; up to here all are scored
LENGTH = 1000
_COMMON = 0.1  # the share of notes with a word from which it is tried only if the others find too few


def shortlist(
    index: Index, terms: list[Term], note_count: int, closed: Collection[int], groups: Iterable[Collection[int]]
) -> set[int]:
    """The best of the whole vault by plain BM25, and the best of each group, such as the notes that pass a filter."""
    words = [forms_of(term) for term in terms if not term.is_pair]
    rare = [form for forms in words if index.count_matches(*forms) < _COMMON * note_count for form in forms]
    every = [form for forms in words for form in forms]

    def best(among: Collection[int] | None) -> set[int]:
        found: set[int] = set()
        # Each search finds more than the one before, and costs more.
        for phrases, templates in ((rare, True), (every, False), (every, True)):
            if phrases and len(found) < LENGTH // 4:
                found.update(index.best_notes(phrases, templates=templates, but=closed, among=among, limit=LENGTH))
        return found

    chosen = best(None)
    for group in groups:
        chosen.update(group if len(group) <= LENGTH or not words else best(group))
    return chosen
