"""Keep the links that we wrote pointing where they did, when a note moves or a new one takes a name."""

from collections.abc import Callable

from graphify import feedback
from graphify.errors import GraphifyError
from graphify.memory.footer import tag_link, with_links_replaced
from graphify.memory.memories import project_named
from graphify.memory.reading import readable
from graphify.memory.writer import Writer
from graphify.notes.paths import is_file, tag_id, title_of, without_md
from graphify.notes.resolve import lookup_name


def relink(writer: Writer, path: str, replacement: Callable[[str], str | None]) -> None:
    """In one note, as `with_links_replaced`. A note that cannot be edited does not stop the work on the others."""
    try:
        if path.lower().endswith(".md"):
            writer.edit_note(path, lambda note: with_links_replaced(note, replacement))
    except GraphifyError as error:
        feedback.warn(str(error))


def after_move(writer: Writer, old: str, new: str, also: str | None = None) -> None:
    """Links by name hold, and those by path do not. `also` is a note with such a link that the index lacks yet."""
    rows = writer.db.execute("SELECT source FROM edges WHERE target = ? AND instr(written, '/')", [old])
    for source in sorted({source for (source,) in rows}.union(filter(None, [also]))):
        if writer.files.exists(writer.on_disk(source)):
            relink(writer, source, {without_md(old): _by_path(new)}.get)
            if f"[[{without_md(old)}" in readable(writer, source):
                feedback.warn(f"{source}: links {old} by its folder, and that note is now {new}")


def after_new_page(writer: Writer, path: str) -> None:
    """`[[auth]]` would now lead to this page from every project, whichever tag or note it stood for."""
    name = title_of(path)
    rows = writer.db.execute(
        "SELECT DISTINCT source, project, written, target FROM edges JOIN files ON path = source"
        " WHERE edges.name = ? AND relation IN ('links_to', 'property') AND NOT instr(written, '/') ORDER BY source",
        [lookup_name(path)],
    )
    tagged = "SELECT 1 FROM edges WHERE source = ? AND target = ?"
    for source, project, written, target in rows.fetchall():
        if writer.db.execute(tagged, [source, tag_id(name)]).fetchone():
            link = tag_link(writer, name, project_named(project))
        elif target and is_file(target):
            link = _by_path(target)
        else:
            continue
        relink(writer, source, {written: link}.get)


def _by_path(path: str) -> str:
    return f"[[{without_md(path)}|{title_of(path)}]]"
