"""What becomes of a memory's copies when it is purged. Left alone, one would take its place."""

from graphify import feedback
from graphify.memory.lifecycle import archive
from graphify.memory.memories import Memory, copies_of
from graphify.memory.reading import readable
from graphify.memory.split import split_note
from graphify.memory.writer import Writer

_BOOKKEEPING = {"reinforced", "last_reinforced", "succeeded", "failed", "archived", "archived_because"}


def settle_copies(writer: Writer, memory: Memory) -> list[Memory]:
    """Archive the copies that have something of their own. Returns the others, which are to be purged as well."""
    body = split_note(readable(writer, memory.path))[1].strip()
    identical = []
    for copy in copies_of(writer.db, writer.settings, memory):
        own_properties = {name for name, value in copy.properties.items() if value != memory.properties.get(name)}
        if own_properties <= _BOOKKEEPING and split_note(readable(writer, copy.path))[1].strip() == body:
            feedback.warn(f"{copy.path}: has nothing that the memory lacks, so it is erased too")
            identical.append(copy)
        else:
            path = archive(writer, copy, "its original was purged")
            feedback.warn(f"{path}: is a copy that differs, so it is archived and not erased; purge it by its path")
            writer.catch_up()
    return identical
