"""The text of notes, and full-text search in it."""

import json
from collections.abc import Collection, Iterable, Sequence
from math import log
from typing import Any, Literal, NamedTuple

from graphify.index.queries.files import Queries, under
from graphify.index.queries.memories import TYPES
from graphify.support.sql import EACH, each

PASSAGE_BITS = 20  # a passage's id is its note's file id, shifted by this, plus its number, so a search needs no join

Unit = Literal["note", "passage"]
SHIFT: dict[Unit, int] = {"note": 0, "passage": PASSAGE_BITS}  # from its id to its note's
_IDS_PER_SCORE = 4  # scoring a row takes as long as handing SQLite so many ids to choose rows by
_BM25 = {
    "note": "bm25(note_search, 3, 2, 1, 0.05, 0.5, 0.5)",  # names, tags, body, template, parts, labels
    "passage": "bm25(passage_search, 3, 1, 0.5)",  # names, body, parts
}
# Spelled just as in the partial index, or SQLite would read every text.
_WITH_PATHS = """SELECT id FROM texts INDEXED BY texts_with_paths
    WHERE instr(folded, '/') OR instr(folded, '*') OR instr(folded, ' folder') OR instr(folded, ' directory')"""


class Phrase(NamedTuple):
    """Words to search for, in this order."""

    words: str  # folded, with spaces between them
    is_prefix: bool = False


class DocumentSummary(NamedTuple):
    """A file's length, and how many links lead to it."""

    path: str
    id: int
    is_note: bool
    characters: int
    backlinks: int


class TextQueries(Queries):
    """Queries for text."""

    def note_count(self) -> int:
        """Return how many notes can be searched."""
        return int(self.execute("SELECT count(*) FROM searchable").fetchone()[0])

    def search_totals(self) -> tuple[int, float]:
        """Return the numbers of notes and of passages."""
        notes, passages = self.execute("SELECT count(*), total(passages) FROM searchable").fetchone()
        return notes, passages

    def has_any(self, *phrases: Phrase, but: Collection[int] = ()) -> bool:
        """Return whether any note but these has any of the phrases."""
        query = f"SELECT 1 FROM note_search WHERE note_search MATCH ? AND +rowid NOT IN {EACH} LIMIT 1"
        return bool(self.column(query, _any_of(phrases), each(but)))

    def count_matches(self, *phrases: Phrase, unit: Unit = "note") -> int:
        """Return how many notes or passages have any of the phrases."""
        query = f"SELECT count(*) FROM {unit}_search WHERE {unit}_search MATCH ?"
        return int(self.execute(query, [_any_of(phrases)]).fetchone()[0])

    def notes_with(self, *phrases: Phrase, limit: int = -1, newest_first: bool = False) -> list[int]:
        """Return the file ids of the notes with any of the phrases, other than in a folder's or property's name."""
        order = "ORDER BY rowid DESC" if newest_first else ""
        query = f"SELECT rowid FROM note_search WHERE note_search MATCH ? {order} LIMIT ?"
        return self.column(query, f"- labels: ({_any_of(phrases)})", limit)

    def bm25(self, phrase: Phrase, unit: Unit, among: Collection[int] | None) -> dict[int, float]:
        """Return the score of each match, by id; lower is better. `among` are file ids."""
        query = f"SELECT rowid, {_BM25[unit]} FROM {unit}_search WHERE {unit}_search MATCH ?"
        values = [_any_of([phrase])]
        if among is not None:
            query += f" AND rowid >> {SHIFT[unit]} IN {EACH}"
            values.append(each(among))
        return dict(self.execute(query, values))

    def bm25_among(self, phrase: Phrase, unit: Unit, among: Collection[int] | None) -> tuple[dict[int, float], int]:
        """Return what `bm25` does, and how many rows match, be they `among` those files or not."""
        if among is None:
            scores = self.bm25(phrase, unit, among=None)
            return scores, len(scores)
        count = self.count_matches(phrase, unit=unit)
        if count * _IDS_PER_SCORE > len(among):
            return self.bm25(phrase, unit, among), count
        scores = self.bm25(phrase, unit, among=None) if count else {}
        return {row: score for row, score in scores.items() if row >> SHIFT[unit] in among}, count

    def frequencies(self, phrase: Phrase, note_count: int) -> dict[int, float]:
        """Return BM25's term frequency by file id: 1 for once in a note of the usual length, and never above 2.2."""
        scores = self.bm25(phrase, "note", among=None)
        idf = max(1e-6, log((note_count - len(scores) + 0.5) / (len(scores) + 0.5)))  # FTS5's own, to take it out again
        return {note: -score / idf for note, score in scores.items()}

    def notes_named_with(self, *phrases: Phrase) -> list[int]:
        """Return the file ids of the notes that have any of the phrases in their name or an alias."""
        return self.column("SELECT rowid FROM note_search WHERE note_search MATCH ?", f"names: ({_any_of(phrases)})")

    def best_notes(
        self, phrases: list[Phrase], *, templates: bool, but: Collection[int], among: Collection[int] | None, limit: int
    ) -> list[int]:
        """Return file ids by BM25, best first. `templates` says whether lines that a template repeats can match."""
        query = f"SELECT rowid FROM note_search WHERE note_search MATCH ? AND +rowid NOT IN {EACH}"
        values = [_any_of(phrases) if templates else f"{{names tags body parts}}: ({_any_of(phrases)})", each(but)]
        if among is not None:
            query += f" AND +rowid IN {EACH}"
            values.append(each(among))
        return self.column(f"{query} ORDER BY {_BM25['note']} LIMIT ?", *values, limit)

    def likely_memories(
        self, phrases: list[Phrase], memory_folder: str, *, paths_like: Sequence[str] = ()
    ) -> Iterable[tuple[str, str | None]]:
        """Return the path and project of the notes with any of the phrases that may be memories, best first.

        With `paths_like`, a note's folded text must also hold one of those marks of a folder or a glob.
        """
        if not phrases:
            return []
        where = f"note_search MATCH ?1 AND (lower(type) IN {TYPES} OR {under('?2')})"
        if paths_like:
            holds = " OR ".join(f"instr(folded, ?{number})" for number in range(3, 3 + len(paths_like)))
            where += f" AND +note_search.rowid IN ({_WITH_PATHS})"
            where += f" AND EXISTS (SELECT 1 FROM texts WHERE texts.id = files.id AND ({holds}))"
        return self.execute(
            "SELECT path, project FROM note_search CROSS JOIN files ON files.id = note_search.rowid"
            f" WHERE {where} ORDER BY {_BM25['note']}",
            [f"{{body parts template}}: ({_any_of(phrases)})", memory_folder, *paths_like],
        )

    def words_of(self, path: str) -> list[str] | None:
        """Return the folded words of a note's names and body, or None if it cannot be searched."""
        query = "SELECT names || ' ' || body FROM note_search WHERE rowid = (SELECT id FROM files WHERE path = ?)"
        row = self.execute(query, [path]).fetchone()
        return row[0].split() if row else None

    def passages(self, note: int) -> list[int]:
        """Return the ids of a note's passages, in order."""
        bounds = [note << PASSAGE_BITS, (note + 1) << PASSAGE_BITS]
        return self.column("SELECT id FROM passages WHERE id >= ? AND id < ?", *bounds)

    def pieces(self, passage: int) -> list[tuple[int, str, str]]:
        """Return the line, kind and text of each piece of a passage."""
        return list(json.loads(self.execute("SELECT pieces FROM passages WHERE id = ?", [passage]).fetchone()[0]))

    def blocks(self, file: int) -> list[tuple[int, str, str, Any]]:
        """Return a file's blocks, each with the fields of `Block`."""
        return list(json.loads(self.execute("SELECT blocks FROM texts WHERE id = ?", [file]).fetchone()[0]))

    def properties(self, file: int) -> dict[str, Any]:
        """Return a note's properties."""
        return dict(json.loads(self.execute("SELECT properties FROM details WHERE id = ?", [file]).fetchone()[0]))

    def folded_texts(self) -> Iterable[tuple[str, str]]:
        """Return the path and the folded text of each file that was read."""
        return self.execute("SELECT path, folded FROM files JOIN texts USING (id)")

    def blocks_at(self, path: str) -> list[tuple[int, str, str, Any]]:
        """Return the blocks of the file at a path, or none if it has no text."""
        row = self.execute("SELECT blocks FROM files JOIN texts USING (id) WHERE path = ?", [path]).fetchone()
        return list(json.loads(row[0])) if row else []

    def documents(self, shortest: int) -> list[DocumentSummary]:
        """Return the files other than code that have at least so many characters."""
        rows = self.execute(
            "SELECT path, id, reader IS NULL, length(folded),"
            " (SELECT count(*) FROM edges WHERE target = path AND linker = '')"
            " FROM files JOIN texts USING (id) LEFT JOIN facts USING (id)"
            " WHERE reader IS NOT 'code' AND length(folded) >= ?",
            [shortest],
        )
        return list(map(DocumentSummary._make, rows))

    def scrub(self) -> bool:
        """Erase deleted text from full-text segments, free pages and the log. False if a reader keeps the log."""
        for table in ("note_search", "passage_search"):
            self.execute(f"INSERT INTO {table} ({table}) VALUES ('rebuild')")
        self.execute("VACUUM")
        return not self.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def _any_of(phrases: Iterable[Phrase]) -> str:
    return " OR ".join(f'"{words}"*' if is_prefix else f'"{words}"' for words, is_prefix in phrases)
