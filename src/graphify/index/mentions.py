"""Edges from titles and aliases in plain text."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from itertools import groupby
from operator import itemgetter

import orjson

from graphify import feedback
from graphify.index.database import Index
from graphify.index.mention_rules import MAX_NAMESAKES, MAX_NOTES, mention_scores
from graphify.index.parsing import Parsed
from graphify.index.workers import Workers
from graphify.notes.names import NameFinder, name_keys
from graphify.sql import EACH, each

MAX_PROSE = 1_000_000  # characters of a note in which names are looked for
_SEARCHABLE_NAMES = 100  # with more new names than this, reading every note again is quicker than searching for each
_FEW_NOTES, _SHORT_TEXT = 10, 2000

_Use = tuple[str, int, str, int, int, str]  # a row of `uses`


def start_update(
    index: Index, files: dict[int, Parsed], stale: Collection[int], workers: Workers
) -> Callable[[], None]:
    """`stale` are the ids of files that changed or went, and `files` what now stands in their place.

    Returns the call that finishes the work, so that the caller has this core meanwhile.
    """
    old = set(index.execute(f"DELETE FROM names WHERE file IN {EACH} RETURNING name, path", [each(stale)]))
    new = sorted((name, file.path, file_id) for file_id, file in files.items() for name in file.names)
    index.executemany("INSERT INTO names VALUES (?, ?, ?)", new)
    renamed = {name for name, _ in old ^ {row[:2] for row in new}}

    # A name that came or went may be part of any note, or may have hidden a shorter name there.
    sources = each({*stale, *files, *notes_with(index, renamed)})
    gone = index.execute(f"DELETE FROM uses WHERE file IN {EACH} RETURNING name", [sources])
    touched = renamed | {name for (name,) in gone}
    notes = index.execute(
        f"SELECT id, names, blocks FROM details JOIN texts USING (id) WHERE id IN {EACH}", [sources]
    ).fetchall()
    known = _names_to_look_for(index, sources, len(notes))
    workers.expect(len(notes))
    found = workers.map(partial(_uses_in_batch, known), notes, batch=max(500, len(notes) // (workers.count * 2) + 1))

    def finish() -> None:
        for uses in feedback.track(found, "Finding mentions", len(notes)):
            index.executemany("INSERT INTO uses VALUES (?, ?, ?, ?, ?, ?)", uses)
            touched.update([use[0] for use in uses])
        _write_edges(index, touched)

    return finish


def notes_with(index: Index, names: Collection[str]) -> set[int]:
    """Every note that could hold one of the names, and perhaps a few more."""
    if len(names) > _SEARCHABLE_NAMES:
        return {file_id for (file_id,) in index.execute("SELECT id FROM details")}
    found: set[int] = set()
    for name in names:
        parts = sorted(name.split(), key=len, reverse=True)
        has_parts = " AND ".join(["instr(folded, ?)"] * len(parts))
        found.update(file_id for (file_id,) in index.execute(f"SELECT id FROM texts WHERE {has_parts}", parts))
    return found


def _names_to_look_for(index: Index, sources: str, count: int) -> list[str]:
    """For a few short notes, only the names that start with a word which they have."""
    if count <= _FEW_NOTES:
        text = " ".join(text for (text,) in index.execute(f"SELECT folded FROM texts WHERE id IN {EACH}", [sources]))
        if len(text) <= _SHORT_TEXT:
            starting = "SELECT DISTINCT name FROM names WHERE instr(?, substr(name, 1, instr(name || ' ', ' ') - 1))"
            return [name for (name,) in index.execute(starting, [text])]
    return [name for (name,) in index.execute("SELECT DISTINCT name FROM names")]


def _uses_in_batch(known: list[str], notes: Sequence[tuple[int, str, str]]) -> list[list[_Use]]:
    """Nine in ten are of names too common to be mentions. Those are counted, but their sentences are not kept."""
    finder = NameFinder(known)
    seen: Counter[str] = Counter()
    found = []
    for note in notes:
        uses = _uses(finder, *note)
        seen.update([use[0] for use in uses])
        found.append([use if seen[use[0]] <= MAX_NOTES else (*use[:5], "") for use in uses])
    return found


def _uses(finder: NameFinder, file_id: int, names: str, blocks: str) -> list[_Use]:
    own = name_keys(orjson.loads(names))
    first: dict[tuple[str, str], tuple[int, str]] = {}
    counts: Counter[tuple[str, str]] = Counter()
    left = MAX_PROSE
    for line, kind, text, marked in orjson.loads(blocks):
        if kind not in ("text", "heading"):
            continue
        if (left := left - len(text)) < 0:
            text = text[:left]
        for name, manner, lines_in, context in finder.uses(kind, text, *marked):
            if name not in own:
                first.setdefault((name, manner), (line + lines_in, context))
                counts[name, manner] += 1
        if left <= 0:
            break
    return [(name, file_id, manner, counts[name, manner], *place) for (name, manner), place in first.items()]


def _write_edges(index: Index, names: Iterable[str]) -> None:
    """Judge each name by how the whole vault uses it, and write its edges anew."""
    listed = each(names)
    index.execute(f"DELETE FROM edges WHERE name IN {EACH} AND relation = 'mentions' AND linker = ''", [listed])
    namesakes = dict(index.execute(f"SELECT name, count(*) FROM names WHERE name IN {EACH} GROUP BY name", [listed]))
    counts = index.execute(f"SELECT name, manner, count(*) FROM uses WHERE name IN {EACH} GROUP BY 1, 2", [listed])
    mentions = [
        ("INFERRED" if namesakes[name] == 1 else "AMBIGUOUS", round(score / namesakes[name], 2), name, manner)
        for name, rows in groupby(counts.fetchall(), itemgetter(0))
        if namesakes[name] <= MAX_NAMESAKES
        for manner, score in mention_scores(name, {manner: notes for _, manner, notes in rows}).items()
    ]
    _restore_sentences(index, {name for _, _, name, _ in mentions})
    index.executemany(
        "INSERT INTO edges SELECT files.path, names.path, 'mentions', '', name, '', '', line, context, count, ?, ?,"
        " '', '' FROM uses JOIN names USING (name) JOIN files ON files.id = uses.file WHERE name = ? AND manner = ?",
        mentions,
    )


def _restore_sentences(index: Index, names: set[str]) -> None:
    """For names that were too common, until notes were removed."""
    lacking = f"SELECT file FROM uses WHERE name IN {EACH} AND context = ''"
    query = f"SELECT id, names, blocks FROM details JOIN texts USING (id) WHERE id IN ({lacking})"
    if notes := index.execute(query, [each(names)]).fetchall():
        finder = NameFinder(name for (name,) in index.execute("SELECT DISTINCT name FROM names"))
        index.executemany(
            "UPDATE uses SET context = ? WHERE name = ? AND file = ? AND manner = ?",
            [(use[5], *use[:3]) for note in notes for use in _uses(finder, *note) if use[0] in names],
        )
