"""Read the index from a hook, which waits a little for it to catch up and then leaves that to the worker."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from graphify.agent.jobs import enqueue, is_queued
from graphify.agent.session import Session
from graphify.index.database import Index, peek, with_index
from graphify.memory.forbids.stored import read_new_rules
from graphify.memory.reader import Reader
from graphify.settings import vault_settings
from graphify.support import feedback
from graphify.support.folders import check_folder

if TYPE_CHECKING:
    from graphify.index.workers import Workers

T = TypeVar("T")

_STAMP = "memory_folders"
FEW_FILES = 3000  # so many are compared with the index in about 25 ms
_EDIT_SECONDS = 1.0  # to index what has changed among them, which takes about a fifth of that
_COLD_SECONDS = 0.3  # to make the index of a vault of unknown size


def read_memories(session: Session, question: Callable[[Reader], T], *, timeout: float, scan: bool) -> T | None:
    """Return the answer, or None if there is no index. Without `scan`, it catches up only if the memories changed."""
    check_folder(session.root)

    def ask(index: Index) -> T:
        index.shrink_cache()
        with index.transaction():
            return question(Reader(session.root, index, session.folder))

    def ask_if_current(index: Index) -> list[T]:
        return [ask(index)] if index.read_meta(_STAMP) == _stamp(session.root) else []

    if not scan and (answers := peek(session.root, ask_if_current)):
        return answers[0]
    _catch_up_within(session, timeout)
    return peek(session.root, ask)


def read_memories_from_disk(session: Session, question: Callable[[Reader], T]) -> T:
    """Return the answer from the memories' own files, while the index is being made. This is far slower."""
    from graphify.index.stopgap import ask_stopgap

    def ask(index: Index) -> T:
        reader = Reader(session.root, index, session.folder)
        read_new_rules(reader)
        return question(reader)

    return ask_stopgap(session.root, ask)


def catch_up_if_quick(session: Session) -> None:
    """Bring a small vault's index up to date, unless another process is at it. A large one's is left to the worker."""

    def state(index: Index) -> tuple[int, bool, bool]:
        return index.file_count(), index.is_being_written(), index.read_meta(_STAMP) == _stamp(session.root)

    files, is_busy, has_the_memories = peek(session.root, state) or (0, False, False)
    if is_busy:
        return
    if files <= FEW_FILES:
        _catch_up_within(session, _EDIT_SECONDS if files else _COLD_SECONDS)
    elif not has_the_memories and not is_queued(session, "index", within=120):
        enqueue(session, "index")


def catch_up(root: Path, workers: "Workers") -> None:
    """Bring the index up to date with the files."""
    from graphify.index.refresh import refresh, refresh_search  # most tool calls find it up to date

    def work(index: Index) -> None:
        stamp = _stamp(root)  # first, so that a change made meanwhile shows next time
        refresh(index, root, workers)  # a bad note is for `lint` and `build` to report
        refresh_search(index)
        if index.read_meta(_STAMP) != stamp:
            index.write_meta(_STAMP, stamp)
        read_new_rules(Reader(root, index, root))

    with_index(root, work)


def _catch_up_within(session: Session, timeout: float) -> None:
    from contextvars import copy_context
    from threading import Thread

    from graphify.index.workers import Workers

    def work() -> None:
        try:
            catch_up(session.root, Workers(alone=True))
        except Exception as error:
            feedback.warn(str(error))

    if is_queued(session, "index", within=120):
        return
    thread = Thread(target=copy_context().run, args=[work], daemon=True)
    thread.start()
    thread.join(timeout)
    if thread.is_alive():
        enqueue(session, "index")


def _stamp(root: Path) -> str:
    """Return the memory folders' times, which change when a file is made, removed or replaced, as our writer does."""
    folder = root / vault_settings(root).memory_folder
    times = []
    with suppress(OSError):
        subfolders = [entry.stat().st_mtime_ns for entry in os.scandir(folder) if entry.is_dir()]
        times = [folder.stat().st_mtime_ns, *subfolders]
    return str(sorted(times))
