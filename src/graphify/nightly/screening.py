"""Screen the buffer again before it is read: a note may have become private, or an earlier release filled it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache

from graphify.buffer import Buffer
from graphify.observations.screen import is_withheld, screened
from graphify.secret_filter import redact
from graphify.sql import read_meta, transaction, write_meta

_SCREENED = "screened"  # a key in the buffer's `meta`, set once the processed observations were screened too
_PAGE = 500  # hooks wait while a page is changed


def screen_buffer(buffer: Buffer) -> None:
    """Erase from the waiting observations whatever the hook would not store today."""
    is_first = not read_meta(buffer, _SCREENED)
    wanted = "true" if is_first else "processed IS NULL"
    query = (
        "SELECT rowid, id, folder, tool, subject, detail, failed FROM observations"
        f" WHERE rowid > ? AND {wanted} ORDER BY rowid LIMIT {_PAGE}"
    )
    withheld, last, erased = cache(is_withheld), 0, False
    while rows := buffer.execute(query, [last]).fetchall():
        last = rows[-1][0]
        dropped, changed = [], []
        for _, key, folder, tool, subject, detail, failed in rows:
            kept = screened(tool, subject, detail, failed=bool(failed), folder=folder, withheld=withheld)
            if kept is None:
                dropped.append([key])
                continue
            texts = [
                redact(text, contacts=False)[0] if is_first else text for text in kept
            ]  # an older filter knew less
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
    """A temporary copy, which a dry run may change."""
    with closing(sqlite3.connect("", isolation_level=None)) as copy:
        buffer.backup(copy)
        yield copy
