"""A claude-recall database or export. Each row stays in its own project."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path, PureWindowsPath
from typing import Any

from graphify import feedback
from graphify.importers.batch import Batch, origin_id
from graphify.importers.recall_store import Row, database_rows, export_rows
from graphify.importers.recall_values import (
    bullet_id,
    checkpoint_fields,
    checkpoint_text,
    day_of,
    draft_of,
    fields_of,
    gist_of_bullet,
    reinforcements,
)
from graphify.memory.checkpoint import checkpoint_path, save_checkpoint
from graphify.memory.filenames import kebab
from graphify.memory.frontmatter import properties_of, with_properties
from graphify.memory.journal import add_entry
from graphify.memory.lifecycle import archive
from graphify.memory.memories import GLOBAL, Memory, count_in, text_in
from graphify.memory.remember import Draft
from graphify.memory.sections import contained
from graphify.memory.writer import Writer
from graphify.notes.frontmatter import split_note
from graphify.words import words

_REASONS = {"auto-demote": "demoted", "auto-dedup": "duplicate", "": "inactive"}


def import_database(batch: Batch, file: Path) -> None:
    rows: list[Row] = []
    try:
        rows.extend(database_rows(file))
    finally:  # the rows before any damage are still good
        _import_rows(batch, file, rows)


def import_export(batch: Batch, file: Path) -> None:
    _import_rows(batch, file, export_rows(file))


def row_id(key: object) -> str:
    return origin_id("claude-recall", key)


def _import_rows(batch: Batch, file: Path, items: list[Any]) -> None:
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict):
            batch.skip(file, f"item {number} is no memory")
    # Retired rows first, so that what took their place can link to them.
    rows = [item for item in items if isinstance(item, dict)]
    rows.sort(key=lambda row: (_is_active(row), count_in(row.get("timestamp"))))
    projects = _projects(batch, {str(row.get("project_id") or "") for row in rows if row.get("scope") != "universal"})
    replaced: dict[str, list[str]] = {}
    for row in feedback.track(rows, f"Importing {file.name}", len(rows)):
        key = str(row.get("key") or origin_id(row.get("project_id"), row.get("value")))
        with batch.trying(file, key):
            project = GLOBAL if row.get("scope") == "universal" else projects[str(row.get("project_id") or "")]
            if row.get("type") == "task-checkpoint":
                _import_checkpoint(batch, row, project)
            elif path := _import_memory(batch, row, row_id(key), project, replaced.get(key, [])):
                replaced.setdefault(str(row.get("superseded_by")), []).append(path)


def _projects(batch: Batch, ids: Iterable[str]) -> dict[str, str]:
    """Our name for each project id. `--project` renames a lone project, and never merges several."""
    writer = batch.writer
    names = {one: kebab(writer.clean(PureWindowsPath(one).name)) or GLOBAL for one in ids if one}
    if batch.project_given and len(names) == 1:
        names = dict.fromkeys(names, writer.project)
    elif batch.project_given and names:
        feedback.warn(f"the rows are of {len(names)} projects, which stay apart; --project takes only those of none")
    elif writer.checkout:  # ours may have a suffix, to tell it from another folder of that name
        own = kebab(writer.checkout.name)
        names = {one: writer.own_project if name == own else name for one, name in names.items()}
    return names | {"": writer.project if batch.project_given else GLOBAL}


def _import_memory(batch: Batch, row: Row, memory_id: str, project: str, older: list[str]) -> str | None:
    """Returns its path, or None if it was purged."""
    if batch.has(memory_id):
        return batch.paths.get(memory_id)
    writer, (draft, gist) = batch.writer, draft_of(row)
    created = day_of(row.get("timestamp") or fields_of(row).get("timestamp"))
    more: dict[str, object] = {"created": created, "reinforced": reinforcements(row)}
    more["supersedes"] = [writer.link(path) for path in older] or None
    if _is_active(row) and batch.has(twin := bullet_id(project, gist)):
        if twin in batch.paths:
            _complete(writer, batch.paths[twin], draft, gist, more)
        return batch.paths.get(twin)
    path = batch.add_memory(memory_id, draft, project, more)
    if not _is_active(row):
        reason = _REASONS.get(str(row.get("superseded_by") or ""), "superseded")
        memory = Memory(path, memory_id, draft.type or "", project, created, tags=[], properties={}, active=True)
        path = archive(writer, memory, reason)
        if day := day_of(row.get("superseded_at")):
            writer.edit_note(path, lambda text: with_properties(text, {"archived": day}))
        batch.paths[memory_id] = path
    return path


def _complete(writer: Writer, path: str, draft: Draft, gist: str, more: dict[str, object]) -> None:
    """The memory came in through a skill, which has no dates, counts or reasons. It gets them once."""
    known = {name: value for name, value in more.items() if value}

    def change(note: str) -> str:
        old, said = properties_of(note), text_in(note)
        if old.get("reinforced") or str(known.get("created", "9")) >= str(old.get("created")):
            return note
        if words(gist_of_bullet(said)) == words(gist):  # nobody has reworded it
            front, body = split_note(note)
            note = front + body.replace(said, contained(writer.clean(draft.text)), 1)
        return with_properties(note, known | {"source": draft.source, "confidence": draft.confidence})

    writer.edit_note(path, change)


def _import_checkpoint(batch: Batch, row: Row, project: str) -> None:
    """It tells of one day's work, so it belongs in the journal. A project with no checkpoint resumes from it too."""
    writer = batch.writer
    text, day = writer.clean(checkpoint_text(row)), day_of(fields_of(row).get("updated_at") or row.get("timestamp"))
    added = add_entry(writer, text, "claude", day=day, project=project).added
    batch.count("journal_entries", added)
    if added and not writer.files.exists(writer.on_disk(checkpoint_path(writer, project))):
        saved = datetime.fromisoformat(day) if day else None
        save_checkpoint(writer, **checkpoint_fields(row), manual=False, project=project, saved=saved)


def _is_active(row: Row) -> bool:
    """An old database has no such column."""
    return str(row.get("is_active")).lower() not in ("0", "false")
