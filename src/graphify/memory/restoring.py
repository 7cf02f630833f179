"""Say that a memory still holds: bring it back from retirement, or let it stand beside one that it may reverse."""

from dataclasses import dataclass
from functools import partial

from graphify.errors import GraphifyError
from graphify.index.queries.files import IN_PLACE
from graphify.index.queries.memories import STANDS_WITH
from graphify.memory.editing import with_items, with_properties
from graphify.memory.footer import MAY_CONFLICT, with_property_relinked
from graphify.memory.memories import Memory, find_memory
from graphify.memory.writer import Writer
from graphify.support import feedback


@dataclass(frozen=True)
class Restored:
    """A memory that is active again, and where its note is now."""

    id: str
    path: str


def restore(writer: Writer, id_or_name: str) -> Restored:
    """Make a forgotten, superseded or expired memory active again. What superseded it stays active too."""
    memory = find_memory(writer.index, writer.settings, id_or_name)
    if memory.active:
        feedback.warn(f"{memory.path}: was not retired")
        return Restored(memory.id, memory.path)
    if memory.copy_of:
        raise GraphifyError(f"{memory.path}: is a copy; restore {memory.copy_of}")
    successors = _links_to(writer, memory, "supersedes")
    doubters = _links_to(writer, memory, MAY_CONFLICT)
    writer.check_writable(memory.path, *successors)
    path = _out_of_archive(writer, memory, successor=next(iter(successors), None))
    marks = ["archived", "archived_because", IN_PLACE]
    if memory.until and memory.until < writer.now.date():
        marks.append("until")
    writer.edit_note(path, partial(with_properties, changes=dict.fromkeys(marks)))
    for source, spellings in successors.items():
        _unlink(writer, source, "supersedes", spellings)
        _unlink(writer, source, MAY_CONFLICT, doubters.get(source, set()))
    if successors:
        _record_standing(writer, path, *successors)
    return Restored(memory.id, path)


def keep_both(writer: Writer, id_or_name: str, other_id_or_name: str) -> None:
    """Settle a pair of memories that may conflict, by saying that both hold."""
    pair = [find_memory(writer.index, writer.settings, name) for name in (id_or_name, other_id_or_name)]
    _record_standing(writer, pair[0].path, pair[1].path)
    for source, target in (pair, pair[::-1]):
        if spellings := _links_to(writer, target, MAY_CONFLICT).get(source.path):
            _unlink(writer, source.path, MAY_CONFLICT, spellings)


def _record_standing(writer: Writer, path: str, *others: str) -> None:
    """Record that the memories hold side by side, or `lint` would find the same clash again."""
    writer.edit_note(path, partial(with_items, name=STANDS_WITH, items=[writer.link(other) for other in others]))


def _links_to(writer: Writer, memory: Memory, name: str) -> dict[str, set[str]]:
    """Return each note whose property `name` links to a memory, with how it spells those links."""
    found: dict[str, set[str]] = {}
    for link in writer.index.links_to(memory.path):
        if link.property.lower() == name and link.relation != "relates" and link.source != memory.path:
            found.setdefault(link.source, set()).add(link.written)
    return found


def _unlink(writer: Writer, path: str, name: str, spellings: set[str]) -> None:
    remove = partial(with_property_relinked, name=name, replacement=dict.fromkeys(spellings, "").get)
    if spellings and not writer.edit_note(path, remove):
        feedback.warn(f"{path}: take the link out of its `{name}` by hand, since it is not among the properties")


def _out_of_archive(writer: Writer, memory: Memory, successor: str | None) -> str:
    """Move a note from the archive to the folder of its type, and return where it is then."""
    if not memory.path.startswith(f"{writer.settings.archive_folder}/"):
        return memory.path
    path = f"{writer.settings.memory_folder}/{memory.type}/{memory.title}.md"
    if not writer.move_note(memory.path, path, successor):
        cause = "that name is taken, or a link would lead elsewhere"
        raise GraphifyError(f"{memory.path}: cannot be moved to {path}, since {cause}; move it in Obsidian first")
    return path
