"""The project's journal as the record of what was saved and decided. It outlives the state, and is shared."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from graphify.errors import GraphifyError
from graphify.memory.journal import JournalBlock, add_entry, block_id
from graphify.memory.reader import Reader
from graphify.memory.writer import Writer


class LearningJournal:
    """A project's journal entries, by key."""

    def __init__(self, writer: Writer, agent: str) -> None:
        self.writer = writer
        self.agent = agent
        self.touched: set[str] = set()  # notes with our text in them, be it from a run that was killed

    def has(self, key: str) -> bool:
        """Tell whether the journal has an entry with this key."""
        return block_id(key) in self._notes

    def add(self, key: str, text: str, section: str, day: str | None = None, tags: Sequence[str] = ()) -> JournalBlock:
        """Add an entry, unless one with this key exists on any day and for any agent."""
        if path := self._notes.get(block_id(key)):
            entry = JournalBlock(path, block_id(key), added=False)
        else:
            entry = add_entry(self.writer, text, self.agent, section=section, day=day, tags=tags, key=key)
            self._notes[entry.block] = entry.path
        self.touched.add(entry.path)
        return entry

    def created(self, shown: str, day: str | None = None) -> None:
        """Record a new file, before writing it: after a kill, a file that exists would not be known as new."""
        self.add(f"created {shown}", shown, "created", day)

    @cached_property
    def _notes(self) -> dict[str, str]:
        return journal_blocks(self.writer, self.writer.project)


def journal_blocks(reader: Reader, project: str) -> dict[str, str]:
    """Return the note of each block id in a project's journal. The index would leave out private ones."""
    notes: dict[str, str] = {}
    top = reader.settings.journal_folder
    project = project or reader.project
    folder = reader.folder_in(top, project)
    files = reader.index.files(folder=folder, markdown=True, hidden=None, not_research=reader.settings.research_folder)
    for path, owner in sorted((file.path, file.project) for file in files):
        if folder == top and owner != project and path.rpartition("/")[0] != top:
            continue  # the global journal lies beside the projects' folders
        with suppress(GraphifyError):
            notes |= dict.fromkeys(re.findall(r"(?<=\s)\^([0-9a-f]{10})\b", reader.read_note(path)), path)
    return notes
