"""An index in memory of only the memories and the projects' notes, for a question that cannot wait for the real one."""

import os
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from graphify.index.checksums import Checksums
from graphify.index.database import Index, connect
from graphify.index.inventory import SourceFile
from graphify.index.refresh import refresh_search
from graphify.index.update import apply_changes
from graphify.index.workers import Workers
from graphify.notes.scan import EXCLUDED, scan
from graphify.notes.template_folders import read_templates
from graphify.settings import vault_settings

T = TypeVar("T")
MAX_NOTES = 250  # the newest; a hook that reaches its deadline would lose the guardrails' question too


def ask_stopgap(root: Path, question: Callable[[Index], T]) -> T:
    """Index those notes and return the answer. The archive and what was only observed are left out."""
    with closing(connect(Path(":memory:"))) as db:
        db.executescript(Path(__file__).with_name("schema.sql").read_text(encoding="utf-8"))
        db.checksums = Checksums(root / "no file")  # never used: they are taken only of a database on disk
        index = Index(db)
        with index.transaction(writing=True):
            apply_changes(index, sorted(_sources(root)), (), Workers(alone=True))
            index.write_meta("max_file_mb", vault_settings(root).max_file_mb)
            index.write_meta("revision", "stopgap")
        refresh_search(index)
        return question(index)


def _sources(root: Path) -> list[SourceFile]:
    settings = vault_settings(root)
    templates = read_templates(root)
    listing, _ = scan(root)
    left_out = (f"{settings.archive_folder}/", f"{settings.memory_folder}/auto/")
    memories, projects = [], []
    for path, stamp in listing.stamps.items():
        if not path.endswith(".md") or stamp == EXCLUDED or path.startswith(left_out):
            continue
        on_disk = os.path.join(root, listing.respelled.get(path, path))
        source = SourceFile(path, on_disk, stamp, settings.max_file_mb, templates=templates)
        if path.startswith(f"{settings.memory_folder}/"):
            memories.append((os.path.getmtime(on_disk), source))
        elif path.startswith(f"{settings.projects_folder}/"):
            projects.append(source)
    return projects[:MAX_NOTES] + [source for _, source in sorted(memories, reverse=True)[:MAX_NOTES]]
