"""Keep the full-text tables in step with the notes, with text that a template repeats set apart."""

from collections.abc import Collection

import orjson

from graphify import feedback
from graphify.index.database import Index
from graphify.index.passages import Piece, paragraphs_of, passages_of, without_echoes
from graphify.index.queries.text import PASSAGE_BITS
from graphify.sql import EACH, each
from graphify.words import is_english, words

TEMPLATE_NOTES = 5  # a line in this many notes comes from a template

_Paragraphs = dict[int, list[list[Piece]]]  # by file id


def catch_up(index: Index) -> None:
    """A changed file has a new id, so comparing ids finds all there is to do."""
    gone = _ids(index, "SELECT id FROM searchable WHERE id NOT IN (SELECT id FROM details)")
    notes = _paragraphs(index, _ids(index, "SELECT id FROM details WHERE id NOT IN (SELECT id FROM searchable)"))
    template, flipped = _update_template(index, _remove_lines(index, gone) | _add_lines(index, notes))
    sharing = _ids(index, f"SELECT file FROM lines WHERE digest IN {EACH}", each(flipped)) - notes.keys()
    _remove_text(index, gone | sharing)
    _add_text(index, notes | _paragraphs(index, sharing), template)


def _ids(index: Index, query: str, *values: str) -> set[int]:
    return {number for (number,) in index.execute(query, values)}


def _paragraphs(index: Index, ids: Collection[int]) -> _Paragraphs:
    rows = index.execute(f"SELECT id, type, blocks FROM texts JOIN files USING (id) WHERE id IN {EACH}", [each(ids)])
    return {
        file_id: paragraphs_of(without_echoes(orjson.loads(blocks)) if kind == "report" else orjson.loads(blocks))
        for file_id, kind, blocks in feedback.track(rows, "Reading text", len(ids))
    }


def _remove_lines(index: Index, ids: Collection[int]) -> set[int]:
    rows = index.execute(f"DELETE FROM lines_of WHERE id IN {EACH} RETURNING id, lines", [each(ids)])
    lines = [(digest, file_id) for file_id, digests in rows for digest in orjson.loads(digests)]
    index.executemany("DELETE FROM lines WHERE digest = ? AND file = ?", lines)
    return {digest for digest, _ in lines}


def _add_lines(index: Index, notes: _Paragraphs) -> set[int]:
    lines = {file_id: {piece.digest for pieces in note for piece in pieces} for file_id, note in notes.items()}
    index.executemany("INSERT INTO lines_of VALUES (?, ?)", ((file_id, each(lines[file_id])) for file_id in lines))
    index.execute(
        f"INSERT INTO lines SELECT value, note.id FROM lines_of note, json_each(lines)"
        f" WHERE note.id IN {EACH} ORDER BY 1, 2",
        [each(notes)],
    )
    return set().union(*lines.values())


def _update_template(index: Index, touched: set[int]) -> tuple[set[int], set[int]]:
    """Returns all template lines, and the lines that have just become or ceased to be one."""
    before = _ids(index, "SELECT digest FROM template_lines")
    is_repeated = f"EXISTS (SELECT 1 FROM lines WHERE digest = value LIMIT 1 OFFSET {TEMPLATE_NOTES - 1})"
    after = (before - touched) | _ids(index, f"SELECT value FROM json_each(?) WHERE {is_repeated}", each(touched))
    index.execute(f"DELETE FROM template_lines WHERE digest IN {EACH}", [each(before - after)])
    index.execute("INSERT INTO template_lines SELECT value FROM json_each(?)", [each(after - before)])
    return after, before ^ after


def _remove_text(index: Index, ids: Collection[int]) -> None:
    for table in ("searchable", "note_search"):
        index.execute(f"DELETE FROM {table} WHERE rowid IN {EACH}", [each(ids)])
    ranges = [(file_id << PASSAGE_BITS, (file_id + 1) << PASSAGE_BITS) for file_id in sorted(ids)]
    for table in ("passage_search", "passages"):
        index.executemany(f"DELETE FROM {table} WHERE rowid >= ? AND rowid < ?", ranges)


def _add_text(index: Index, notes: _Paragraphs, template: set[int]) -> None:
    # In order of id, since FTS5 writes out its buffer whenever a row id goes down.
    rows = index.execute(
        f"SELECT id, names, tags FROM details WHERE id IN {EACH} ORDER BY id", [each(notes)]
    ).fetchall()
    for file_id, all_names, all_tags in feedback.track(rows, "Indexing text", len(rows)):
        names = " ".join(dict.fromkeys(" ".join(words(name)) for name in orjson.loads(all_names)))
        tags = " ".join(words(" ".join(orjson.loads(all_tags))))
        pieces = [piece for paragraph in notes[file_id] for piece in paragraph]
        body = " ".join([piece.words for piece in pieces if piece.digest not in template])
        repeated = " ".join([piece.words for piece in pieces if piece.digest in template])
        passages = list(passages_of(notes[file_id], template))
        english = is_english(body[:1000].split(), all_names + "".join([piece.text for piece in pieces[:20]]))
        index.execute("INSERT INTO searchable VALUES (?, ?, ?)", [file_id, english, len(passages)])
        index.execute(
            "INSERT INTO note_search (rowid, names, tags, body, template) VALUES (?, ?, ?, ?, ?)",
            [file_id, names, tags, body, repeated],
        )
        for number, passage in enumerate(passages, file_id << PASSAGE_BITS):
            text = " ".join([piece.words for piece in passage])
            index.execute("INSERT INTO passage_search (rowid, names, body) VALUES (?, ?, ?)", [number, names, text])
            index.execute(
                "INSERT INTO passages VALUES (?, ?)", [number, orjson.dumps([piece[:3] for piece in passage])]
            )
