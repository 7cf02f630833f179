"""A project's rule files and skills that were generated from memories, as `setup` and `doctor` need them."""

from collections.abc import Callable
from pathlib import Path

from graphify.memory.writer import Writer
from graphify.views import rule_files, skills
from graphify.views.folder import ProjectFolder
from graphify.views.mark import mark_of
from graphify.views.sharing import ignore_line

_PATTERNS = (rule_files.PATTERN, skills.PATTERN)


def generated_files(project: Path, read: Callable[[Path], str | None]) -> dict[Path, str]:
    found = sorted(file for pattern in _PATTERNS for file in project.glob(pattern))
    return {file: ignore_line(file) for file in found if file.is_file() and mark_of(read(file) or "")}


def release(writer: Writer, dry_run: bool) -> set[Path]:
    folder = ProjectFolder(writer)
    outcomes = [outcome for pattern in _PATTERNS for outcome in folder.survey(pattern, [])]
    if not dry_run:  # or else `forget --purge` in another project would write them again
        folder.ledger.written.clear()
        folder.ledger.asked.clear()
        folder.ledger.shared.clear()
        folder.ledger.save()
    return {folder.root / outcome.path for outcome in outcomes if outcome.status != "kept"}
