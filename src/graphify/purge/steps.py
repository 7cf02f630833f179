"""The steps of a purge, in order, and those of them that change the vault's notes."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from graphify.agent.conversations.erasing import erase_from_conversations
from graphify.agent.learnings.proposals import erase_from_queue
from graphify.agent.rule_files.refresh import write_memories
from graphify.automation.postgres.erasing import purge_only_shared, purge_shared
from graphify.errors import GraphifyError
from graphify.index.extractions import changing_extractions, extractions_stamp
from graphify.memory.editing import without_generated
from graphify.memory.footer import relink
from graphify.memory.lifecycle import Forgotten, archive, record_purged
from graphify.memory.memories import Memory, find_memories, find_memory
from graphify.memory.reading import memory_text, read_or_warn
from graphify.memory.repository_graph import exporting
from graphify.memory.writer import Writer
from graphify.notes.paths import SHARED, is_shared_only
from graphify.purge import derived
from graphify.purge.traces import Traces
from graphify.recall.copies import find_copies
from graphify.support import feedback
from graphify.support.buffer import erase_from_buffer
from graphify.support.file_access import delete_file
from graphify.support.folders import vault_folder
from graphify.support.frontmatter import split_note
from graphify.support.graph_folders import present_repositories

_BOOKKEEPING = {"reinforced", "last_reinforced", "succeeded", "failed", "archived", "archived_because"}
_DIGEST_LINE = re.compile(r"^- .* <!-- [\w -]* --> \^[\w-]+$", re.MULTILINE)


def purge(root: Path, id_or_path: str) -> Forgotten:
    """Erase a memory's note, and its words wherever graphify has put them. What the user wrote elsewhere stays.

    Once the note is gone a purge cannot be run again, so from then on a step that fails is a warning.
    """
    if is_shared_only(id_or_path):
        memory_id = id_or_path.removeprefix(SHARED)
        purge_only_shared(root, memory_id)
        return Forgotten(memory_id, id_or_path, "purged")

    memory, said, traces = write_memories(root, partial(_purge_in_vault, id_or_path))
    # The rest is done without the vault's lock, so that no other writer waits for a build or a server.
    _or_warn(partial(derived.erase_in_buffer, root, traces))
    _or_warn(partial(derived.erase_in_telegram, root, traces))
    _or_warn(lambda: derived.erase_in_files(vault_folder("state", root), traces))
    _or_warn(partial(derived.erase_in_absent_repositories, root))
    for repository in present_repositories(root):  # before the vault, which removes exports that are not its own
        with exporting(root, repository):
            _or_warn(partial(derived.erase_in_index, root))
            _or_warn(partial(derived.erase_in_exports, root, memory.id, traces))
    for folder in [root, *derived.other_roots(root, root / memory.path)]:
        if folder != root:
            _or_warn(partial(derived.erase_in_index, folder))
        _or_warn(partial(derived.erase_in_exports, folder, memory.id, traces))
        _or_warn(partial(derived.erase_in_maps, folder, traces))
    _or_warn(partial(record_purged, root, memory.id))
    for name in derived.former_vaults():
        _or_warn(partial(derived.erase_in_former_vault, name, memory.id, traces))
    purge_shared(root, memory.id, [memory.text_of("trigger"), said, *memory.other_wordings])
    return Forgotten(memory.id, memory.path, "purged")


def _purge_in_vault(id_or_path: str, writer: Writer) -> tuple[Memory, str, Traces]:
    """Erase the memory from the notes and the index. Return it, what it said, and how that is recognised."""
    writer.index.verify()  # first, since damage has the whole turn run again
    memory = find_memory(writer.index, writer.settings, id_or_path)
    if id_or_path.replace(os.sep, "/") not in (
        memory.id,
        memory.path,
    ):  # a name is matched loosely, and this cannot be undone
        raise GraphifyError(f"--purge takes an id or a whole path; for {memory.path} that is {memory.id}")
    writer.files.check_erasable(writer.on_disk(memory.path))
    said = memory_text(writer, memory)
    traces = Traces(said, *memory.other_wordings, others=[memory.title, memory.text_of("trigger")])
    erase_from_conversations(writer, traces.are_in, phrases=traces.phrases, memory=memory.path)
    for note in [*_settle_copies(writer, memory), memory]:
        erase_from_queue(writer, note)
        _erase_note(writer, note)
    _erase_in_other_notes(writer, traces)
    writer.catch_up()
    derived.scrub_index(writer.index, writer.root)
    return memory, said, traces


def _or_warn(step: Callable[[], None]) -> None:
    try:
        step()
    except (GraphifyError, OSError) as error:
        feedback.warn(f"the erased memory may remain in one place: {error}")


def _erase_note(writer: Writer, memory: Memory) -> None:
    """Delete a memory's note, and the links that we wrote to it, since its title is its opening words."""
    linking: dict[str, set[str]] = {}
    for link in writer.index.links_to(memory.path):
        if link.source != memory.path and link.relation not in ("mentions", "relates"):
            linking.setdefault(link.source, set()).add(link.written)
    for source, names in sorted(linking.items()):
        relink(writer, source, dict.fromkeys(names, "").get)
        if any(name in read_or_warn(writer, source) for name in names):
            feedback.warn(f"{source}: still names the erased memory, in text that is yours to change")
    wordings = [memory.text_of("trigger"), memory_text(writer, memory), *memory.other_wordings]
    erase_from_buffer(writer.root, [memory.id, memory.path, *wordings], observations=memory.items_of("observations"))
    writer.files.erase(writer.on_disk(memory.path))
    # A write that was killed leaves a draft, which may be this note's. We hold the lock, so none is in use.
    for folder in {writer.settings.memory_folder, memory.path.rpartition("/")[0]}:
        for draft in (writer.root / folder).glob("**/.graphify-*.tmp" if folder else ".graphify-*.tmp"):
            delete_file(draft)
    if extractions_stamp(writer.root):
        with changing_extractions(writer.root) as extractions:
            extractions.erase(memory.path)


def _settle_copies(writer: Writer, memory: Memory) -> list[Memory]:
    """Archive the copies that differ, and return the others for purging. Left alone, one would replace the memory.

    A note outside the memory folder is the user's, and so is the one that a link leads to. Those are left alone.
    """
    body = split_note(read_or_warn(writer, memory.path))[1].strip()
    original = writer.root / writer.on_disk(memory.path)
    identical = []
    copies = find_copies(writer.index, writer.settings.archive_folder)
    paths = [path for path, copy in copies.items() if copy.original == memory.path]
    for copy in find_memories(writer.index, writer.settings, paths=paths):
        file = writer.root / writer.on_disk(copy.path)
        is_link_target = original.is_symlink() and not file.is_symlink() and original.resolve() == file.resolve()
        if is_link_target or not copy.path.startswith(f"{writer.settings.memory_folder}/"):
            continue
        own_properties = {name for name, value in copy.properties.items() if value != memory.properties.get(name)}
        if own_properties <= _BOOKKEEPING and split_note(read_or_warn(writer, copy.path))[1].strip() == body:
            feedback.warn(f"{copy.path}: has nothing that the memory lacks, so it is erased too")
            identical.append(copy)
        else:
            path = archive(writer, copy, "its original was purged")
            feedback.warn(f"{path}: is a copy that differs, so it is archived and not erased; purge it by its path")
            writer.catch_up()
    return identical


def _erase_in_other_notes(writer: Writer, traces: Traces) -> None:
    """Erase the words from our own lines in digests, reports and checkpoints. Warn of those in the user's text."""

    def without_ours(note: str) -> str:
        note = _DIGEST_LINE.sub(lambda line: traces.erased_from(line[0]), note)
        return without_generated(note, traces.are_in)

    for path in sorted(writer.index.paths(kind="note").values()):
        try:
            if not traces.are_in(writer.read_note(path)):
                continue
        except GraphifyError:  # it is no text, so we wrote nothing in it
            continue
        try:
            writer.edit_note(path, without_ours)
        except GraphifyError as error:
            feedback.warn(str(error))
        if traces.are_in(writer.read_note(path)):
            feedback.warn(f"{path}: still has words of the erased memory, in text that is yours to change")
