"""Find what the rules forbid, without reading them. One that has no `forbids` property is read once, for the index."""

import json
from typing import NamedTuple

from graphify.index.queries.forbids import FORBIDDING_TYPES, ForbiddingNote
from graphify.memory.forbids.entries import FORBIDS, Entry, entries_in
from graphify.memory.memories import GLOBAL, Memory, find_memories, project_named
from graphify.memory.reader import Reader
from graphify.memory.reading import memory_text
from graphify.notes.stamps import has_changed

_MAX_WATCHED = 300  # notes that are checked for an edit before each call


class Prohibition(NamedTuple):
    """An entry, and the note that has it. The note may be retired, or no memory at all."""

    path: str
    entry: Entry
    is_global: bool


def forbidding_notes(reader: Reader) -> list[ForbiddingNote]:
    """Return the project's notes and the global ones that have entries."""
    spellings = [name for name in reader.index.forbidding_projects() if project_named(name) in (GLOBAL, reader.project)]
    return reader.index.forbidding_notes(reader.settings, spellings) if spellings else []


def prohibitions_in(notes: list[ForbiddingNote]) -> list[Prohibition]:
    """Return the entries of these notes."""
    return [
        Prohibition(note.path, entry, is_global=project_named(note.project) == GLOBAL)
        for note in notes
        for entry in entries_in(json.loads(note.entries))
    ]


def is_behind(reader: Reader, notes: list[ForbiddingNote]) -> bool:
    """Tell whether a rule is unread, or was edited in place, which changes no folder's time.

    Of many memories, only the forbidding `notes` are looked at.
    """
    if reader.index.unread_rules(reader.settings, limit=1):
        return True
    stamps = {note.path: note.stamp for note in notes[:_MAX_WATCHED]}
    stamps.update(reader.index.memory_stamps(reader.settings, most=_MAX_WATCHED))
    return any(has_changed(f"{reader.root}/{reader.on_disk(path)}", stamp) for path, stamp in stamps.items())


def read_new_rules(reader: Reader) -> None:
    """Put into the index what the rules without a `forbids` property forbid. No note is changed."""
    index = reader.index
    last_id = index.last_file_id()
    if not (ids := index.unread_rules(reader.settings)):
        return
    derived = {}
    for memory in find_memories(index, reader.settings, paths=ids):
        if FORBIDS not in memory.properties and (entries := implied_by(memory, memory_text(reader, memory))):
            derived[ids[memory.path]] = json.dumps(entries)
    index.store_derived_forbids(derived, read_up_to=last_id)


def implied_by(memory: Memory, text: str) -> list[str]:
    """Return what a memory forbids if it has this text. Only a rule in someone's own words forbids anything."""
    from graphify.memory.forbids.deriving import derive  # slow to import

    is_rule = memory.type in FORBIDDING_TYPES or (memory.type == "fact" and not memory.text_of("type"))
    if not is_rule or "observations" in memory.properties:
        return []
    return derive(text, expires=memory.until is not None, domain=memory.text_of("domain"))
