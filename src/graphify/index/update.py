"""Put changed files into the index, and repair the edges that depended on them."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cache

from graphify.index import arrows, linkers, mentions
from graphify.index.database import Index
from graphify.index.inventory import SourceFile
from graphify.index.parsing import ParsedFile, parse_batch
from graphify.index.queries.graph import IS_WRITTEN
from graphify.index.workers import Workers
from graphify.notes.paths import tag_id, unresolved_id
from graphify.notes.resolve import Resolver, folded_name, lookup_name
from graphify.support import feedback
from graphify.support.sql import EACH, each
from graphify.support.words import fold


def apply_changes(
    index: Index,
    changed: list[SourceFile],
    removed: Collection[str],
    workers: Workers,
    on_texts: Callable[[], None] | None = None,
) -> dict[str, str]:
    """Index the changed files and drop the removed ones. Return the changed files' problems, by path.

    `on_texts` is called once the texts are stored and the workers have been given their last work.
    """
    touched = {*removed, *(source.path for source in changed)}
    paths = each(sorted(touched))
    before = index.take("id, path, hidden", f"files WHERE path IN {EACH}", paths)
    stale = [file_id for file_id, *_ in before]
    for table in ("details", "note_keys", "filter_keys", "texts", "arrows", "titles", "facts", "forbids"):
        index.execute(f"DELETE FROM {table} WHERE id IN {EACH}", [each(stale)])
    index.execute(f"DELETE FROM edges WHERE source IN {EACH} AND linker = ''", [paths])

    parsed = feedback.track(workers.map(parse_batch, changed, 50), "Reading files", len(changed))
    files = {_insert(index, file): file for file in parsed}
    finish_mentions = mentions.start_update(index, files, stale, workers)  # first, as it gives the other cores work
    if on_texts:
        on_texts()
    values = ((*pair, file_id) for file_id, file in files.items() for pair in file.filter_keys)
    index.executemany("INSERT INTO filter_keys VALUES (?, ?, ?)", values)
    keys = f"SELECT id, coalesce(json_extract(lower(properties), '$.id'), '') FROM details WHERE id IN {EACH}"
    index.execute(f"INSERT INTO note_keys {keys}", [each(files)])
    index.store_written_forbids(files)

    # A file that came, went or was hidden can change where other notes' links point.
    moved = {(path, hidden) for _, path, hidden in before} ^ {(file.path, file.hidden) for file in files.values()}
    relinked = _update_links(index, files.values(), {path for path, _ in moved})
    arrows.update(index, touched | relinked)
    finish_mentions()
    linkers.link(index, touched)
    return {file.path: file.problem for file in files.values() if file.problem}


def _insert(index: Index, file: ParsedFile) -> int:
    file_id = index.execute(
        "INSERT INTO files (path, stem, hidden, problem, kind, stamp, digest, date, type, project, template, empty)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [file.path, folded_name(file.path), file.hidden, file.problem, *file.file, file.is_template, file.is_empty],
    ).lastrowid
    assert file_id is not None  # an insert always sets it
    if file.details:
        index.execute("INSERT INTO details VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", [file_id, *file.details])
        index.execute("INSERT INTO texts VALUES (?, ?, ?)", [file_id, *file.texts])
    if file.title:
        index.execute("INSERT INTO titles VALUES (?, ?, ?)", [file_id, file.title, fold(file.title)])
    if file.facts:
        index.execute("INSERT INTO facts VALUES (?, ?, ?, ?)", [file_id, *file.facts])
    if file.arrows:
        rows = [(file_id, *arrow) for arrow in file.arrows]
        index.executemany("INSERT INTO arrows VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
    return file_id


def _update_links(index: Index, files: Collection[ParsedFile], moved: Collection[str]) -> set[str]:
    """Add the links of `files`, and point afresh every older link that shares a name with a `moved` file.

    Return the files that have those older links.
    """
    name_of = cache(lookup_name)
    query = f"SELECT rowid, written, source FROM edges WHERE name IN {EACH} AND {IS_WRITTEN}"
    affected = index.execute(query, [each(set(map(lookup_name, moved)))]).fetchall()
    named = {link[1] or file.path for file in files for link in file.links}
    named.update(written or source for _, written, source in affected)
    # Obsidian does not see a joined folder, so its README.md must not catch links to `[[README]]`.
    query = f"SELECT path, hidden FROM files LEFT JOIN facts USING (id) WHERE stem IN {EACH} AND joined IS NOT 1"
    hidden: dict[str, int] = dict(index.execute(query, [each({fold(name_of(written)) for written in named})]))
    resolver = Resolver(hidden)

    def target_of(written: str, source: str) -> str | None:
        if (path := resolver.resolve(written, source)) is None:
            return unresolved_id(written)
        return None if hidden[path] else path

    targets = [(target_of(written, source), rowid) for rowid, written, source in affected]
    index.executemany("UPDATE edges SET target = ? WHERE rowid = ?", targets)
    rows: list[tuple[object, ...]] = []
    for file in files:
        for link in file.links:
            relation, written = link[:2]
            if relation == "tagged":
                rows.append((file.path, tag_id(written), "", *link))
            else:
                rows.append((file.path, target_of(written, file.path), name_of(written), *link))
    columns = "source, target, name, relation, written, subpath, line, context, property"
    with _indexing_afterwards(index, "edges"):
        index.executemany(f"INSERT INTO edges ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
    return {source for _, _, source in affected}


@contextmanager
def _indexing_afterwards(index: Index, table: str) -> Iterator[None]:
    """If the table is empty, make its indexes after the block has filled it. That takes a third less time."""
    is_empty = not index.column(f"SELECT 1 FROM {table} LIMIT 1")
    query = "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name = ?"
    definitions = dict(index.execute(query, [table])) if is_empty else {}
    for name in definitions:
        index.execute(f"DROP INDEX {name}")
    yield  # an error rolls the transaction back, and the indexes with it
    for definition in definitions.values():
        index.execute(definition)
