"""Copies of memories and task notes, as a sync conflict leaves them."""

from collections.abc import Iterator
from pathlib import Path

from graphify.index.database import Index
from graphify.lint.finding import Finding
from graphify.memory.reader import Reader
from graphify.memory.tasks import all_tasks, copied_notes
from graphify.recall.copies import find_copies


def copy_findings(root: Path, index: Index) -> Iterator[Finding]:
    reader = Reader(root, index, root)
    memories = {path: copy.original for path, copy in find_copies(index, reader.settings.archive_folder).items()}
    for path, original in (memories | copied_notes(all_tasks(reader))).items():
        yield Finding(path, 1, "copied-note", f"is a copy of {original}; take from it what you need, and delete it")
