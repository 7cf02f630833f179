"""The buffer of observations as the nightly run's default store."""

import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from graphify.agent.observations import Observation
from graphify.agent.observations.paths import with_relative_paths
from graphify.agent.observations.screen import is_withheld, screened
from graphify.automation.nightly.store import KEPT, Result
from graphify.memory.writer import Writer, write
from graphify.support.buffer import Buffer
from graphify.support.secret_filter import redact
from graphify.support.sql import EACH, each, read_meta, transaction, write_meta

_PAGE = 2000
_SCREENED = "screened"  # a key in the buffer's `meta`, set once the processed observations were screened too
_SCREEN_PAGE = 500  # hooks wait while a page is changed


class LocalStore:
    """The `NightlyStore` in the buffer. `project_of` gives the project that a folder belongs to."""

    def __init__(self, buffer: Buffer, project_of: Callable[[str], str]) -> None:
        self._buffer = buffer
        self._project_of = project_of

    def waiting(self) -> Iterator[Observation]:
        query = (
            "SELECT session, time, rowid, id, folder, tool, subject, detail, failed FROM observations"
            " WHERE processed IS NULL AND (session, time, rowid) > (?, ?, ?) ORDER BY session, time, rowid LIMIT ?"
        )
        after = ("", float("-inf"), 0)
        while rows := self._buffer.execute(query, [*after, _PAGE]).fetchall():
            after = rows[-1][:3]
            for session, when, _, own_id, folder, tool, subject, detail, failed in rows:
                call = Observation(own_id, session, when, self._project_of(folder), tool, subject, detail, bool(failed))
                yield with_relative_paths(call, folder)

    def count_waiting(self) -> int:
        return int(self._buffer.execute("SELECT count(*) FROM observations WHERE processed IS NULL").fetchone()[0])

    def settle(self, results: Sequence[Result]) -> None:
        now = time.time()
        rows = [(result.id, result.project, result.time, result.outcome, result.as_json()) for result in results]
        observations = each(own_id for result in results for own_id in result.observations)
        with transaction(self._buffer, writing=True):
            self._buffer.executemany(f"INSERT INTO results VALUES (?, ?, ?, ?, ?, {now}, NULL, NULL)", rows)
            self._buffer.execute(f"UPDATE observations SET processed = ? WHERE id IN {EACH}", [now, observations])

    def recent(self, project: str, limit: int) -> list[Result]:
        return self._results(f"project = ? AND outcome IN {KEPT} ORDER BY rowid DESC LIMIT ?", project, limit)[::-1]

    def unwritten(self, limit: int) -> list[Result]:
        return self._results(f"path IS NULL AND outcome IN {KEPT} ORDER BY time, id LIMIT ?", limit)

    def written(self, results: Sequence[Result]) -> None:
        rows = [(result.path, result.id) for result in results]
        with transaction(self._buffer, writing=True):
            self._buffer.executemany("UPDATE results SET path = ? WHERE id = ?", rows)

    def for_report(self, day: str) -> list[Result]:
        finished = f"path IS NOT NULL OR outcome NOT IN {KEPT}"
        self._buffer.execute(f"UPDATE results SET reported = ? WHERE reported IS NULL AND ({finished})", [day])
        return self._results("reported = ? ORDER BY time, id", day)

    def prune(self, before: float) -> None:
        some = "SELECT rowid FROM observations WHERE processed < ? LIMIT ?"  # hooks wait for each of these
        while self._buffer.execute(f"DELETE FROM observations WHERE rowid IN ({some})", [before, _PAGE]).rowcount:
            pass
        self._buffer.execute("DELETE FROM results WHERE settled < ? AND reported IS NOT NULL", [before])

    def _results(self, where: str, *values: object) -> list[Result]:
        rows = self._buffer.execute(f"SELECT result, path FROM results WHERE {where}", values)
        return [Result.from_json(*row) for row in rows.fetchall()]


def project_finder(root: Path, recording: bool = True) -> Callable[[str], str]:
    """Return a function from folder to project. `recording` makes its note at once, so a namesake gets another."""

    @cache
    def project_of(folder: str) -> str:
        def find(writer: Writer) -> str:
            if recording:
                writer.project_note(writer.project)
            return writer.project

        return write(root, find, folder=Path(folder))

    return project_of


def screen_buffer(buffer: Buffer) -> None:
    """Erase what the hook would not store today: a note may have become private, or an older release stored it."""
    is_first = not read_meta(buffer, _SCREENED)
    wanted = "true" if is_first else "processed IS NULL"
    query = (
        "SELECT rowid, id, folder, tool, subject, detail, failed FROM observations"
        f" WHERE rowid > ? AND {wanted} ORDER BY rowid LIMIT {_SCREEN_PAGE}"
    )
    withheld = cache(is_withheld)
    last = 0
    erased = False
    while rows := buffer.execute(query, [last]).fetchall():
        last = rows[-1][0]
        dropped, changed = [], []
        for _, key, folder, tool, subject, detail, failed in rows:
            kept = screened(tool, subject, detail, failed=bool(failed), folder=folder, withheld=withheld)
            if kept is None:
                dropped.append([key])
                continue
            # An older filter knew fewer secrets.
            texts = [redact(text, contacts=False)[0] if is_first else text for text in kept]
            if texts != [subject, detail]:
                changed.append([*texts, key])
        if dropped or changed:
            erased = True
            with transaction(buffer, writing=True):
                buffer.executemany("DELETE FROM observations WHERE id = ?", dropped)
                buffer.executemany("UPDATE observations SET subject = ?, detail = ? WHERE id = ?", changed)
    write_meta(buffer, _SCREENED, 1)
    if erased:
        buffer.execute("PRAGMA wal_checkpoint(TRUNCATE)")


@contextmanager
def copy_of(buffer: Buffer) -> Iterator[Buffer]:
    """Open a temporary copy of the buffer, which a dry run may change."""
    with closing(sqlite3.connect("", isolation_level=None)) as copy:
        buffer.backup(copy)
        yield copy
