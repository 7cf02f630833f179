"""Make edges from titles and aliases in plain text. `docs/reference/ranking.md` says when a title counts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, partial
from itertools import groupby
from operator import itemgetter

import orjson

from graphify.index.database import Index
from graphify.index.mention_rules import MAX_NAMESAKES, MAX_NOTES, may_be_chance, mention_scores
from graphify.index.mention_targets import Namesake, Place, Scores, mentions_of, path_ending
from graphify.index.parsing import ParsedFile
from graphify.index.queries.files import NO_TEMPLATE
from graphify.index.queries.graph import IS_WRITTEN
from graphify.index.workers import Workers
from graphify.notes.name_uses import PART, UseFinder
from graphify.notes.names import name_keys
from graphify.support import feedback
from graphify.support.sql import EACH, each

MAX_PROSE = 1_000_000  # characters of a note in which names are looked for
_SEARCHABLE_NAMES = 100  # with more new names than this, reading every note again is quicker than searching for each
_FEW_NOTES = 10
_SHORT_TEXT = 2000
_START = 3  # letters of a name by which it is looked up
_NAMES_BETWEEN = """
SELECT name FROM json_each(?1) AS bound CROSS JOIN names ON name >= bound.key AND name < bound.value
WHERE instr(?2, substr(name, 1, instr(name || ' ', ' ') - 1))
"""

_Use = tuple[str, int, str, int, int, str]  # a row of `uses`


def start_update(
    index: Index, files: dict[int, ParsedFile], stale: Collection[int], workers: Workers
) -> Callable[[], None]:
    """Start updating the mentions, given the ids of the `stale` files and the `files` that replace them.

    Returns the call that finishes the work, so that the caller has this core meanwhile.
    """
    old = set(index.take("name, path, sense, qualifier, has_capital", f"names WHERE file IN {EACH}", each(stale)))
    new = sorted((name, file.path, *file.names[name], number) for number, file in files.items() for name in file.names)
    index.executemany("INSERT INTO names VALUES (?, ?, ?, ?, ?, ?)", new)
    renamed = {name for name, *_ in old ^ {row[:-1] for row in new}}

    # A name that came or went may be part of any note, or may have hidden a shorter name there.
    sources = each({*stale, *files, *notes_with(index, renamed)})
    touched = renamed.union(name for (name,) in index.take("name", f"uses WHERE file IN {EACH}", sources))
    touched.update(name for name, *_ in new)  # a note's own links are evidence for the mentions of it
    query = f"SELECT id, names, blocks FROM details JOIN texts USING (id) WHERE id IN {EACH} AND {NO_TEMPLATE}"
    notes = index.execute(query, [sources]).fetchall()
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
    """Return the ids of all notes that could hold one of the names, and perhaps a few more."""
    if len(names) > _SEARCHABLE_NAMES:
        return set(index.column("SELECT id FROM details"))
    found: set[int] = set()
    for name in names:
        parts = sorted(name.split(), key=len, reverse=True)
        has_parts = " AND ".join(["instr(folded, ?)"] * len(parts))
        found.update(index.column(f"SELECT id FROM texts WHERE {has_parts}", *parts))
    return found


def _names_to_look_for(index: Index, sources: str, count: int) -> list[str]:
    """Return all names; or for a few short notes, only those of which they have every word."""
    if count <= _FEW_NOTES:
        text = " ".join(text for (text,) in index.execute(f"SELECT folded FROM texts WHERE id IN {EACH}", [sources]))
        if len(text) <= _SHORT_TEXT:
            return [name for name in _names_starting_in(index, text) if all(map(text.__contains__, name.split()))]
    return index.column("SELECT DISTINCT name FROM names")


def _names_starting_in(index: Index, text: str) -> list[str]:
    """Return the names whose first word is part of the text, without a pass over all names."""
    sizes = range(1, _START + 1)
    starts = {word[at : at + size] for word in text.split() for at in range(len(word)) for size in sizes}
    # A shorter start has to be the whole first word, and `!` follows the space.
    bounds = {start: start + ("\U0010ffff" if len(start) == _START else "!") for start in starts}
    return sorted(set(index.column(_NAMES_BETWEEN, orjson.dumps(bounds).decode(), text)))


def _uses_in_batch(known: list[str], notes: Sequence[tuple[int, str, str]]) -> list[list[_Use]]:
    """Return each note's uses of names. Nine in ten are too common to be mentions, and keep no sentence."""
    finder = UseFinder(known)
    seen: Counter[str] = Counter()
    found = []
    for note in notes:
        uses = _uses(finder, *note)
        seen.update([use[0] for use in uses if use[2] != PART])
        found.append([use if seen[use[0]] <= MAX_NOTES else (*use[:5], "") for use in uses])
    return found


def _uses(finder: UseFinder, file_id: int, names: str, blocks: str) -> list[_Use]:
    own = name_keys(orjson.loads(names))
    first: dict[tuple[str, str], tuple[int, str]] = {}
    counts: dict[tuple[str, str], int] = {}
    left = MAX_PROSE
    for line, kind, text, marked in orjson.loads(blocks):
        if kind not in ("text", "heading"):
            continue
        if (left := left - len(text)) < 0:
            text = text[:left]
        for name, manner, lines_in, context in finder.uses(kind, text, *marked):
            if name not in own:
                key = name, manner
                first.setdefault(key, (line + lines_in, context))
                counts[key] = counts.get(key, 0) + 1
        if left <= 0:
            break
    return [(name, file_id, manner, counts[name, manner], *place) for (name, manner), place in first.items()]


def _write_edges(index: Index, names: Iterable[str]) -> None:
    """Judge each name by how the whole vault uses it, and write its edges anew."""
    listed = each(names)
    index.execute(f"DELETE FROM edges WHERE name IN {EACH} AND relation = 'mentions' AND linker = ''", [listed])
    meanings = _meanings(index, listed)
    _restore_sentences(index, set(meanings))
    links_of = cache(partial(_links_of, index))
    query = "SELECT path, manner, line, context, count FROM uses JOIN files ON id = file WHERE name = ?"
    edges = []
    for name, scores in meanings.items():
        places = [Place(*row) for row in index.execute(query, [name])]
        for place, target, score in mentions_of(name, places, scores, links_of=links_of):
            edges.append((place.source, target, name, place.line, place.sentence, place.times, score))
    index.executemany(
        "INSERT INTO edges (source, target, name, line, context, count, score, confidence, relation, property, written,"
        " subpath) VALUES (?, ?, ?, ?, ?, ?, ?, 'INFERRED', 'mentions', '', '', '')",
        edges,
    )


def _links_of(index: Index, path: str) -> set[str]:
    written = index.column(f"SELECT written FROM edges WHERE source = ? AND {IS_WRITTEN}", path)
    return set(map(path_ending, written))


def _meanings(index: Index, listed: str) -> dict[str, Scores]:
    """Return what each of the listed names can mean, leaving out those that mention nothing."""
    counts: defaultdict[str, dict[str, int]] = defaultdict(dict)
    query = f"SELECT name, manner, count(*) FROM uses WHERE name IN {EACH} GROUP BY 1, 2"
    for name, manner, notes in index.execute(query, [listed]):
        counts[name][manner] = notes
    meanings: defaultdict[str, Scores] = defaultdict(dict)
    query = f"SELECT name, path, sense, qualifier, has_capital FROM names WHERE name IN {EACH} ORDER BY 1, 2"
    for name, rows in groupby(index.execute(query, [each(counts)]), itemgetter(0)):
        namesakes = list(rows)
        if len(namesakes) > MAX_NAMESAKES:
            continue
        for _, path, sense, qualifier, has_capital in namesakes:
            note = Namesake(path, sense, qualifier, by_chance=may_be_chance(name, sense, counts[name]))
            for manner, score in mention_scores(name, sense, counts[name], has_capital=has_capital).items():
                meanings[name].setdefault(manner, {})[note] = score
    return meanings


def _restore_sentences(index: Index, names: set[str]) -> None:
    """Find the sentences of names that were too common to keep any, until notes were removed."""
    lacking = f"SELECT file FROM uses WHERE name IN {EACH} AND context = '' AND manner != '{PART}'"
    query = f"SELECT id, names, blocks FROM details JOIN texts USING (id) WHERE id IN ({lacking})"
    if notes := index.execute(query, [each(names)]).fetchall():
        finder = UseFinder(index.column("SELECT DISTINCT name FROM names"))
        contexts = [(use[5], *use[:3]) for note in notes for use in _uses(finder, *note) if use[0] in names]
        index.executemany("UPDATE uses SET context = ? WHERE name = ? AND file = ? AND manner = ?", contexts)
