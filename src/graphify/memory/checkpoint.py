"""Where the work on a project stopped: one note a project, which each save brings up to date."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from hashlib import blake2b
from typing import TYPE_CHECKING, NamedTuple

from graphify.errors import GraphifyError
from graphify.memory.frontmatter import with_properties
from graphify.memory.memories import GLOBAL
from graphify.memory.reader import Reader
from graphify.memory.sections import contained, section, with_section
from graphify.notes.private import is_private
from graphify.notes.properties import read_frontmatter

if TYPE_CHECKING:
    from graphify.memory.writer import Writer

SECTIONS = ("Completed", "Remaining", "Blockers", "Notes")
_NAMESAKE = re.compile(rf"(?im)^( {{0,3}}#{{3,6}}[ \t]+(?:{'|'.join(SECTIONS)}))[ \t#]*$")


class Checkpoint(NamedTuple):
    completed: str
    remaining: str
    blockers: str
    notes: str
    saved: datetime  # local time, without a zone
    manual: bool  # asked for, or edited by hand
    path: str


def checkpoint_path(reader: Reader, project: str) -> str:
    """Spelled as it is in the vault, if it is there."""
    path = f"{reader.settings.journal_folder}/{'' if project == GLOBAL else f'{project}/'}checkpoint.md"
    known = [str(one) for (one,) in reader.db.execute("SELECT path FROM files WHERE stem = 'checkpoint' ORDER BY path")]
    return path if path in known else next((one for one in known if one.casefold() == path.casefold()), path)


def load_checkpoint(reader: Reader) -> Checkpoint | None:
    """None if there is none, or if it is done or private. It is read from the note, so the index may be behind."""
    path = checkpoint_path(reader, reader.project)
    file = reader.files.locate(reader.on_disk(path))
    note = reader.read_note(path)
    written = read_frontmatter(note).properties
    properties = {name.lower(): str(value).lower() for name, value in written.items()}
    texts = _texts(note)
    if not any(texts) or properties.get("done") in ("true", "yes") or is_private(written):
        return None
    saved, manual = datetime.fromtimestamp(int(file.stat().st_mtime)), True
    if properties.get("digest") == _digest(texts):  # as we left it; a sync may have changed the file's time since
        manual = properties.get("manual") != "false"
        with suppress(ValueError, OverflowError, OSError):
            saved = datetime.fromisoformat(properties.get("saved", "").upper()).astimezone().replace(tzinfo=None)
    return Checkpoint(*texts, saved, manual, path)


def save_checkpoint(
    writer: "Writer",
    completed: str,
    remaining: str,
    blockers: str = "",
    notes: str = "",
    manual: bool = True,
    *,
    project: str | None = None,
    saved: datetime | None = None,
) -> Checkpoint:
    """Replaces the four sections, and nothing else."""
    from graphify.memory.footer import with_project

    given = [_fitted(writer.clean(text)) for text in (completed, remaining, blockers, notes)]
    if not any(given):
        raise GraphifyError("there is nothing to save in the checkpoint")
    project, saved = project or writer.project, (saved or writer.now).replace(microsecond=0)
    path = checkpoint_path(writer, project)

    def change(note: str) -> str:
        for title, text in zip(SECTIONS, given, strict=True):
            note = with_section(note, text, title)
        state = {"saved": saved.isoformat(), "manual": manual, "done": False, "digest": _digest(_texts(note))}
        return with_properties(note, {"type": "checkpoint", "project": project, **state})

    start = with_properties("\n" + "\n".join(f"## {title}\n" for title in SECTIONS), {"type": "checkpoint"})
    writer.edit_note(path, change, with_project(writer, start, project))
    return Checkpoint(*_texts(writer.read_note(path)), saved, manual, path)


def close_checkpoint(writer: "Writer") -> None:
    """Mark it as done, if there is one. Its text stays."""
    if writer.files.exists(writer.on_disk(path := checkpoint_path(writer, writer.project))):
        writer.edit_note(path, lambda note: with_properties(note, {"done": True}))


def _fitted(text: str) -> str:
    """A heading of the text's own must not be taken for one of the four."""
    return _NAMESAKE.sub(r"\1:", contained(text))


def _texts(note: str) -> tuple[str, str, str, str]:
    completed, remaining, blockers, notes = (section(note, title).strip() for title in SECTIONS)
    return completed, remaining, blockers, notes


def _digest(texts: Sequence[str]) -> str:
    """It starts with a letter, so that YAML never takes it for a number."""
    return "c" + blake2b("\0".join(texts).encode(), digest_size=5).hexdigest()
