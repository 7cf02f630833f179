"""Concepts: the key phrases that a few documents share."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import groupby
from math import log
from operator import itemgetter

import orjson

from graphify import feedback
from graphify.index.database import Index
from graphify.index.linkers import Edge, Node, replace_edges, replace_nodes
from graphify.index.mentions import MAX_PROSE, notes_with
from graphify.index.phrases import Phrase, key_of, phrases_in, spellings_of
from graphify.notes.names import PLAIN, NameFinder
from graphify.notes.paths import CONCEPT, TAG
from graphify.notes.sentences import quote, sentence_starts
from graphify.sql import EACH, each

PER_DOCUMENT = 10
_SCORE = 0.6
_MOST_DOCUMENTS = 40
_SMALL_FOLDER = 8  # documents; here a phrase may be in all, and two uses of it are no accident
_BOILERPLATE = 3  # documents with the same words around a phrase
_DOCUMENTS = "SELECT id FROM facts WHERE reader != 'code'"
_LEGAL = re.compile(r"(?:^|/)(?:licen[cs]e|copying|notice|authors)\b[^/]*$", re.IGNORECASE)
_IN_NOTES = "concepts in notes"

_Users = dict[int, Phrase]  # by file


def concept_id(name: str) -> str:
    return CONCEPT + name.casefold()


def tags_by_key(index: Index) -> dict[str, str]:
    rows = index.execute(
        "SELECT DISTINCT target FROM edges WHERE target > ? AND target < 'tag;' AND linker = ''", [TAG]
    )
    return {key_of(tag.removeprefix(TAG)): tag for (tag,) in sorted(rows, reverse=True)}


def update(index: Index, changed: Collection[str]) -> None:
    code = index.execute(
        f"SELECT 1 FROM files JOIN facts USING (id) WHERE reader = 'code' AND path IN {EACH}", [each(changed)]
    )
    if len(code.fetchall()) == len(changed):
        return
    documents = _find_phrases(index, changed)
    shared = _shared(index, documents)
    # Where a note or a document has that title, the usual search for mentions makes the edges.
    forms = each(form for key in shared for form in spellings_of(key))
    titles = {key_of(name) for (name,) in index.execute(f"SELECT name FROM names WHERE name IN {EACH}", [forms])}
    chosen = _bounded({key: users for key, users in shared.items() if key not in titles}, documents)
    tags = tags_by_key(index) if chosen else {}
    labels = {key: _label(users) for key, users in chosen.items() if key not in tags}
    replace_nodes(index, "concepts", [Node(concept_id(label), "concept", label) for label in labels.values()])
    replace_edges(
        index, "concepts", _edges(index, chosen, tags | {key: concept_id(one) for key, one in labels.items()})
    )
    _link_notes(index, {key: label for key, label in labels.items() if " " in key or not label.islower()}, changed)


def _find_phrases(index: Index, changed: Collection[str]) -> int:
    """Returns the number of documents that have any."""
    index.execute(f"DELETE FROM phrases WHERE file NOT IN ({_DOCUMENTS})")
    wanted = each(path for path in changed if not _LEGAL.search(path))
    new = index.execute(f"SELECT id FROM files WHERE path IN {EACH} AND id IN ({_DOCUMENTS})", [wanted]).fetchall()
    rows = []
    for (file,) in feedback.track(new, "Finding concepts", len(new)):
        (blocks,) = index.execute("SELECT blocks FROM texts WHERE id = ?", [file]).fetchone()
        rows += [(*phrase, file) for phrase in phrases_in(orjson.loads(blocks))]
    index.executemany("REPLACE INTO phrases VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)", sorted(rows))
    count: int = index.execute("SELECT count(DISTINCT file) FROM phrases").fetchone()[0]
    return count


def _shared(index: Index, documents: int) -> dict[str, _Users]:
    rows = index.execute(
        "SELECT key, label, uses, is_name, before, after, setting, block, offset, file FROM phrases"
        " WHERE key IN (SELECT key FROM phrases GROUP BY key HAVING count(*) BETWEEN 2 AND ?) ORDER BY key",
        [max(_SMALL_FOLDER, min(_MOST_DOCUMENTS, documents // 2))],
    )
    shared = {}
    for key, some in groupby(rows, itemgetter(0)):
        found = {row[-1]: Phrase._make(row[:-1]) for row in some}
        settings = Counter(phrase.setting for phrase in found.values())
        users = {file: phrase for file, phrase in found.items() if settings[phrase.setting] < _BOILERPLATE}
        # Copies of a document do not make each other's phrases shared.
        distinct = {phrase.setting: phrase for phrase in sorted(users.values())}
        if len(distinct) > 1 and 2 * len(users) >= len(found) and _is_concept([*distinct.values()], documents):
            shared[key] = users
    return shared


def _is_concept(phrases: list[Phrase], documents: int) -> bool:
    for near in ({phrase.before for phrase in phrases}, {phrase.after for phrase in phrases}):
        if len(near) == 1 and "" not in near:
            return False
    if all(phrase.is_name for phrase in phrases):
        return True
    if " " not in phrases[0].key and not all(phrase.uses > 2 for phrase in phrases):
        return False
    if documents <= _SMALL_FOLDER:
        return sum(phrase.uses for phrase in phrases) > 2 or any(not one.before + one.after for one in phrases)
    return sum(phrase.uses > 1 and not phrase.before + phrase.after for phrase in phrases) > 1


def _bounded(shared: dict[str, _Users], documents: int) -> dict[str, _Users]:
    """Each document keeps those that it says most about, and a concept needs two documents that keep it."""
    ranked = defaultdict(list)
    for key, users in shared.items():
        worth = sum(log(1 + phrase.uses) for phrase in users.values()) / len(users) * log(2 + documents / len(users))
        for file, phrase in users.items():
            ranked[file].append((-worth * log(1 + phrase.uses) * (2 if " " in key else 1), key))
    kept: defaultdict[str, _Users] = defaultdict(dict)
    for file, keys in ranked.items():
        for _, key in sorted(keys)[:PER_DOCUMENT]:
            kept[key][file] = shared[key][file]
    return {key: users for key, users in kept.items() if len({phrase.setting for phrase in users.values()}) > 1}


def _label(users: _Users) -> str:
    forms = Counter(phrase.label for phrase in users.values())
    return min(forms, key=lambda form: (not form.islower(), -forms[form], len(form), form))


def _edges(index: Index, chosen: dict[str, _Users], targets: dict[str, str]) -> Iterator[Edge]:
    """A sentence is looked up when it is first needed, since most phrases never become concepts."""
    cited = index.execute("SELECT file, key, line, context FROM phrases WHERE context IS NOT NULL")
    places = {(file, key): (line, context) for file, key, line, context in cited}
    paths = dict(index.execute(f"SELECT id, path FROM files WHERE id IN ({_DOCUMENTS})"))
    uses = sorted((file, phrase) for users in chosen.values() for file, phrase in users.items())
    for file, some in groupby(uses, itemgetter(0)):
        blocks = None
        for _, phrase in some:
            if not (place := places.get((file, phrase.key))):
                blocks = blocks or orjson.loads(
                    index.execute("SELECT blocks FROM texts WHERE id = ?", [file]).fetchone()[0]
                )
                line, _, text, _ = blocks[phrase.block]
                place = line + text.count("\n", 0, phrase.offset), quote(text, sentence_starts(text), phrase.offset)
                update = "UPDATE phrases SET line = ?, context = ? WHERE key = ? AND file = ?"
                index.execute(update, [*place, phrase.key, file])
            path, (line, context) = paths[file], place
            yield Edge(path, targets[phrase.key], "mentions", path, line, context, "INFERRED", _SCORE, phrase.uses)


def _link_notes(index: Index, labels: dict[str, str], changed: Collection[str]) -> None:
    """Only notes that changed, or that may hold a concept that did, are read again."""
    old = orjson.loads(index.read_meta("concepts") or "{}")
    if not labels and not old:
        return
    index.write_meta("concepts", orjson.dumps(labels))
    notes = index.execute(
        "SELECT path, blocks FROM files JOIN texts USING (id)"
        f" WHERE kind = 'note' AND (id IN {EACH} OR path IN {EACH})",
        [
            each(notes_with(index, {key.removesuffix("y") or key for key, _ in old.items() ^ labels.items()})),
            each(changed),
        ],
    ).fetchall()
    columns = "source, target, relation, cited, line, context, confidence, score, count"
    stale = {*changed, *(path for path, _ in notes)}
    rows = index.execute(f"SELECT {columns} FROM edges WHERE linker = ? AND linker != ''", [_IN_NOTES])
    edges = [Edge(*row) for row in rows if row[0] not in stale]
    forms = {form: label for key, label in sorted(labels.items()) for form in spellings_of(key)}
    finder = NameFinder(forms)
    for path, blocks in notes:
        found = defaultdict(list)
        for line, kind, text, marked in orjson.loads(blocks):
            for name, manner, lines_in, context in finder.uses(kind, text[:MAX_PROSE], *marked):
                if " " in name or manner != PLAIN:
                    found[concept_id(forms[name])].append((line + lines_in, context))
        for concept, places in sorted(found.items(), key=lambda entry: -len(entry[1]))[:PER_DOCUMENT]:
            edges.append(Edge(path, concept, "mentions", path, *places[0], "INFERRED", _SCORE, len(places)))
    replace_edges(index, _IN_NOTES, edges)
