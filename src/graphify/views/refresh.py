"""Keep a project's views in step with its memories."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from graphify.memory.writer import Writer, write

T = TypeVar("T")


def write_memories(root: Path, work: Callable[[Writer], T], project: str | None = None) -> T:
    """`write`, for work that may change memories."""
    return write(root, work, project)
