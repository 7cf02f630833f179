"""Make edges from titles and aliases in plain text. `docs/reference/ranking.md` says when a title counts."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import groupby
from operator import itemgetter

import orjson

from graphify.index.database import Index
from graphify.index.parsing import ParsedFile
from graphify.index.queries.files import NO_TEMPLATE
from graphify.index.workers import Workers
from graphify.notes.names import CAPITALISED, PLAIN, PROPER, NameFinder, name_keys
from graphify.support import feedback
from graphify.support.sql import EACH, each
from graphify.support.words import STOP_WORDS, is_unspaced

MAX_PROSE = 1_000_000  # characters of a note in which names are looked for
_SEARCHABLE_NAMES = 100  # with more new names than this, reading every note again is quicker than searching for each
_FEW_NOTES = 10
_SHORT_TEXT = 2000

_Use = tuple[str, int, str, int, int, str]  # a row of `uses`
MAX_NAMESAKES = 5
_MAX_NOTES = 200  # a name in more notes than this says nothing about any of them
_MAX_PLAIN_PHRASE = 30
_MAX_PLAIN_WORD = 8

# Everyday words that are also used as titles. A large vault gives them away by their counts; a small one cannot.
_EVERYDAY = """action add agenda answer app archive area article background back bad big board book bug build business
call case change check city class code company content context daily data date day decision default design detail
development doc document done draft edit end error event example fact family file fix folder food form friend game
general get go goal good group guide health help history home house idea image inbox index info information introduction
issue item job journal key language learning life line link list log look love main make map meeting memory misc model
money month music name need new news next note number old one open option order other overview page paper part people
person place plan play point problem process project question quote read reading readme record reference report research
resource result review run scratch search see service set setting setup source start state status step story summary
support system table tag task team template test text thing thought time title today todo tomorrow tool topic two type
untitled update use user value version view water way week weekly welcome word work world write writing year
yesterday"""
_EVERYDAY_WORDS = frozenset(_EVERYDAY.split()) | STOP_WORDS


def start_update(
    index: Index, files: dict[int, ParsedFile], stale: Collection[int], workers: Workers
) -> Callable[[], None]:
    """Start updating the mentions, given the ids of the `stale` files and the `files` that replace them.

    Returns the call that finishes the work, so that the caller has this core meanwhile.
    """
    old = set(index.execute(f"DELETE FROM names WHERE file IN {EACH} RETURNING name, path", [each(stale)]))
    new = sorted((name, file.path, file_id) for file_id, file in files.items() for name in file.names)
    index.executemany("INSERT INTO names VALUES (?, ?, ?)", new)
    renamed = {name for name, _ in old ^ {row[:2] for row in new}}

    # A name that came or went may be part of any note, or may have hidden a shorter name there.
    sources = each({*stale, *files, *notes_with(index, renamed)})
    touched = renamed.union(index.column(f"DELETE FROM uses WHERE file IN {EACH} RETURNING name", sources))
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
    """Return all names; or for a few short notes, only those that start with a word which they have."""
    if count <= _FEW_NOTES:
        text = " ".join(text for (text,) in index.execute(f"SELECT folded FROM texts WHERE id IN {EACH}", [sources]))
        if len(text) <= _SHORT_TEXT:
            starting = "SELECT DISTINCT name FROM names WHERE instr(?, substr(name, 1, instr(name || ' ', ' ') - 1))"
            return index.column(starting, text)
    return index.column("SELECT DISTINCT name FROM names")


def _uses_in_batch(known: list[str], notes: Sequence[tuple[int, str, str]]) -> list[list[_Use]]:
    """Return each note's uses of names. Nine in ten are too common to be mentions, and keep no sentence."""
    finder = NameFinder(known)
    seen: Counter[str] = Counter()
    found = []
    for note in notes:
        uses = _uses(finder, *note)
        seen.update([use[0] for use in uses])
        found.append([use if seen[use[0]] <= _MAX_NOTES else (*use[:5], "") for use in uses])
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
        for manner, score in _mention_scores(name, {manner: notes for _, manner, notes in rows}).items()
    ]
    _restore_sentences(index, {name for _, _, name, _ in mentions})
    index.executemany(
        "INSERT INTO edges SELECT files.path, names.path, 'mentions', '', name, '', '', line, context, count, ?, ?,"
        " '', '' FROM uses JOIN names USING (name) JOIN files ON files.id = uses.file WHERE name = ? AND manner = ?",
        mentions,
    )


def _restore_sentences(index: Index, names: set[str]) -> None:
    """Find the sentences of names that were too common to keep any, until notes were removed."""
    lacking = f"SELECT file FROM uses WHERE name IN {EACH} AND context = ''"
    query = f"SELECT id, names, blocks FROM details JOIN texts USING (id) WHERE id IN ({lacking})"
    if notes := index.execute(query, [each(names)]).fetchall():
        finder = NameFinder(index.column("SELECT DISTINCT name FROM names"))
        contexts = [(use[5], *use[:3]) for note in notes for use in _uses(finder, *note) if use[0] in names]
        index.executemany("UPDATE uses SET context = ? WHERE name = ? AND file = ? AND manner = ?", contexts)


def _mention_scores(name: str, notes: Mapping[str, int]) -> dict[str, float]:
    """Return a score for each manner of writing `name` that is a mention, given how many notes use each."""
    proper, capitalised, plain = (notes.get(manner, 0) for manner in (PROPER, CAPITALISED, PLAIN))
    if proper + capitalised + plain > _MAX_NOTES:
        return {}
    parts = [part for part in name.split() if part[0].isalnum() and part not in STOP_WORDS]
    if len(parts) > (2 if is_unspaced(name) else 1):
        limit, sure, unsure = _MAX_PLAIN_PHRASE, 0.9, 0.7
    elif not parts or _is_everyday(parts[0]):
        limit, sure, unsure = 0, 0.6, 0.0
    else:
        limit, sure, unsure = _MAX_PLAIN_WORD, 0.8, 0.5
    scores = {}
    if proper >= plain or plain <= limit or limit == _MAX_PLAIN_PHRASE:
        scores[PROPER] = sure
    if limit and proper > plain:
        scores[CAPITALISED] = sure
    elif capitalised + plain <= limit:
        scores[CAPITALISED] = unsure
    if limit and (plain if proper else capitalised + plain) <= limit:
        scores[PLAIN] = unsure
    return scores


def _is_everyday(word: str) -> bool:
    return (len(word) < 3 and not is_unspaced(word)) or not _EVERYDAY_WORDS.isdisjoint({word, word.removesuffix("s")})
