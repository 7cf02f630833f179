"""Import a claude-recall database or export, whose rows stay in their projects, and its or our generated skills."""

import json
import re
import shutil
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from graphify.agent.importers.batch import EDITED_GENERATED_FILE, ImportBatch, check_size, ids_of, origin_id
from graphify.agent.rule_files.entries import fenced
from graphify.agent.rule_files.ledger import LABEL_TAIL, is_intact, label_in, mark_of
from graphify.agent.rule_files.skills import HEADINGS, TOPIC_OF
from graphify.memory.checkpoint import save_checkpoint
from graphify.memory.checkpoint_places import checkpoint_path
from graphify.memory.editing import fit_into_section, properties_of, with_properties
from graphify.memory.filenames import kebab
from graphify.memory.journal import add_entry
from graphify.memory.lifecycle import archive, was_purged
from graphify.memory.memories import CONFIDENCES, GLOBAL, TYPES, Memory, count_in, text_in
from graphify.memory.neighbours import find_nearby_notes
from graphify.memory.remember import Draft
from graphify.memory.writer import Writer
from graphify.notes.dates import day_in
from graphify.support import feedback
from graphify.support.frontmatter import split_note
from graphify.support.words import words

_REASONS = {"auto-demote": "demoted", "auto-dedup": "duplicate", "": "inactive"}
Row = dict[str, Any]
_FAILURE = {
    "why_failed": "Why",
    "what_should_do": "Instead",
    "context": "Context",
    "preventative_checks": "Checks",
    "alternative_approaches": "Alternatives",
}
_AVOID = re.compile(r"Avoid: (.*?) (?:→|->) Instead: (.*)", re.DOTALL)
# claude-recall's own lines: the title, the count and the footer.
_STOCK = re.compile(r"(?i)#.*|\W*|.*\b(?:auto-generated|claude[ -]recall|\d+ memories)\b.*")


def import_database(batch: ImportBatch, file: Path) -> None:
    """Import the rows of a claude-recall SQLite database."""
    rows: list[Row] = []
    try:
        rows.extend(_database_rows(file))
    finally:  # the rows before any damage are still good
        _import_rows(batch, file, rows)


def import_export(batch: ImportBatch, file: Path) -> None:
    """Import the rows of a claude-recall JSON export."""
    check_size(file, most_mb=100)
    try:
        export = json.loads(file.read_bytes())
    except json.JSONDecodeError as error:
        raise ValueError(f"is not valid JSON: {error}") from error
    rows = export.get("memories") if isinstance(export, dict) else None
    if not isinstance(rows, list):
        raise ValueError("is no claude-recall export, which has a list of `memories`")
    _import_rows(batch, file, rows)


def row_id(key: object) -> str:
    """Return the id of the memory that a row with this key becomes."""
    return origin_id("claude-recall", key)


def _import_rows(batch: ImportBatch, file: Path, items: list[Any]) -> None:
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
        with batch.reporting_errors(file, key):
            project = GLOBAL if row.get("scope") == "universal" else projects[str(row.get("project_id") or "")]
            if row.get("type") == "task-checkpoint":
                _import_checkpoint(batch, row, project)
            elif path := _import_memory(batch, row, row_id(key), project, replaced.get(key, [])):
                replaced.setdefault(str(row.get("superseded_by")), []).append(path)


def _projects(batch: ImportBatch, ids: Iterable[str]) -> dict[str, str]:
    """Return our name for each project id. `--project` renames a lone project, and never merges several."""
    writer = batch.writer
    names = {key: kebab(writer.clean(PureWindowsPath(key).name)) or GLOBAL for key in ids if key}
    if batch.project_given and len(names) == 1:
        names = dict.fromkeys(names, writer.project)
    elif batch.project_given and names:
        feedback.warn(f"the rows are of {len(names)} projects, which stay apart; --project takes only those of none")
    elif writer.checkout:  # ours may have a suffix, to tell it from another folder of that name
        own = kebab(writer.checkout.name)
        names = {key: writer.own_project if name == own else name for key, name in names.items()}
    return names | {"": writer.project if batch.project_given else GLOBAL}


def _import_memory(batch: ImportBatch, row: Row, memory_id: str, project: str, older: list[str]) -> str | None:
    """Import a row as a memory. Return its path, or None if it was purged."""
    if batch.has(memory_id):
        return batch.paths.get(memory_id)
    writer = batch.writer
    draft, gist = _draft_of(row)
    created = _day_of(row.get("timestamp") or _fields_of(row).get("timestamp"))
    # Loads and searches do not count as reinforcements: they show only that the rule was there.
    seen_again = count_in(_fields_of(row).get("evidence_count")) - 1
    reinforced = max(count_in(row.get("cite_count")), count_in(row.get("times_helpful")), seen_again)
    more: dict[str, object] = {"created": created, "reinforced": reinforced}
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
        if day := _day_of(row.get("superseded_at")):
            writer.edit_note(path, lambda text: with_properties(text, {"archived": day}))
        batch.paths[memory_id] = path
    return path


def _complete(writer: Writer, path: str, draft: Draft, gist: str, more: dict[str, object]) -> None:
    """Give dates, counts and reasons, once, to a memory that came from a skill, which has none."""
    known = {name: value for name, value in more.items() if value}

    def change(note: str) -> str:
        old = properties_of(note)
        said = text_in(note)
        if old.get("reinforced") or str(known.get("created", "9")) >= str(old.get("created")):
            return note
        if words(gist_of_bullet(said)) == words(gist):  # nobody has reworded it
            front, body = split_note(note)
            note = front + body.replace(said, fit_into_section(writer.clean(draft.text)), 1)
        return with_properties(note, known | {"source": draft.source, "confidence": draft.confidence})

    writer.edit_note(path, change)


def _import_checkpoint(batch: ImportBatch, row: Row, project: str) -> None:
    """Put a checkpoint in the journal, as one day's work. A project that has none resumes from it too."""
    writer = batch.writer
    fields = {name: _plain(_fields_of(row).get(name)) for name in ("completed", "remaining", "blockers", "notes")}
    if not (lines := [f"- {name.capitalize()}: {said}" for name, said in fields.items() if said]):
        raise ValueError("the checkpoint is empty")
    text = writer.clean("\n".join(["Checkpoint", *lines]))
    day = _day_of(_fields_of(row).get("updated_at") or row.get("timestamp"))
    added = add_entry(writer, text, "claude", day=day, project=project).added
    batch.count("journal_entries", added)
    if added and not writer.files.exists(writer.on_disk(checkpoint_path(writer, project))):
        saved = datetime.fromisoformat(day) if day else None
        save_checkpoint(writer, **fields, manual=False, project=project, saved=saved)


def _is_active(row: Row) -> bool:
    """Return whether a row is in use. In an old database, which has no such column, all are."""
    return str(row.get("is_active")).lower() not in ("0", "false")


def _database_rows(file: Path) -> Iterator[Row]:
    """Yield the rows up to any damage. They come from a copy: even a read in WAL mode writes files beside it."""
    with TemporaryDirectory() as folder:
        try:
            with closing(sqlite3.connect(_copied(file.resolve(), Path(folder)))) as db:
                db.row_factory = sqlite3.Row
                db.text_factory = lambda raw: raw.decode(errors="replace")
                helpful = {}
                with suppress(sqlite3.Error):  # an old database has no such table
                    helpful = dict(db.execute("SELECT memory_key, times_helpful FROM memory_stats").fetchall())
                for row in map(dict, db.execute("SELECT * FROM memories")):
                    yield row | {"value": _decoded(row.get("value")), "times_helpful": helpful.get(row.get("key"))}
        except sqlite3.Error as error:
            raise ValueError(f"cannot be read as a claude-recall database: {error}") from error


def _decoded(value: object) -> object:
    """Decode JSON text, and return any other value as it is."""
    value = value.decode(errors="replace") if isinstance(value, bytes) else value
    if isinstance(value, str) and value.lstrip().startswith(("{", '"', "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _copied(file: Path, folder: Path) -> Path:
    """Copy the database and its log as they are at one moment, and return the copy's path."""
    for attempt in range(5):
        stamps = _stamps(file)
        with suppress(FileNotFoundError):  # the log goes when claude-recall closes the database
            for suffix in stamps:
                shutil.copyfile(f"{file}{suffix}", folder / f"{attempt}{suffix}")
            if stamps == _stamps(file):
                return folder / str(attempt)
    raise ValueError("keeps changing; stop claude-recall and try again")


def _stamps(file: Path) -> dict[str, tuple[int, int]]:
    stamps = {}
    for suffix in ("", "-wal", "-journal"):
        with suppress(FileNotFoundError):
            stat = Path(f"{file}{suffix}").stat()
            stamps[suffix] = (stat.st_size, stat.st_mtime_ns)
    return stamps


def _draft_of(row: Row) -> tuple[Draft, str]:
    """Return the memory that a row's `value` holds, in any of its shapes, and the gist that a skill shows."""
    value = _fields_of(row)
    content = value.get("content", value.get("value"))
    failure = value if "what_failed" in value else _decoded(content)
    if isinstance(failure, dict) and "what_failed" in failure:
        lines = [f"{label}: {said}" for key, label in _FAILURE.items() if (said := _plain(failure.get(key)))]
        text = "\n".join([_plain(failure["what_failed"]), "", *lines])
        gist = f"{_plain(failure['what_failed'])} {_plain(failure.get('what_should_do'))}"
    else:
        text = gist = re.sub(r"^CORRECTION:\s*", "", _plain(content))
        if "content" not in value and text and (key := _plain(row.get("preference_key") or value.get("key"))):
            text = f"{key}: {text}"
    title = _plain(value.get("title"))
    description = _plain(value.get("description"))
    if description not in text:
        text = f"{text.strip()}\n\n{description}"
    if not (text := text.strip() or title):
        raise ValueError("its value holds no text")
    source = "inferred"
    if value.get("source") == "promotion-engine" or str(row.get("key")).startswith("promoted_"):
        source = "repeated"
    elif str(row.get("key")).startswith("memory_") and value.get("source") != "hook-auto-capture":
        source = "explicit"
    draft = Draft(
        text=text,
        type=row["type"] if row.get("type") in TYPES else "fact",
        tags=[_plain(value.get(name)).replace("; ", ",") for name in ("category", "lesson_kind", "tags")],
        title=title,
        source=source,
        confidence=_confidence(value.get("confidence", row.get("confidence_score")), source),
        importance=1.0 if value.get("sticky") is True else 0.5,
        trigger=_plain(value.get("trigger") or value.get("raw")),
    )
    return draft, gist


def _fields_of(row: Row) -> dict[str, Any]:
    value = row.get("value")
    inner = _decoded(value) if isinstance(value, str) else None
    if isinstance(inner, dict) and {"content", "what_failed"} & set(inner):
        value = inner
    return value if isinstance(value, dict) else {"content": value}


def _day_of(stamp: object) -> str | None:
    """Return the ISO date of a time in milliseconds or seconds since 1970, or of a date as text."""
    with suppress(ValueError, OverflowError, OSError):
        if (number := float(str(stamp))) > 0:
            return datetime.fromtimestamp(number / 1000 if number > 1e11 else number).date().isoformat()
    return day_in(stamp) if isinstance(stamp, str) else None


def gist_of_bullet(text: str) -> str:
    """Return a skill's bullet without the labels that claude-recall adds."""
    return " ".join(avoid.groups()) if (avoid := _AVOID.fullmatch(text)) else re.sub(r"^[a-z_]+: ", "", text)


def bullet_id(project: str, gist: str) -> str:
    """Return the id of a memory that came from a skill's bullet."""
    return origin_id("claude-recall skill", project, *(terms_of(gist) if words(gist) else [gist]))


def terms_of(text: str) -> list[str]:
    """Return the text's words, and then its currency signs, operators and emoji: `$50` is not `€50`."""
    return words(text) + [sign for sign in text if unicodedata.category(sign) in ("Sc", "Sm", "So")]


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {said}" for name, item in value.items() if (said := _plain(item)))
    if isinstance(value, list):
        return "; ".join(filter(None, map(_plain, value)))
    return "" if value is None else str(value).strip()


def _confidence(score: object, source: str) -> str:
    if isinstance(score, int | float) and 0 <= score <= 1:
        return next(name for name, least in (("high", 0.8), ("medium", 0.5), ("low", 0)) if score >= least)
    if score in CONFIDENCES:
        return str(score)
    return "high" if source == "explicit" else "medium"


class _Bullet(NamedTuple):
    line: int
    heading: str
    lines: list[str]


def import_skill(batch: ImportBatch, file: Path) -> None:
    """Import each bullet of a generated skill as a memory, unless the vault has it already."""
    with batch.taking_over(file) as text:
        mark = mark_of(text)
        lines = text.split("\n")
        topic = file.parent.name.removeprefix("auto-")
        usual = next((kind for kind, name in TOPIC_OF.items() if f"{topic}-".startswith(f"{name}-")), "fact")
        keys = []
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            keys = [row_id(key) for key in json.loads(file.with_name("manifest.json").read_bytes())["memoryKeys"]]
        rows = [set(terms_of(text_in(batch.writer.read_note(batch.paths[key])))) for key in keys if key in batch.paths]
        are_known = all(key in batch.paths or was_purged(batch.writer.root, key) for key in keys)
        settled = bool(keys) and are_known and batch.was_imported(text)
        start = split_note(text)[0].count("\n")
        rest: dict[int, str] = dict(enumerate(lines))
        for bullet in _bullets(lines, start):
            kind = next((kind for kind, heading in HEADINGS.items() if heading == bullet.heading), usual)
            with batch.reporting_errors(file, f"line {bullet.line + 1}"):
                if labelled := mark and LABEL_TAIL.search(bullet.lines[0]):
                    said = re.sub(r"(?<!\\)\\\$", "$", bullet.lines[0][2 : labelled.start()])
                    label = label_in(labelled)
                    if batch.made_here(mark):
                        batch.known += 1
                    elif not batch.has(*ids_of(label)):
                        draft = Draft(said, kind, source="inferred", confidence="medium")
                        project = GLOBAL if label.is_global else batch.writer.project
                        batch.add_memory(ids_of(label)[-1], draft, project, {})
                    continue
                for at in range(len(bullet.lines)):
                    del rest[bullet.line + at]
                if settled:
                    batch.known += 1
                else:
                    _import_bullet(batch, "\n".join(bullet.lines)[2:].strip(), kind, topic, rows)
        if mark and not is_intact("\n".join(rest.values())):
            batch.skip(file, EDITED_GENERATED_FILE)
        elif not mark and (stray := [at for at, line in rest.items() if at >= start and not _STOCK.fullmatch(line)]):
            batch.skip(file, f"line {stray[0] + 1}: this text is in no bullet, so it is no memory")


def _import_bullet(batch: ImportBatch, said: str, kind: str, topic: str, rows: list[set[str]]) -> None:
    """Import a bullet of claude-recall's. It is short for a database row, which may be imported already."""
    text = re.sub(r"^CORRECTION:\s*", "", said)
    gist = gist_of_bullet(text)
    if batch.has(memory_id := bullet_id(batch.writer.project, gist)):
        return
    terms = set(terms_of(gist))
    in_a_row = terms and any(terms <= row for row in rows)
    if in_a_row or find_nearby_notes(batch.writer, text, batch.writer.project).duplicate:
        batch.known += 1
        return
    tags = [] if topic in TOPIC_OF.values() else [topic.removeprefix("devops-")]
    draft = Draft(text, kind, tags, source="inferred", confidence="medium")
    batch.add_memory(memory_id, draft, batch.writer.project, {})


def _bullets(lines: list[str], start: int) -> Iterator[_Bullet]:
    bullet = None
    heading = ""
    for at, (line, code) in enumerate(zip(lines[start:], fenced(lines[start:]), strict=True), start):
        opens = not code and re.match(r"[-*+] +\S", line)
        if bullet and not opens and (code or re.match(r"(?!#|---)\s*\S", line)):
            bullet.lines.append(line)
            continue
        if bullet:
            yield bullet
        heading = line[3:].strip() if line.startswith("## ") else heading
        bullet = _Bullet(at, heading, [line]) if opens else None
    if bullet:
        yield bullet
