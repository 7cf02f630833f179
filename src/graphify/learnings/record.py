"""The project's journal as the record of what was saved and decided. It outlives the state, and is shared."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from graphify.errors import GraphifyError
from graphify.memory.journal import Entry, add_entry, block_id
from graphify.memory.reader import Reader
from graphify.memory.writer import Writer


class Record:
    def __init__(self, writer: Writer, agent: str) -> None:
        self.writer, self.agent = writer, agent
        self.touched: set[str] = set()  # notes with our text in them, be it from a run that was killed

    def has(self, key: str) -> bool:
        return block_id(key) in self._notes

    def add(self, key: str, text: str, section: str, day: str | None = None, tags: Sequence[str] = ()) -> Entry:
        """Unless it is there already, on any day and for any agent."""
        if path := self._notes.get(block_id(key)):
            entry = Entry(path, block_id(key), added=False)
        else:
            entry = add_entry(self.writer, text, self.agent, section, day, tags, key)
            self._notes[entry.block] = entry.path
        self.touched.add(entry.path)
        return entry

    def created(self, shown: str, day: str | None = None) -> None:
        """Call it first: after a kill, a file that exists would not be known for a new one."""
        self.add(f"created {shown}", shown, "created", day)

    @cached_property
    def _notes(self) -> dict[str, str]:
        return journal_blocks(self.writer, self.writer.project)


def journal_blocks(reader: Reader, project: str) -> dict[str, str]:
    """The note of each block id. The index would leave out those that are private."""
    notes: dict[str, str] = {}
    for path in notes_in(reader, reader.settings.journal_folder, project=project):
        with suppress(GraphifyError):
            notes |= dict.fromkeys(re.findall(r"(?<=\s)\^([0-9a-f]{10})\b", reader.read_note(path)), path)
    return notes


def notes_in(reader: Reader, top: str, hidden: bool = True, project: str = "") -> list[str]:
    """The project's notes in the journal or wiki folder, where global ones lie beside the projects' folders."""
    project = project or reader.project
    folder = reader.folder_in(top, project)
    research = reader.settings.research_folder
    files = reader.index.files(folder=folder, markdown=True, hidden=None if hidden else False, not_research=research)
    rows = sorted((file.path, file.project) for file in files)
    return [path for path, owner in rows if folder != top or owner == project or path.rpartition("/")[0] == top]
