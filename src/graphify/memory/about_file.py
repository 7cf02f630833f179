"""The memories about a file of code, and about its callers."""

import os
from collections.abc import Collection
from pathlib import Path

from graphify.index.reach import node_of_file
from graphify.memory.fitting import Reminder
from graphify.memory.memories import GLOBAL, by_priority, find_memories
from graphify.memory.reader import Reader
from graphify.memory.reading import one_line, said_in
from graphify.recall.about_code import notes_about

_TYPES = ("decision", "gotcha", "pattern")
_LONGEST = 400  # characters


def memories_about(reader: Reader, file: str, but: Collection[str], most: int) -> list[Reminder]:
    """The closest first. Only a file that is in the graph has any."""
    node = node_of_file(reader.root, Path(os.path.realpath(file)))
    if not node or not (notes := notes_about(reader.index, node)):
        return []
    memories = [
        one
        for one in by_priority(find_memories(reader.index, reader.settings, paths=notes))
        if one.active and one.id not in but and one.project in (reader.project, GLOBAL)
        if one.type in _TYPES or (one.is_rule and one.type != "failure")
    ]
    closest = sorted(memories, key=lambda one: -notes[one.path][0])[:most]
    return [Reminder(one, text) for one in closest if (text := one_line(said_in(reader, one), _LONGEST))]
