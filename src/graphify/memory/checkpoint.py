"""Save and load a project's checkpoint: the one note that says where its work stopped."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from hashlib import blake2b
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from graphify.errors import GraphifyError
from graphify.memory import editing
from graphify.memory.reader import Reader
from graphify.notes.exclusions import Exclusions
from graphify.notes.paths import normalise
from graphify.notes.privacy import is_private_note
from graphify.notes.properties import read_frontmatter
from graphify.notes.quotable import quotable

if TYPE_CHECKING:
    from graphify.memory.writer import Writer

SECTIONS = ("Completed", "Remaining", "Blockers", "Notes")
_MAX_LINES = 100  # in a section that is searched for typed lines
_SECTION_HEADING = re.compile(rf"(?im)^( {{0,3}}#{{3,6}}[ \t]+(?:{'|'.join(SECTIONS)}))[ \t#]*$")


class Checkpoint(NamedTuple):
    """The four sections of a checkpoint, and how it was saved."""

    completed: str
    remaining: str
    blockers: str
    notes: str
    saved: datetime  # local time, without a zone
    manual: bool  # asked for, or edited by hand
    path: str


def checkpoint_path(reader: Reader, project: str) -> str:
    """Return the path of a project's checkpoint, spelled as in the vault if it exists."""
    path = _usual_path(reader, project)
    if other := reader.files.other_name(reader.on_disk(path)):
        return normalise(other)
    known = sorted(reader.index.paths(stems=["checkpoint"]).values())
    return path if path in known else next((found for found in known if found.casefold() == path.casefold()), path)


def load_checkpoint(reader: Reader) -> Checkpoint | None:
    """Read the checkpoint from its note, not the index. Return None if it is missing, done, private or excluded."""
    path = checkpoint_path(reader, reader.project)
    file = reader.files.locate(reader.on_disk(path))
    note = reader.read_note(path)
    written = read_frontmatter(note).properties
    properties = {name.lower(): str(value).lower() for name, value in written.items()}
    texts = _texts(quotable(note))
    if not any(texts) or properties.get("done") in ("true", "yes") or is_private_note(note):
        return None
    if Exclusions(reader.root).excludes(path):
        return None
    saved = datetime.fromtimestamp(int(file.stat().st_mtime))
    manual = True
    if properties.get("digest") == _digest(_texts(note)):  # as we left it; a sync may have changed its time since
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
    """Replace what the last save put in the four sections. Lines that were typed or changed by hand stay."""
    from graphify.memory.footer import with_project

    # A heading in the text must not be taken for one of the four.
    cleaned = map(writer.clean, (completed, remaining, blockers, notes))
    given = [_SECTION_HEADING.sub(r"\1:", editing.fit_into_section(text)) for text in cleaned]
    if not any(given):
        raise GraphifyError("there is nothing to save in the checkpoint")
    project = project or writer.project
    saved = (saved or writer.now).replace(microsecond=0)
    path = writer.note_path(_usual_path(writer, project))
    writer.check_writable(path)

    def change(note: str) -> str:
        known = editing.properties_of(note)
        if editing.LINE_DIGESTS not in known and known.get("digest"):
            note = _without_old_save(note, str(known["digest"]))
        note = editing.with_generated(note, dict(zip(SECTIONS, given, strict=True)))
        state = {"saved": saved.isoformat(), "manual": manual, "done": False, "digest": _digest(_texts(note))}
        return editing.with_properties(note, {"type": "checkpoint", "project": project, **state})

    start = editing.with_properties("\n" + "\n".join(f"## {title}\n" for title in SECTIONS), {"type": "checkpoint"})
    writer.edit_note(path, change, with_project(writer, start, project))
    return Checkpoint(*_texts(quotable(writer.read_note(path))), saved, manual, path)


def close_checkpoint(writer: "Writer") -> None:
    """Mark the project's checkpoint as done, if there is one. Its text stays."""
    if writer.files.exists(writer.on_disk(path := checkpoint_path(writer, writer.project))):
        writer.edit_note(path, lambda note: editing.with_properties(note, {"done": True}))


def _without_old_save(note: str, digest: str) -> str:
    """Clear a save made before lines had digests. If typed lines cannot be told apart, move it all aside."""
    texts = _texts(note)
    typed = _typed_since(texts, digest)
    for title in SECTIONS:
        note = editing.with_section(note, (typed or {}).get(title, ""), title)
    if typed is not None or not any(texts):
        return note
    parts = [f"**{title}**\n\n{text}" for title, text in zip(SECTIONS, texts, strict=True) if text]
    return editing.appended(note, "\n\n".join(["## Earlier checkpoint (out of date)", *parts]))


def _typed_since(texts: Sequence[str], digest: str) -> dict[str, str] | None:
    """Find the run of lines without which the sections have this digest. Return it by its section, or None."""
    if _digest(texts) == digest:
        return {}
    for position, title in enumerate(SECTIONS):
        lines = texts[position].split("\n")
        for start, end in combinations(range(min(len(lines), _MAX_LINES) + 1), 2):
            rest = "\n".join(lines[:start] + lines[end:]).strip()
            if _digest([*texts[:position], rest, *texts[position + 1 :]]) == digest:
                return {title: "\n".join(lines[start:end]).strip("\n")}
    return None


def _usual_path(reader: Reader, project: str) -> str:
    return f"{reader.folder_in(reader.settings.journal_folder, project)}/checkpoint.md"


def _texts(note: str) -> tuple[str, str, str, str]:
    completed, remaining, blockers, notes = (editing.section(note, title).strip() for title in SECTIONS)
    return completed, remaining, blockers, notes


def _digest(texts: Sequence[str]) -> str:
    """Hash the sections. The leading letter keeps YAML from reading it as a number."""
    return "c" + blake2b("\0".join(texts).encode(), digest_size=5).hexdigest()
