"""Keep a project's generated files up to date with its memories."""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from graphify.errors import GraphifyError
from graphify.memory.writer import Writer, write
from graphify.support import feedback

T = TypeVar("T")


def write_memories(
    root: Path, work: Callable[[Writer], T], project: str | None = None, folder: Path | None = None
) -> T:
    """Run `work` as `write` does, and then update the generated files for any memory or page it changed."""
    elsewhere: list[Path] = []

    def turn(writer: Writer) -> T:
        result = work(writer)
        remaining = {file.name for file in writer.changed if file.exists()}  # an archived note keeps its name
        purging = any(file.name not in remaining for file in writer.changed)
        if purging:  # an erased note's text must also leave the generated files of other projects
            from graphify.agent.rule_files.ledger import folders_with_generated_files

            own = writer.checkout and writer.checkout.root
            elsewhere[:] = [other for other in folders_with_generated_files(root) if other != own]
        if writer.changed:
            _refresh(writer, purging)
        return result

    result = write(root, turn, project, folder)
    for other in elsewhere:
        if (other / ".claude").is_dir():
            write(root, lambda writer: _refresh(writer, purging=True), folder=other)
    return result


def refresh_project_files(root: Path, folder: Path) -> None:
    """Update the generated files of the project in `folder`."""
    write(root, lambda writer: _refresh(writer, purging=False), folder=folder)


def _refresh(writer: Writer, purging: bool) -> None:
    """Update the files, if Claude Code is in use here. The memory is stored by now, so a failure only warns."""
    if not writer.checkout or not (writer.checkout.root / ".claude").is_dir():
        return
    from graphify.agent.rule_files.generated_files import update_generated_files

    try:
        update_generated_files(writer, purging)
    except (GraphifyError, OSError, sqlite3.Error) as error:  # on a damaged index, `write` would do the work twice
        feedback.warn(f"the files in {writer.checkout.root / '.claude'} are not up to date: {error}")
