"""The steps of a purge, in order."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from graphify import feedback
from graphify.errors import GraphifyError
from graphify.learnings.erasing import erase_from_queue
from graphify.memory.lifecycle import Forgotten
from graphify.memory.memories import Memory, find_memory
from graphify.memory.purge import erase_note, scrub_index
from graphify.memory.purged_copies import settle_copies
from graphify.memory.purged_ids import note_purged
from graphify.memory.reading import said_in
from graphify.memory.writer import Writer
from graphify.nightly.shared.erasing import purge_only_shared, purge_shared
from graphify.notes.paths import SHARED, is_elsewhere, title_of
from graphify.purging.derived import erase_in_exports, erase_in_index, erase_in_maps, other_roots
from graphify.purging.former_vaults import erase_in_former_vault, former_vaults
from graphify.purging.in_notes import erase_in_notes
from graphify.purging.stores import erase_in_buffer, erase_in_files, erase_in_telegram
from graphify.purging.traces import Traces
from graphify.views.refresh import write_memories


def purge(root: Path, id_or_path: str) -> Forgotten:
    """Erase a memory's note, and its words wherever graphify has put them. What the user wrote elsewhere stays.

    Once the note is gone a purge cannot be run again, so from then on a step that fails is a warning.
    """
    if is_elsewhere(id_or_path):
        memory_id = id_or_path.removeprefix(SHARED)
        purge_only_shared(root, memory_id)
        return Forgotten(memory_id, id_or_path, "purged")

    memory, said, traces = write_memories(root, partial(_purge_in_vault, id_or_path))
    # The rest is done without the vault's lock, so that no other writer waits for a build or a server.
    for erase in (erase_in_buffer, erase_in_telegram, erase_in_files):
        _or_warn(partial(erase, root, traces))
    for folder in [root, *other_roots(root, root / memory.path)]:
        if folder != root:
            _or_warn(partial(erase_in_index, folder))
        _or_warn(partial(erase_in_exports, folder, memory.id, traces))
        _or_warn(partial(erase_in_maps, folder, traces))
    _or_warn(partial(note_purged, root, memory.id))
    for name in former_vaults():
        _or_warn(partial(erase_in_former_vault, name, memory.id, traces))
    purge_shared(root, memory.id, [memory.text_of("trigger"), said, *memory.other_wordings])
    return Forgotten(memory.id, memory.path, "purged")


def _purge_in_vault(id_or_path: str, writer: Writer) -> tuple[Memory, str, Traces]:
    """Returns the memory, what it said, and how that is recognised."""
    writer.index.verify()  # first, since damage has the whole turn run again
    memory = find_memory(writer.index, writer.settings, id_or_path)
    if id_or_path not in (memory.id, memory.path):  # a name is matched loosely, and this cannot be undone
        raise GraphifyError(f"--purge takes an id or a whole path; for {memory.path} that is {memory.id}")
    writer.files.check_erasable(writer.on_disk(memory.path))
    said = said_in(writer, memory)
    traces = Traces(
        said, *memory.other_wordings, others=[memory.title, title_of(memory.path), memory.text_of("trigger")]
    )
    for note in [*settle_copies(writer, memory), memory]:
        erase_from_queue(writer, note)
        erase_note(writer, note)
    erase_in_notes(writer, traces)
    writer.catch_up()
    scrub_index(writer.index, writer.root)
    return memory, said, traces


def _or_warn(step: Callable[[], None]) -> None:
    try:
        step()
    except (GraphifyError, OSError) as error:
        feedback.warn(f"the erased memory may remain in one place: {error}")
