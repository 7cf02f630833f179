"""Where the work on a project stopped: one note a project, which each save brings up to date."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from hashlib import blake2b
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from graphify.errors import GraphifyError
from graphify.memory.frontmatter import properties_of, with_properties
from graphify.memory.reader import Reader
from graphify.memory.sections import LINE_DIGESTS, appended, contained, section, with_generated, with_section
from graphify.notes.exclusions import Exclusions
from graphify.notes.paths import normalise
from graphify.notes.private import is_private
from graphify.notes.properties import read_frontmatter
from graphify.notes.quotable import quotable

if TYPE_CHECKING:
    from graphify.memory.writer import Writer

SECTIONS = ("Completed", "Remaining", "Blockers", "Notes")
_EARLIER = "Earlier checkpoint (out of date)"
_MOST_LINES = 100  # in a section that is searched for typed lines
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
    path = _usual_path(reader, project)
    if other := reader.files.other_name(reader.on_disk(path)):
        return normalise(other)
    known = sorted(reader.index.paths(stems=["checkpoint"]).values())
    return path if path in known else next((one for one in known if one.casefold() == path.casefold()), path)


def load_checkpoint(reader: Reader) -> Checkpoint | None:
    """None if it is missing, done, private or excluded. It is read from the note, so the index may be behind."""
    path = checkpoint_path(reader, reader.project)
    file = reader.files.locate(reader.on_disk(path))
    note = reader.read_note(path)
    written = read_frontmatter(note).properties
    properties = {name.lower(): str(value).lower() for name, value in written.items()}
    texts = _texts(quotable(note))
    if not any(texts) or properties.get("done") in ("true", "yes") or is_private(written):
        return None
    if Exclusions(reader.root).excludes(path):
        return None
    saved, manual = datetime.fromtimestamp(int(file.stat().st_mtime)), True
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
    """Replaces what the last save put in the four sections. Lines that were typed or changed by hand stay."""
    from graphify.memory.footer import with_project

    given = [_fitted(writer.clean(text)) for text in (completed, remaining, blockers, notes)]
    if not any(given):
        raise GraphifyError("there is nothing to save in the checkpoint")
    project, saved = project or writer.project, (saved or writer.now).replace(microsecond=0)
    path = writer.note_path(_usual_path(writer, project))
    writer.check_writable(path)

    def change(note: str) -> str:
        known = properties_of(note)
        if LINE_DIGESTS not in known and known.get("digest"):
            note = _without_old_save(note, str(known["digest"]))
        note = with_generated(note, dict(zip(SECTIONS, given, strict=True)))
        state = {"saved": saved.isoformat(), "manual": manual, "done": False, "digest": _digest(_texts(note))}
        return with_properties(note, {"type": "checkpoint", "project": project, **state})

    start = with_properties("\n" + "\n".join(f"## {title}\n" for title in SECTIONS), {"type": "checkpoint"})
    writer.edit_note(path, change, with_project(writer, start, project))
    return Checkpoint(*_texts(quotable(writer.read_note(path))), saved, manual, path)


def close_checkpoint(writer: "Writer") -> None:
    """Mark it as done, if there is one. Its text stays."""
    if writer.files.exists(writer.on_disk(path := checkpoint_path(writer, writer.project))):
        writer.edit_note(path, lambda note: with_properties(note, {"done": True}))


def _without_old_save(note: str, digest: str) -> str:
    """For a note that was saved before lines had digests. If typed lines cannot be told, all is moved aside."""
    texts = _texts(note)
    typed = _typed_since(texts, digest)
    for title in SECTIONS:
        note = with_section(note, (typed or {}).get(title, ""), title)
    if typed is not None or not any(texts):
        return note
    parts = [f"**{title}**\n\n{text}" for title, text in zip(SECTIONS, texts, strict=True) if text]
    return appended(note, "\n\n".join([f"## {_EARLIER}", *parts]))


def _typed_since(texts: Sequence[str], digest: str) -> dict[str, str] | None:
    """The one run of lines without which the sections have this digest, by its section. None if there is none."""
    if _digest(texts) == digest:
        return {}
    for at, title in enumerate(SECTIONS):
        lines = texts[at].split("\n")
        for start, end in combinations(range(min(len(lines), _MOST_LINES) + 1), 2):
            rest = "\n".join(lines[:start] + lines[end:]).strip()
            if _digest([*texts[:at], rest, *texts[at + 1 :]]) == digest:
                return {title: "\n".join(lines[start:end]).strip("\n")}
    return None


def _usual_path(reader: Reader, project: str) -> str:
    return f"{reader.folder_in(reader.settings.journal_folder, project)}/checkpoint.md"


def _fitted(text: str) -> str:
    """A heading of the text's own must not be taken for one of the four."""
    return _NAMESAKE.sub(r"\1:", contained(text))


def _texts(note: str) -> tuple[str, str, str, str]:
    completed, remaining, blockers, notes = (section(note, title).strip() for title in SECTIONS)
    return completed, remaining, blockers, notes


def _digest(texts: Sequence[str]) -> str:
    """It starts with a letter, so that YAML never takes it for a number."""
    return "c" + blake2b("\0".join(texts).encode(), digest_size=5).hexdigest()
