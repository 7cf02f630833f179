"""Erase a memory from its vault and from the index. `purging/steps.py` has the whole of a purge."""

from pathlib import Path

from graphify import feedback
from graphify.buffer import erase_from_buffer
from graphify.graph.history import history_file
from graphify.index.claims import changing_claims, claims_stamp
from graphify.index.database import Index
from graphify.index.refresh import refresh_search
from graphify.index.vectors import scrub_vectors, vectors_file
from graphify.memory.memories import Memory
from graphify.memory.reading import readable, said_in
from graphify.memory.relink import relink
from graphify.memory.writer import Writer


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
