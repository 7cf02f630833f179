"""Keep the full-text tables in step with the notes, with text that a template repeats set apart.

Each note is also cut into passages: whole paragraphs packed to about 100 words, each overlapping the last.
"""

import re
from collections.abc import Collection, Container, Iterator
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

import orjson

from graphify.index import vectors
from graphify.index.database import Index
from graphify.index.queries.text import PASSAGE_BITS
from graphify.notes.note import Block
from graphify.notes.sentences import sentence_starts
from graphify.support import feedback
from graphify.support.sql import EACH, each
from graphify.support.words import is_english, words

PASSAGE_WORDS = 100
# These sections of a daily report repeat what people ask, so each question would find itself there.
MOST_ASKED = "Most asked this week"
UNANSWERED = "Unanswered this week"
PROPOSALS = "Waiting proposals"
_DATE = re.compile(r"\b\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?\b")
TEMPLATE_NOTES = 5  # a line in this many notes comes from a template


class _Piece(NamedTuple):
    """A line of a note, or part of a long one."""

    line: int
    kind: str
    text: str
    words: str
    size: int
    digest: int  # of the whole line


_Paragraph = list[_Piece]


def _without_questions(report: list[Block]) -> list[Block]:
    kept = []
    is_left_out = False
    for block in report:
        _, kind, text, _ = block
        if kind == "heading":
            is_left_out = text in (MOST_ASKED, UNANSWERED, PROPOSALS)
        if not is_left_out:
            kept.append(block)
    return kept


def _paragraphs_of(blocks: list[Block]) -> list[_Paragraph]:
    paragraphs = []
    for first, kind, block, _ in blocks:
        lines = enumerate(block.split("\n"), first)
        paragraphs.append([_Piece(line, kind, *part) for line, text in lines for part in _parts(text.strip())])
    return paragraphs


def _passages_of(paragraphs: list[_Paragraph], template: Container[int]) -> Iterator[list[_Piece]]:
    """Pack paragraphs into passages, without the lines that a template repeats."""
    packed: list[_Paragraph] = []
    size = 0
    for paragraph in _cut_long(paragraphs, template):
        more = _size(paragraph)
        if packed and size + more > PASSAGE_WORDS:
            yield [piece for part in packed for piece in part]
            packed = packed[-1:] if len(packed) > 1 else []
            size = sum(map(_size, packed))
        packed.append(paragraph)
        size += more
    if packed:
        yield [piece for part in packed for piece in part]


def _size(pieces: list[_Piece]) -> int:
    return sum(piece.size for piece in pieces)


def _cut_long(paragraphs: list[_Paragraph], template: Container[int]) -> Iterator[list[_Piece]]:
    for paragraph in paragraphs:
        part: list[_Piece] = []
        size = 0
        for piece in paragraph:
            if piece.digest in template:
                continue
            if part and part[-1].text and size + piece.size > PASSAGE_WORDS:
                yield part
                part = []
                size = 0
            part.append(piece)
            size += piece.size
        if part:
            yield part


@lru_cache(maxsize=4096)
def _parts(line: str) -> list[tuple[str, str, int, int]]:
    if not (found := words(line)):
        return []
    joined = " ".join(found)
    digest = _digest(joined)
    if len(found) <= PASSAGE_WORDS:
        if "-" in line and (dates := words(" ".join(_DATE.findall(line)))):
            # A template fills in dates. The words around them are a piece with no text, which other notes may share.
            rest = " ".join(words(_DATE.sub(" ", line)))
            shared = ("", rest, len(found) - len(dates), _digest(f"{rest} <date>"))
            dated = (line, " ".join(dates), len(dates), digest)
            return [shared, dated] if rest else [dated]
        return [(line, joined, len(found), digest)]
    starts = sentence_starts(line)
    parts = []
    for start, end in zip(starts, [*starts[1:], len(line)], strict=True):
        chunks = line[start:end].split()
        for at in range(0, len(chunks), PASSAGE_WORDS):  # even text without full stops gets cut
            found = words(text := " ".join(chunks[at : at + PASSAGE_WORDS]))
            parts.append((text, " ".join(found), len(found), digest))
    return parts


def _digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=7).digest())


def catch_up(index: Index) -> None:
    """Index the text of new notes and drop that of old ones. A changed file has a new id, so ids tell it all."""
    gone = set(index.column("SELECT id FROM searchable WHERE id NOT IN (SELECT id FROM details)"))
    notes = _paragraphs(index, set(index.column("SELECT id FROM details WHERE id NOT IN (SELECT id FROM searchable)")))
    template, flipped = _update_template(index, _remove_lines(index, gone) | _add_lines(index, notes))
    sharing = set(index.column(f"SELECT file FROM lines WHERE digest IN {EACH}", each(flipped))) - notes.keys()
    _remove_text(index, gone | sharing)
    _add_text(index, notes | _paragraphs(index, sharing), template)


def _paragraphs(index: Index, ids: Collection[int]) -> dict[int, list[_Paragraph]]:
    rows = index.execute(f"SELECT id, type, blocks FROM texts JOIN files USING (id) WHERE id IN {EACH}", [each(ids)])
    return {
        file_id: _paragraphs_of(_without_questions(orjson.loads(blocks)) if kind == "report" else orjson.loads(blocks))
        for file_id, kind, blocks in feedback.track(rows, "Reading text", len(ids))
    }


def _remove_lines(index: Index, ids: Collection[int]) -> set[int]:
    rows = index.execute(f"DELETE FROM lines_of WHERE id IN {EACH} RETURNING id, lines", [each(ids)])
    lines = [(digest, file_id) for file_id, digests in rows for digest in orjson.loads(digests)]
    index.executemany("DELETE FROM lines WHERE digest = ? AND file = ?", lines)
    return {digest for digest, _ in lines}


def _add_lines(index: Index, notes: dict[int, list[_Paragraph]]) -> set[int]:
    lines = {file_id: {piece.digest for pieces in note for piece in pieces} for file_id, note in notes.items()}
    index.executemany("INSERT INTO lines_of VALUES (?, ?)", ((file_id, each(lines[file_id])) for file_id in lines))
    rows = f"SELECT value, note.id FROM lines_of note, json_each(lines) WHERE note.id IN {EACH} ORDER BY 1, 2"
    index.execute(f"INSERT INTO lines {rows}", [each(notes)])
    return set().union(*lines.values())


def _update_template(index: Index, touched: set[int]) -> tuple[set[int], set[int]]:
    """Return all template lines, and the lines that have just become or ceased to be one."""
    before = set(index.column("SELECT digest FROM template_lines"))
    is_repeated = f"EXISTS (SELECT 1 FROM lines WHERE digest = value LIMIT 1 OFFSET {TEMPLATE_NOTES - 1})"
    after = (before - touched) | set(index.column(f"SELECT value FROM json_each(?) WHERE {is_repeated}", each(touched)))
    index.execute(f"DELETE FROM template_lines WHERE digest IN {EACH}", [each(before - after)])
    index.execute("INSERT INTO template_lines SELECT value FROM json_each(?)", [each(after - before)])
    return after, before ^ after


def _remove_text(index: Index, ids: Collection[int]) -> None:
    for table in ("searchable", "note_search"):
        index.execute(f"DELETE FROM {table} WHERE rowid IN {EACH}", [each(ids)])
    ranges = [(file_id << PASSAGE_BITS, (file_id + 1) << PASSAGE_BITS) for file_id in sorted(ids)]
    for table in ("passage_search", "passages"):
        index.executemany(f"DELETE FROM {table} WHERE rowid >= ? AND rowid < ?", ranges)


def _add_text(index: Index, notes: dict[int, list[_Paragraph]], template: set[int]) -> None:
    # In order of id, since FTS5 writes out its buffer whenever a row id goes down.
    query = f"SELECT id, path, names, tags FROM details JOIN files USING (id) WHERE id IN {EACH} ORDER BY id"
    rows = index.execute(query, [each(notes)]).fetchall()
    for file_id, path, all_names, all_tags in feedback.track(rows, "Indexing text", len(rows)):
        names = " ".join(dict.fromkeys(" ".join(words(name)) for name in orjson.loads(all_names)))
        tags = " ".join(words(" ".join(orjson.loads(all_tags))))
        pieces = [piece for paragraph in notes[file_id] for piece in paragraph]
        body = " ".join([piece.words for piece in pieces if piece.digest not in template])
        repeated = " ".join([piece.words for piece in pieces if piece.digest in template])
        passages = list(_passages_of(notes[file_id], template))
        english = is_english(body[:1000].split(), all_names + "".join([piece.text for piece in pieces[:20]]))
        index.execute("INSERT INTO searchable VALUES (?, ?, ?)", [file_id, english, len(passages)])
        insert = "INSERT INTO note_search (rowid, names, tags, body, template) VALUES (?, ?, ?, ?, ?)"
        index.execute(insert, [file_id, names, tags, body, repeated])
        for number, passage in enumerate(passages, file_id << PASSAGE_BITS):
            text = " ".join([piece.words for piece in passage])
            index.execute("INSERT INTO passage_search (rowid, names, body) VALUES (?, ?, ?)", [number, names, text])
            stored = orjson.dumps([piece[:3] for piece in passage])
            key = vectors.digest(vectors.embedded_text(path, [piece.text for piece in passage]))
            index.execute("INSERT INTO passages VALUES (?, ?, ?)", [number, key, stored])
