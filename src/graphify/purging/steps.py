"""The steps of a purge, in order."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from graphify import feedback
from graphify.buffer import erase_from_buffer
from graphify.errors import GraphifyError
from graphify.graph.history import history_file
from graphify.index.claims import changing_claims, claims_stamp
from graphify.index.database import Index
from graphify.index.refresh import refresh_search
from graphify.index.vectors import scrub_vectors, vectors_file
from graphify.learnings.erasing import erase_from_queue
from graphify.memory.footer import relink
from graphify.memory.lifecycle import Forgotten, archive, note_purged
from graphify.memory.memories import Memory, copies_of, find_memory
from graphify.memory.reading import readable, said_in
from graphify.memory.sections import without_generated
from graphify.memory.writer import Writer
from graphify.nightly.shared.erasing import purge_only_shared, purge_shared
from graphify.notes.frontmatter import split_note
from graphify.notes.paths import SHARED, is_elsewhere, title_of
from graphify.purging.derived import erase_in_exports, erase_in_index, erase_in_maps, other_roots
from graphify.purging.stores import (
    erase_in_buffer,
    erase_in_files,
    erase_in_former_vault,
    erase_in_telegram,
    former_vaults,
)
from graphify.purging.traces import Traces
from graphify.views.refresh import write_memories

_BOOKKEEPING = {"reinforced", "last_reinforced", "succeeded", "failed", "archived", "archived_because"}
_DIGEST_LINE = re.compile(r"^- .* <!-- [\w -]* --> \^[\w-]+$", re.MULTILINE)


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


def erase_note(writer: Writer, memory: Memory) -> None:
    """Its title is its opening words, so the links that we wrote to it go too. What the user wrote stays."""
    linking: dict[str, set[str]] = {}
    for link in writer.index.links_to(memory.path):
        if link.source != memory.path and link.relation not in ("mentions", "relates"):
            linking.setdefault(link.source, set()).add(link.written)
    for source, names in sorted(linking.items()):
        relink(writer, source, dict.fromkeys(names, "").get)
        if any(name in readable(writer, source) for name in names):
            feedback.warn(f"{source}: still names the erased memory, in text that is yours to change")
    wordings = [memory.text_of("trigger"), said_in(writer, memory), *memory.other_wordings]
    erase_from_buffer(writer.root, [memory.id, memory.path, *wordings])
    writer.files.erase(writer.on_disk(memory.path))
    # A write that was killed leaves a draft, which may be this note's. We hold the lock, so none is in use.
    for folder in {writer.settings.memory_folder, memory.path.rpartition("/")[0]}:
        for draft in (writer.root / folder).glob("**/.graphify-*.tmp" if folder else ".graphify-*.tmp"):
            draft.unlink(missing_ok=True)
    if claims_stamp(writer.root):
        with changing_claims(writer.root) as claims:
            claims.erase(memory.path)


def scrub_index(index: Index, root: Path) -> None:
    """SQLite keeps deleted text in free pages, in its log and in full-text segments until it is told not to."""
    refresh_search(index)
    if not index.scrub():
        feedback.warn("another graphify is reading the index, whose log keeps the text until that one ends")
    if vectors_file(root).exists():
        from graphify.recall.embed import drop_stale_vectors

        drop_stale_vectors(index, root)
        scrub_vectors(root)
    if history_file(root).exists():
        from graphify.graph.communities import with_communities
        from graphify.graph.read import read_graph

        with_communities(root, *read_graph(index))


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


def erase_in_notes(writer: Writer, traces: Traces) -> None:
    """What the user wrote stays, and a warning says where."""
    for path in sorted(writer.index.paths(kind="note").values()):
        try:
            if not traces.are_in(writer.read_note(path)):
                continue
        except GraphifyError:  # it is no text, so we wrote nothing in it
            continue
        try:
            writer.edit_note(path, partial(_without_ours, traces))
        except GraphifyError as error:
            feedback.warn(str(error))
        if traces.are_in(writer.read_note(path)):
            feedback.warn(f"{path}: still has words of the erased memory, in text that is yours to change")


def _without_ours(traces: Traces, note: str) -> str:
    note = _DIGEST_LINE.sub(lambda line: traces.erased_from(line[0]), note)
    return without_generated(note, traces.are_in)
