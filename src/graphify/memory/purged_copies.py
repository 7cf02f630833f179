"""What becomes of a memory's copies when it is purged. Left alone, one would take its place."""

from graphify import feedback
from graphify.memory.lifecycle import archive
from graphify.memory.memories import Memory, copies_of
from graphify.memory.reading import readable
from graphify.memory.writer import Writer
from graphify.notes.frontmatter import split_note

_BOOKKEEPING = {"reinforced", "last_reinforced", "succeeded", "failed", "archived", "archived_because"}


def settle_copies(writer: Writer, memory: Memory) -> list[Memory]:
    """Archive the copies that have something of their own. Returns the others, which are to be purged as well.

    A note outside the memory folder is the user's, and so is the one that a link leads to. Those are left alone.
    """
    body = split_note(readable(writer, memory.path))[1].strip()
    identical = []
    for copy in copies_of(writer.index, writer.settings, memory):
        if not _is_ours(writer, copy, memory):
            continue
        own_properties = {name for name, value in copy.properties.items() if value != memory.properties.get(name)}
        if own_properties <= _BOOKKEEPING and split_note(readable(writer, copy.path))[1].strip() == body:
            feedback.warn(f"{copy.path}: has nothing that the memory lacks, so it is erased too")
            identical.append(copy)
        else:
            path = archive(writer, copy, "its original was purged")
            feedback.warn(f"{path}: is a copy that differs, so it is archived and not erased; purge it by its path")
            writer.catch_up()
    return identical


def _is_ours(writer: Writer, copy: Memory, memory: Memory) -> bool:
    file, original = (writer.root / writer.on_disk(note.path) for note in (copy, memory))
    is_link_target = original.is_symlink() and not file.is_symlink() and original.resolve() == file.resolve()
    return copy.path.startswith(f"{writer.settings.memory_folder}/") and not is_link_target
