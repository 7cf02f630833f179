"""Keep the full-text tables in step with the notes, with text that a template repeats set apart.

Each note is also cut into passages: whole paragraphs packed to about 100 words, each overlapping the last.
"""

import re
from collections.abc import Collection, Container, Iterator, Mapping
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

import orjson

from graphify.index import vectors
from graphify.index.database import Index
from graphify.index.queries.text import PASSAGE_BITS
from graphify.index.search_rows import SearchRows
from graphify.index.template_lines import ENTRY, IN_TEMPLATE, REPEATED, update_template_lines
from graphify.index.vocabulary import Vocabulary
from graphify.notes.machinery import is_bookkeeping
from graphify.notes.note import Block
from graphify.notes.sentences import LINK_LINES, sentence_starts
from graphify.support import feedback
from graphify.support.languages import english_lead
from graphify.support.sql import EACH, each
from graphify.support.words import spellings, word_parts, words

PASSAGE_WORDS = 100
# These sections of a daily report repeat what people ask, so each question would find itself there.
MOST_ASKED = "Most asked this week"
UNANSWERED = "Unanswered this week"
PROPOSALS = "Waiting proposals"
_DATE = re.compile(r"\b\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?\b")
_MAY_HAVE_DATE = re.compile(r"-\d\d-")  # far quicker, as it starts with a fixed character
# A dated note's text is an entry, though other days repeat it.
_VOTE = f"CASE WHEN template THEN {IN_TEMPLATE} WHEN date IS NULL THEN {REPEATED} ELSE {ENTRY} END"
# Obsidian's own properties and those of every memory say nothing of a note's subject.
_PLUMBING = """alias aliases created cssclass cssclasses date description id importance modified permalink project
publish reinforced source tag tags title type updated"""
_PLUMBING_NAMES = frozenset(_PLUMBING.split())


class _Piece(NamedTuple):
    """A line of a note, or part of a long one."""

    line: int
    kind: str
    text: str
    words: str
    size: int
    digest: int  # of the whole line
    parts: str  # of its words
    spelled: str  # its words with their accents
    lead: int  # of English over other languages


class _Header(NamedTuple):
    """A note's names, tags or labels. The fields are those of a piece."""

    words: str
    parts: str
    spelled: str
    lead: int


_Paragraph = list[_Piece]
Prepared = Mapping[tuple[str | None, str], list[_Paragraph]]  # results of `paragraphs_in`, by its arguments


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


def paragraphs_in(note_type: str | None, stored_blocks: str) -> list[_Paragraph]:
    """Cut a note's blocks, as the index stores them, into the pieces that are searched."""
    blocks = orjson.loads(stored_blocks)
    if note_type == "report":
        blocks = _without_questions(blocks)
    paragraphs = []
    for first, kind, block, _ in blocks:
        paragraph = []
        for line, text in enumerate(block.split("\n"), first):
            for part in _pieces_of(text.strip()):
                paragraph.append(_Piece._make((line, kind, *part)))
        paragraphs.append(paragraph)
    return paragraphs


def _passages_of(paragraphs: list[_Paragraph], template: Container[int]) -> Iterator[list[_Piece]]:
    """Pack paragraphs into passages, without the lines that a template repeats."""
    passage: list[_Piece] = []
    size = 0
    overlap: list[_Piece] = []  # the last paragraph, unless it is the only one
    overlap_size = 0
    for paragraph, more in _cut_long(paragraphs, template):
        if passage and size + more > PASSAGE_WORDS:
            yield passage
            passage, size = overlap, overlap_size
        overlap, overlap_size = (paragraph, more) if passage else ([], 0)
        passage += paragraph
        size += more
    if passage:
        yield passage


def _cut_long(paragraphs: list[_Paragraph], template: Container[int]) -> Iterator[tuple[list[_Piece], int]]:
    """Yield each paragraph, or each part of a long one, with its number of words."""
    for paragraph in paragraphs:
        part: list[_Piece] = []
        size = 0
        for piece in paragraph:
            if piece.digest in template:
                continue
            if part and part[-1].text and size + piece.size > PASSAGE_WORDS:
                yield part, size
                part = []
                size = 0
            part.append(piece)
            size += piece.size
        if part:
            yield part, size


@lru_cache(maxsize=4096)
def _pieces_of(line: str) -> list[tuple[str, str, int, int, str, str, int]]:
    if not (found := words(line)):
        return []
    joined = " ".join(found)
    digest = _digest(joined)
    if len(found) <= PASSAGE_WORDS:
        if _MAY_HAVE_DATE.search(line) and (dates := words(" ".join(_DATE.findall(line)))):
            # A template fills in dates. The words around them are a piece with no text, which other notes may share.
            rest = words(undated := _DATE.sub(" ", line))
            shared = ("", " ".join(rest), len(rest), _digest(" ".join([*rest, "<date>"])), *_more_words(undated, rest))
            dated = (line, " ".join(dates), len(dates), digest, *_more_words("", []))
            return [shared, dated] if rest else [dated]
        return [(line, joined, len(found), digest, *_more_words(line, found))]
    starts = sentence_starts(line)
    pieces = []
    for start, end in zip(starts, [*starts[1:], len(line)], strict=True):
        chunks = line[start:end].split()
        for at in range(0, len(chunks), PASSAGE_WORDS):  # even text without full stops gets cut
            found = words(text := " ".join(chunks[at : at + PASSAGE_WORDS]))
            pieces.append((text, " ".join(found), len(found), digest, *_more_words(text, found)))
    return pieces


def _more_words(text: str, folded: list[str]) -> tuple[str, str, int]:
    """Return the parts of a text's words, their spellings, and how English they are."""
    spelled = folded if text.isascii() else spellings(text)
    return " ".join(word_parts(text)), " ".join(spelled), english_lead(spelled)


@lru_cache(maxsize=4096)  # notes share their tags and folders
def _header(text: str) -> _Header:
    found = words(text)
    return _Header(" ".join(found), *_more_words(text, found))


def _digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=7).digest())


def catch_up(index: Index, prepared: Prepared) -> None:
    """Index the text of new notes and drop that of old ones. A changed file has a new id, so ids tell it all."""
    # The vault's settings can date a note that has not changed.
    current = f"SELECT id FROM files WHERE id = searchable.id AND {_VOTE} = vote"
    gone = set(index.column(f"SELECT id FROM searchable WHERE NOT EXISTS ({current})"))
    is_new = f"id > (SELECT coalesce(max(id), 0) FROM searchable) OR id IN {EACH}"  # ids only grow
    new = f"SELECT id, {_VOTE} FROM files WHERE id IN (SELECT id FROM details WHERE {is_new})"
    votes = dict(index.execute(new, [each(gone)]))
    notes = _paragraphs(index, votes.keys(), prepared)
    template, sharing = update_template_lines(index, gone, {note: _votes(notes[note], votes[note]) for note in notes})
    sharing -= notes.keys()
    vocabulary = Vocabulary(index)
    vocabulary.remove(gone | sharing)
    _remove_text(index, gone | sharing)
    _add_text(index, notes | _paragraphs(index, sharing, prepared), template, vocabulary)
    vocabulary.save()


def _votes(paragraphs: list[_Paragraph], vote: int) -> dict[int, int]:
    """Return what each line of a note says for its coming from a template. Only text can be an entry."""
    pieces = [piece for paragraph in paragraphs for piece in paragraph]
    votes = {piece.digest: vote for piece in pieces}
    if vote == ENTRY:
        frame = [piece for piece in pieces if piece.kind != "text" or piece.text.startswith(LINK_LINES)]
        votes |= {piece.digest: REPEATED for piece in frame}
    return votes


def _paragraphs(index: Index, ids: Collection[int], prepared: Prepared) -> dict[int, list[_Paragraph]]:
    rows = index.execute(f"SELECT id, type, blocks FROM texts JOIN files USING (id) WHERE id IN {EACH}", [each(ids)])
    return {
        file_id: prepared.get((kind, blocks)) or paragraphs_in(kind, blocks)
        for file_id, kind, blocks in feedback.track(rows, "Reading text", len(ids))
    }


def _remove_text(index: Index, ids: Collection[int]) -> None:
    for table in ("searchable", "note_search"):
        index.execute(f"DELETE FROM {table} WHERE rowid IN {EACH}", [each(ids)])
    ranges = [(file_id << PASSAGE_BITS, (file_id + 1) << PASSAGE_BITS) for file_id in sorted(ids)]
    for table in ("passage_search", "passages"):
        index.executemany(f"DELETE FROM {table} WHERE rowid >= ? AND rowid < ?", ranges)


def _add_text(index: Index, notes: dict[int, list[_Paragraph]], template: set[int], vocabulary: Vocabulary) -> None:
    # In order of id, since FTS5 writes out its buffer whenever a row id goes down.
    columns = f"id, path, names, tags, properties, {_VOTE}"
    query = f"SELECT {columns} FROM details JOIN files USING (id) WHERE id IN {EACH} ORDER BY id"
    details = index.execute(query, [each(notes)]).fetchall()
    rows = SearchRows(index)
    for file_id, path, all_names, all_tags, properties, vote in feedback.track(details, "Indexing text", len(details)):
        listed = orjson.loads(all_names)
        names = " ".join(dict.fromkeys([" ".join(words(name)) for name in listed]))
        named = _header(" ".join(listed))
        tags = _header(" ".join(orjson.loads(all_tags)))
        labels = _header("" if vote == IN_TEMPLATE else _labels(path, orjson.loads(properties)))
        pieces = [piece for paragraph in notes[file_id] for piece in paragraph]
        own = [piece for piece in pieces if piece.digest not in template]
        repeated = [piece for piece in pieces if piece.digest in template]
        passages = list(_passages_of(notes[file_id], template))
        lines = [(piece.spelled, piece.lead) for piece in pieces]
        languages = vocabulary.add(file_id, lines + [(header.spelled, header.lead) for header in (named, tags, labels)])
        rows.searchable.append((file_id, " ".join(languages), len(passages), vote))
        body = " ".join([piece.words for piece in own])
        in_template = " ".join([*[piece.words for piece in repeated], _parts_in(repeated)])
        parts = f"{named.parts} {tags.parts} {_parts_in(own)}"
        labelled = f"{labels.words} {labels.parts}"
        rows.note_search.append((file_id, names, tags.words, body, in_template, parts, labelled))
        for number, passage in enumerate(passages, file_id << PASSAGE_BITS):
            text = " ".join([piece.words for piece in passage])
            rows.passage_search.append((number, names, text, f"{named.parts} {_parts_in(passage)}"))
            stored = orjson.dumps([piece[:3] for piece in passage])
            key = vectors.digest(vectors.embedded_text(path, [piece.text for piece in passage]))
            rows.passages.append((number, key, stored))
        rows.write_if_many()
    rows.write()


def _parts_in(pieces: list[_Piece]) -> str:
    return " ".join([piece.parts for piece in pieces if piece.parts])


def _labels(path: str, properties: dict[str, object]) -> str:
    """Return the names of a note's folders, and of the properties that it fills in."""
    filled = {name: value for name, value in properties.items() if value not in (None, "", [], False)}
    telling = [name for name in filled if name.lower() not in _PLUMBING_NAMES]
    return " ".join([*path.split("/")[:-1], *(name for name in telling if not is_bookkeeping(name, str(filled[name])))])
