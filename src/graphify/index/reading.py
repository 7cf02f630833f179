"""Put a question to an index that is up to date with the files."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from graphify import feedback
from graphify.errors import GraphifyError
from graphify.index.database import Index, with_index
from graphify.index.narrowing import narrowed
from graphify.index.refresh import has_notes, refresh, refresh_search
from graphify.index.workers import workers

T = TypeVar("T")


def read_index(root: Path, question: Callable[[Index], T], text: bool = True) -> T:
    """`text` says whether the question needs the full-text tables. A bad file is warned of when it is first read."""

    def work(index: Index) -> T:
        with workers() as team:
            problems = refresh(index, root, team)
        for path, problem in sorted(problems.items()):
            feedback.warn(f"{path}: {problem}")
        if not has_notes(index):
            feedback.warn(f"{root}: has no notes (.md files)")
        if text:
            refresh_search(index)
        with index.transaction(), narrowed(index):
            return question(index)

    check_folder(root)
    return with_index(root, work)


def check_folder(root: Path) -> None:
    if not root.is_dir():
        raise GraphifyError(f"{root}: {'is a file, not a folder' if root.exists() else 'no such folder'}")
