"""Write the journal, which is only ever added to: a note for each day and agent, or the user's own daily note."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Literal, NamedTuple

from graphify.errors import GraphifyError
from graphify.memory.editing import fit_into_section, list_item, with_item, with_items
from graphify.memory.filenames import kebab
from graphify.memory.footer import with_project
from graphify.memory.memories import GLOBAL
from graphify.memory.writer import Writer
from graphify.support import feedback

SECTIONS = {
    "summary": "Summary",
    "learnings": "Learnings",
    "created": "Auto-Created",
    "approved": "User-Approved Structural Changes",
    "notes": "Notes for Other Agents",
}


class JournalBlock(NamedTuple):
    """An entry's note and block id, and whether it was new."""

    path: str
    block: str
    added: bool


@dataclass(frozen=True)
class JournalEntry:
    """Where an entry went, and whether it was new."""

    path: str
    status: Literal["added", "unchanged"]


def is_personal(agent: str, project: str | None, folder: Path | None) -> bool:
    """Tell whether the user writes for themselves: as no agent, from no agent's `folder`, and naming no project.

    Only such text goes into their own notes, which every project sees.
    """
    return kebab(agent) == "user" and folder is None and (project is None or kebab(project) == GLOBAL)


def write_entry(writer: Writer, text: str, *, agent: str, section: str, personal: bool = False) -> JournalEntry:
    """Clean a text from outside, and add it to today's journal. A `personal` one goes to the daily note, if any."""
    if section not in SECTIONS:
        raise ValueError(f"{section!r} is no section of the journal; there are {', '.join(SECTIONS)}")
    text = writer.clean(text)
    if text and personal and (entry := _write_in_daily_note(writer, text, section)):
        return entry
    block = add_entry(writer, text, agent, section)
    return JournalEntry(block.path, "added" if block.added else "unchanged")


def _write_in_daily_note(writer: Writer, text: str, section: str) -> JournalEntry | None:
    """Return None if there is no daily note to write in."""
    from graphify.memory.daily_entry import add_to_daily_note  # an agent's writes do not need these
    from graphify.memory.daily_note import todays_note

    try:
        note = todays_note(writer)
    except GraphifyError as error:
        feedback.warn(f"{error}; so the entry goes to {writer.settings.journal_folder}/ and not to your daily note")
        return None
    if note is None:
        return None
    added = add_to_daily_note(writer, note, text, heading=None if section == "summary" else SECTIONS[section])
    return JournalEntry(note.path, "added" if added else "unchanged")


def block_id(text: str) -> str:
    """Hash a text, ignoring its spacing, into an id that a link can point at."""
    return blake2b(" ".join(unicodedata.normalize("NFC", text).split()).encode(), digest_size=5).hexdigest()


def journal_path(writer: Writer, project: str, day: str, agent: str) -> str:
    """Return the path of an agent's journal note for a day."""
    return writer.note_path(f"{writer.folder_in(writer.settings.journal_folder, project)}/{day}_{agent}.md")


def add_entry(
    writer: Writer,
    text: str,
    agent: str,
    section: str = "summary",
    day: str | None = None,
    tags: Sequence[str] = (),
    key: str | None = None,
    project: str | None = None,
) -> JournalBlock:
    """Add a text that is clean already, unless that day's note has it or an entry of the same `key`."""
    if not text:
        raise GraphifyError("there is nothing to write in the journal")
    day = day or writer.today
    agent = kebab(writer.clean(agent)) or "agent"
    project = project or writer.project
    path = journal_path(writer, project, day, agent)
    block = block_id(key or text)
    body = fit_into_section(text)
    item = list_item(body + (f"\n\n^{block}" if "\n" in body else f" ^{block}"))

    def change(note: str) -> str:
        if f"^{block}" in note:
            return note
        return with_item(with_items(note, "tags", tags), item, SECTIONS[section])

    if f"^{block}" not in writer.read_note(path):
        writer.check_writable(path)  # before the project's note is made
    properties = {"type": "journal", "date": day, "agent": agent, "project": project}
    start = writer.from_template(("journal",), f"{day}_{agent}", properties)
    return JournalBlock(path, block, writer.edit_note(path, change, with_project(writer, start, project)))
