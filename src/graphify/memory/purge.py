"""Erase a memory, and every trace of it that graphify made."""

from contextlib import closing
from functools import partial

from graphify import feedback
from graphify.folders import vault_folder
from graphify.graph.history import history_file
from graphify.index.database import connect
from graphify.index.vectors import vectors_file
from graphify.memory.footer import without_links
from graphify.memory.frontmatter import properties_of, with_properties
from graphify.memory.memories import Memory
from graphify.memory.writer import Writer
from graphify.notes.syntax.wikilink import WIKILINK, split_wikilink


def purge(writer: Writer, memory: Memory) -> None:
    """Its title is its opening words, so the links that we wrote to it go too. What the user wrote stays."""
    linking: dict[str, set[str]] = {}
    for source, written in writer.db.execute(
        "SELECT source, written FROM edges WHERE target = ?1 AND source != ?1 AND relation != 'mentions'", [memory.path]
    ):
        linking.setdefault(source, set()).add(written)
    for source, names in sorted(linking.items()):
        if source.lower().endswith(".md"):
            writer.edit_note(source, partial(_unlinked, names))
        if any(name in writer.read_note(source) for name in names):
            feedback.warn(f"{source}: still names the erased memory, in text that is yours to change")
    writer.files.erase(writer.on_disk(memory.path))
    writer.catch_up()
    _scrub(writer)
    if any(vault_folder("cache", writer.root).glob("exports-*")):
        feedback.warn("exports that were built earlier still have it, until the next `graphify build`")


def _unlinked(names: set[str], note: str) -> str:
    note = without_links(note, names.__contains__)
    try:
        value = properties_of(note).get("supersedes")
    except ValueError:
        return note
    links = value if isinstance(value, list) else [value]
    kept = [
        one for one in links if not ((found := WIKILINK.fullmatch(str(one))) and split_wikilink(found[2])[0] in names)
    ]
    return note if kept == links else with_properties(note, {"supersedes": kept or None})


def _scrub(writer: Writer) -> None:
    """SQLite keeps deleted text in free pages, in its log and in full-text segments until it is told not to."""
    db = writer.db
    for table in ("note_search", "passage_search"):
        db.execute(f"INSERT INTO {table} ({table}) VALUES ('rebuild')")
    db.execute("VACUUM")
    if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        feedback.warn("another graphify is reading the index, whose log keeps the text until that one ends")
    if vectors_file(writer.root).exists():
        from graphify.recall.embed import drop_stale_vectors

        drop_stale_vectors(db, writer.root)
        with closing(connect(vectors_file(writer.root))) as vectors:
            vectors.execute("VACUUM")
    if history_file(writer.root).exists():
        from graphify.graph.communities import with_communities
        from graphify.graph.read import read_graph

        with_communities(writer.root, *read_graph(db))
