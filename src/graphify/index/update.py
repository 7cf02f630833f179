"""Put changed files into the index, and mend the edges that depended on them."""

from collections.abc import Collection

from graphify import feedback
from graphify.index import linkers, links, mentions
from graphify.index.database import Index
from graphify.index.parsing import Parsed, parse_batch
from graphify.index.source import Source
from graphify.index.workers import Workers
from graphify.notes.resolve import folded_name
from graphify.sql import EACH, each


def apply_changes(index: Index, changed: list[Source], removed: Collection[str], workers: Workers) -> dict[str, str]:
    """Returns the problems of the changed files, by path."""
    paths = each([*removed, *(source.path for source in changed)])
    before = index.execute(f"DELETE FROM files WHERE path IN {EACH} RETURNING id, path, hidden", [paths]).fetchall()
    stale = [file_id for file_id, *_ in before]
    for table in ("details", "texts", "facts"):
        index.execute(f"DELETE FROM {table} WHERE id IN {EACH}", [each(stale)])
    index.execute(f"DELETE FROM edges WHERE source IN {EACH} AND linker = ''", [paths])

    parsed = feedback.track(workers.map(parse_batch, changed, 50), "Reading files", len(changed))
    files = {_insert(index, file): file for file in parsed}

    # A file that came, went or was hidden can change where other notes' links point.
    moved = {(path, hidden) for _, path, hidden in before} ^ {(file.path, file.hidden) for file in files.values()}
    finish_mentions = mentions.start_update(index, files, stale, workers)
    links.update(index, files.values(), {path for path, _ in moved})
    finish_mentions()
    linkers.link(index, {*removed, *(source.path for source in changed)})
    return {file.path: file.problem for file in files.values() if file.problem}


def _insert(index: Index, file: Parsed) -> int:
    file_id: int = index.execute(
        "INSERT INTO files (path, stem, hidden, problem, kind, stamp, digest, date, type, project)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        [file.path, folded_name(file.path), file.hidden, file.problem, *file.file],
    ).fetchone()[0]
    if file.details:
        index.execute("INSERT INTO details VALUES (?, ?, ?, ?, ?, ?, ?)", [file_id, *file.details])
        index.execute("INSERT INTO texts VALUES (?, ?, ?)", [file_id, *file.texts])
    if file.facts:
        index.execute("INSERT INTO facts VALUES (?, ?, ?, ?)", [file_id, *file.facts])
    return file_id
