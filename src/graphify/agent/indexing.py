"""An index for a hook. The hook waits a little for it to catch up, and then leaves that to the worker."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from graphify import feedback
from graphify.agent.session import Call
from graphify.agent.jobs import is_waiting, leave
from graphify.index.database import Index, peek, read_meta, transaction, with_index, write_meta
from graphify.index.reading import check_folder
from graphify.index.refresh import refresh, refresh_search
from graphify.index.workers import Workers
from graphify.memory.reader import Reader
from graphify.settings import vault_settings

T = TypeVar("T")

_STAMP = "memory_folders"


def look(call: Call, question: Callable[[Reader], T], patience: float, scan: bool) -> T | None:
    """None while there is no index yet. Without `scan`, files are looked at only if a memory came, went or moved."""
    check_folder(call.root)
    if scan or peek(call.root, lambda db: read_meta(db, _STAMP)) != _stamp(call.root):
        _catch_up_within(call, patience)

    def ask(db: Index) -> T:
        with transaction(db):
            return question(Reader(call.root, db, call.folder))

    return peek(call.root, ask)


def catch_up(root: Path, workers: Workers) -> None:
    def work(db: Index) -> None:
        stamp = _stamp(root)  # first, so that a change made meanwhile shows next time
        refresh(db, root, workers)  # a bad note is for `lint` and `build` to report
        refresh_search(db)
        if read_meta(db, _STAMP) != stamp:
            write_meta(db, _STAMP, stamp)

    with_index(root, work)


def _catch_up_within(call: Call, patience: float) -> None:
    from contextvars import copy_context
    from threading import Thread

    def work() -> None:
        try:
            catch_up(call.root, Workers(alone=True))
        except Exception as error:
            feedback.warn(str(error))

    if is_waiting(call, "index", within=120):
        return
    thread = Thread(target=copy_context().run, args=[work], daemon=True)
    thread.start()
    thread.join(patience)
    if thread.is_alive():
        leave(call, "index")


def _stamp(root: Path) -> str:
    """A folder's time changes when a file in it is made, removed or replaced, as our writer does it."""
    folder, times = root / vault_settings(root).memory_folder, []
    with suppress(OSError):
        times = [folder.stat().st_mtime_ns, *(one.stat().st_mtime_ns for one in os.scandir(folder) if one.is_dir())]
    return str(sorted(times))
