"""Make concepts of the key phrases that a few documents share."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import groupby
from math import log
from operator import itemgetter

import orjson

from graphify.index.database import Index
from graphify.index.linkers import DerivedEdge, replace_edges, replace_nodes
from graphify.index.mentions import MAX_PROSE, notes_with
from graphify.index.phrases import KeyPhrase, key_of, phrases_in, spellings_of
from graphify.index.queries.graph import DerivedNode
from graphify.notes.name_uses import PART, PLAIN, UseFinder
from graphify.notes.paths import CONCEPT, TAG
from graphify.notes.sentences import quote, sentence_starts
from graphify.support import feedback
from graphify.support.sql import EACH, each

PER_DOCUMENT = 10
_SCORE = 0.6
_MOST_DOCUMENTS = 40
_SMALL_FOLDER = 8  # documents; here a phrase may be in all, and two uses of it are no accident
_BOILERPLATE = 3  # documents with the same words around a phrase
_DOCUMENTS = "SELECT id FROM facts WHERE reader != 'code'"
_LEGAL = re.compile(r"(?:^|/)(?:licen[cs]e|copying|notice|authors)\b[^/]*$", re.IGNORECASE)
_IN_NOTES = "concepts in notes"

_Uses = dict[int, KeyPhrase]  # by file


def concept_id(name: str) -> str:
    """Return the node id of the concept with this name."""
    return CONCEPT + name.casefold()


def tags_by_key(index: Index) -> dict[str, str]:
    """Return the node id of each tag, by the key of its name."""
    tags = index.column("SELECT DISTINCT target FROM edges WHERE target > ? AND target < 'tag;' AND linker = ''", TAG)
    return {key_of(tag.removeprefix(TAG)): tag for tag in sorted(tags, reverse=True)}


def update(index: Index, changed: Collection[str]) -> None:
    """Choose the concepts again and link them, unless only code has changed."""
    code = f"SELECT 1 FROM files JOIN facts USING (id) WHERE reader = 'code' AND path IN {EACH}"
    if len(index.column(code, each(changed))) == len(changed):
        return
    documents = _find_phrases(index, changed)
    shared = _shared(index, documents)
    # Where a note or a document has that title, the usual search for mentions makes the edges.
    forms = each(form for key in shared for form in spellings_of(key))
    titles = {key_of(name) for (name,) in index.execute(f"SELECT name FROM names WHERE name IN {EACH}", [forms])}
    chosen = _best_per_document({key: uses for key, uses in shared.items() if key not in titles}, documents)
    tags = tags_by_key(index) if chosen else {}
    labels = {key: _label(uses) for key, uses in chosen.items() if key not in tags}
    replace_nodes(index, "concepts", [DerivedNode(concept_id(label), "concept", label) for label in labels.values()])
    targets = tags | {key: concept_id(label) for key, label in labels.items()}
    replace_edges(index, "concepts", _edges(index, chosen, targets))
    _link_notes(index, {key: label for key, label in labels.items() if " " in key or not label.islower()}, changed)


def _find_phrases(index: Index, changed: Collection[str]) -> int:
    """Store the key phrases of the changed documents. Return the number of documents that have any."""
    index.execute(f"DELETE FROM phrases WHERE file NOT IN ({_DOCUMENTS})")
    wanted = each(path for path in changed if not _LEGAL.search(path))
    new = index.execute(f"SELECT id FROM files WHERE path IN {EACH} AND id IN ({_DOCUMENTS})", [wanted]).fetchall()
    rows = []
    for (file,) in feedback.track(new, "Finding concepts", len(new)):
        (blocks,) = index.execute("SELECT blocks FROM texts WHERE id = ?", [file]).fetchone()
        rows += [(*phrase, file) for phrase in phrases_in(orjson.loads(blocks))]
    index.executemany("REPLACE INTO phrases VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)", sorted(rows))
    return int(index.column("SELECT count(DISTINCT file) FROM phrases")[0])


def _shared(index: Index, documents: int) -> dict[str, _Uses]:
    rows = index.execute(
        "SELECT key, label, uses, is_name, before, after, setting, block, offset, file FROM phrases"
        " WHERE key IN (SELECT key FROM phrases GROUP BY key HAVING count(*) BETWEEN 2 AND ?) ORDER BY key",
        [max(_SMALL_FOLDER, min(_MOST_DOCUMENTS, documents // 2))],
    )
    shared = {}
    for key, group in groupby(rows, itemgetter(0)):
        found = {row[-1]: KeyPhrase._make(row[:-1]) for row in group}
        contexts = Counter(phrase.context_digest for phrase in found.values())
        uses = {file: phrase for file, phrase in found.items() if contexts[phrase.context_digest] < _BOILERPLATE}
        # Copies of a document do not make each other's phrases shared.
        distinct = {phrase.context_digest: phrase for phrase in sorted(uses.values())}
        if len(distinct) > 1 and 2 * len(uses) >= len(found) and _is_concept([*distinct.values()], documents):
            shared[key] = uses
    return shared


def _is_concept(phrases: list[KeyPhrase], documents: int) -> bool:
    for neighbours in ({phrase.before for phrase in phrases}, {phrase.after for phrase in phrases}):
        if len(neighbours) == 1 and "" not in neighbours:
            return False
    if all(phrase.is_name for phrase in phrases):
        return True
    if " " not in phrases[0].key and not all(phrase.uses > 2 for phrase in phrases):
        return False
    if documents <= _SMALL_FOLDER:
        return sum(phrase.uses for phrase in phrases) > 2 or any(not use.before + use.after for use in phrases)
    return sum(phrase.uses > 1 and not phrase.before + phrase.after for phrase in phrases) > 1


def _best_per_document(shared: dict[str, _Uses], documents: int) -> dict[str, _Uses]:
    """Keep for each document the phrases that it says most about. A concept needs two documents that keep it."""
    ranked = defaultdict(list)
    for key, uses in shared.items():
        worth = sum(log(1 + phrase.uses) for phrase in uses.values()) / len(uses) * log(2 + documents / len(uses))
        for file, phrase in uses.items():
            ranked[file].append((-worth * log(1 + phrase.uses) * (2 if " " in key else 1), key))
    kept: defaultdict[str, _Uses] = defaultdict(dict)
    for file, keys in ranked.items():
        for _, key in sorted(keys)[:PER_DOCUMENT]:
            kept[key][file] = shared[key][file]
    return {key: uses for key, uses in kept.items() if len({phrase.context_digest for phrase in uses.values()}) > 1}


def _label(uses: _Uses) -> str:
    forms = Counter(phrase.label for phrase in uses.values())
    return min(forms, key=lambda form: (not form.islower(), -forms[form], len(form), form))


def _edges(index: Index, chosen: dict[str, _Uses], targets: dict[str, str]) -> Iterator[DerivedEdge]:
    """Yield the documents' edges. A sentence is looked up when first needed, since few phrases become concepts."""
    cited = index.execute("SELECT file, key, line, context FROM phrases WHERE context IS NOT NULL")
    places = {(file, key): (line, context) for file, key, line, context in cited}
    paths = dict(index.execute(f"SELECT id, path FROM files WHERE id IN ({_DOCUMENTS})"))
    all_uses = sorted((file, phrase) for uses in chosen.values() for file, phrase in uses.items())
    for file, group in groupby(all_uses, itemgetter(0)):
        path = paths[file]
        blocks = None
        for _, phrase in group:
            if not (place := places.get((file, phrase.key))):
                blocks = blocks or index.blocks(file)
                line, _, text, _ = blocks[phrase.block]
                place = line + text.count("\n", 0, phrase.offset), quote(text, sentence_starts(text), phrase.offset)
                update = "UPDATE phrases SET line = ?, context = ? WHERE key = ? AND file = ?"
                index.execute(update, [*place, phrase.key, file])
            line, context = place
            target = targets[phrase.key]
            yield DerivedEdge(path, target, "mentions", path, line, context, "INFERRED", _SCORE, times=phrase.uses)


def _link_notes(index: Index, labels: dict[str, str], changed: Collection[str]) -> None:
    """Link notes to concepts. Only notes that changed, or that may hold a concept that did, are read again."""
    old = orjson.loads(index.read_meta("concepts") or "{}")
    if not labels and not old:
        return
    index.write_meta("concepts", orjson.dumps(labels))
    changed_keys = {key.removesuffix("y") or key for key, _ in old.items() ^ labels.items()}
    notes = index.execute(
        "SELECT path, blocks FROM files JOIN texts USING (id)"
        f" WHERE kind = 'note' AND NOT template AND (id IN {EACH} OR path IN {EACH})",
        [each(notes_with(index, changed_keys)), each(changed)],
    ).fetchall()
    columns = "source, target, relation, cited, line, context, confidence, score, count"
    stale = {*changed, *(path for path, _ in notes)}
    rows = index.execute(f"SELECT {columns} FROM edges WHERE linker = ? AND linker != ''", [_IN_NOTES])
    edges = [DerivedEdge(*row) for row in rows if row[0] not in stale]
    forms = {form: label for key, label in sorted(labels.items()) for form in spellings_of(key)}
    finder = UseFinder(forms)
    for path, blocks in notes:
        found = defaultdict(list)
        for line, kind, text, marked in orjson.loads(blocks):
            for name, manner, lines_in, context in finder.uses(kind, text[:MAX_PROSE], *marked):
                if manner != PART and (" " in name or manner != PLAIN):
                    found[concept_id(forms[name])].append((line + lines_in, context))
        for concept, places in sorted(found.items(), key=lambda entry: -len(entry[1]))[:PER_DOCUMENT]:
            edges.append(DerivedEdge(path, concept, "mentions", path, *places[0], "INFERRED", _SCORE, len(places)))
    replace_edges(index, _IN_NOTES, edges)
