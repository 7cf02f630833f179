"""Put changed files into the index, and mend the edges that depended on them."""

from collections.abc import Collection

from graphify import feedback
from graphify.index import linkers, links, mentions
from graphify.index.database import EACH, Index, each
from graphify.index.parsing import Parsed, parse_batch
from graphify.index.source import Source
from graphify.index.workers import Workers
from graphify.notes.resolve import folded_name


def apply_changes(db: Index, changed: list[Source], removed: Collection[str], workers: Workers) -> dict[str, str]:
    """Returns the problems of the changed files, by path."""
    paths = each([*removed, *(source.path for source in changed)])
    before = db.execute(f"DELETE FROM files WHERE path IN {EACH} RETURNING id, path, hidden", [paths]).fetchall()
    stale = [file_id for file_id, *_ in before]
    for table in ("details", "texts", "facts"):
        db.execute(f"DELETE FROM {table} WHERE id IN {EACH}", [each(stale)])
    db.execute(f"DELETE FROM edges WHERE source IN {EACH} AND linker = ''", [paths])

    parsed = feedback.track(workers.map(parse_batch, changed, 50), "Reading files", len(changed))
    files = {_insert(db, file): file for file in parsed}

    # A file that came, went or was hidden can change where other notes' links point.
    moved = {(path, hidden) for _, path, hidden in before} ^ {(file.path, file.hidden) for file in files.values()}
    finish_mentions = mentions.start_update(db, files, stale, workers)
    links.update(db, files.values(), {path for path, _ in moved})
    finish_mentions()
    linkers.link(db, {*removed, *(source.path for source in changed)})
    return {file.path: file.problem for file in files.values() if file.problem}


def _insert(db: Index, file: Parsed) -> int:
    file_id: int = db.execute(
        "INSERT INTO files (path, stem, hidden, problem, kind, stamp, digest, date, type, project)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        [file.path, folded_name(file.path), file.hidden, file.problem, *file.file],
    ).fetchone()[0]
    if file.details:
        db.execute("INSERT INTO details VALUES (?, ?, ?, ?, ?, ?, ?)", [file_id, *file.details])
        db.execute("INSERT INTO texts VALUES (?, ?, ?)", [file_id, *file.texts])
    if file.facts:
        db.execute("INSERT INTO facts VALUES (?, ?, ?, ?)", [file_id, *file.facts])
    return file_id
