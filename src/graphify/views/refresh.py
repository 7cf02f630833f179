"""Keep a project's views in step with its memories."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from graphify import feedback
from graphify.errors import GraphifyError
from graphify.memory.writer import Writer, write

T = TypeVar("T")


def write_memories(
    root: Path, work: Callable[[Writer], T], project: str | None = None, folder: Path | None = None
) -> T:
    """`write`, for work that may change memories or wiki pages."""
    elsewhere: list[Path] = []

    def turn(writer: Writer) -> T:
        result = work(writer)
        if purging := _erased_a_note(writer):  # its text must also leave the views of other projects
            from graphify.views.ledger import folders_with_views

            own = writer.checkout and writer.checkout.root
            elsewhere[:] = [other for other in folders_with_views(root) if other != own]
        if writer.changed:
            _refresh(writer, purging)
        return result

    result = write(root, turn, project, folder)
    for other in elsewhere:
        if (other / ".claude").is_dir():
            write(root, lambda writer: _refresh(writer, purging=True), folder=other)
    return result


def refresh_views(root: Path, folder: Path) -> None:
    write(root, lambda writer: _refresh(writer, purging=False), folder=folder)


def _refresh(writer: Writer, purging: bool) -> None:
    """Only where Claude Code is in use. The memory is stored by now, so nothing here is a failure."""
    if not writer.checkout or not (writer.checkout.root / ".claude").is_dir():
        return
    from sqlite3 import Error

    from graphify.views.generated_files import keep_in_step

    try:
        keep_in_step(writer, purging)
    except (GraphifyError, OSError, Error) as error:  # `write` would answer a damaged index by doing the work twice
        feedback.warn(f"the files in {writer.checkout.root / '.claude'} are not up to date: {error}")


def _erased_a_note(writer: Writer) -> bool:
    """An archived one is still there, under the same name."""
    return bool({file.name for file in writer.changed} - {file.name for file in writer.changed if file.exists()})
