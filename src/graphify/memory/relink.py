"""Mend the links that we wrote, when a tag gets a page, or a memory is superseded or erased."""

from collections.abc import Callable

from graphify import feedback
from graphify.errors import GraphifyError
from graphify.memory.filenames import usual_title
from graphify.memory.footer import tag_link, with_links_replaced
from graphify.memory.memories import project_named
from graphify.memory.writer import Writer
from graphify.notes.paths import is_file, tag_id
from graphify.notes.resolve import lookup_name


def relink(writer: Writer, path: str, replacement: Callable[[str], str | None]) -> None:
    """In one note, as `with_links_replaced`. A note that cannot be edited does not stop the work on the others."""
    try:
        if path.lower().endswith(".md"):
            writer.edit_note(path, lambda note: with_links_replaced(note, replacement))
    except GraphifyError as error:
        feedback.warn(str(error))


def after_new_page(writer: Writer, path: str) -> None:
    """Where `[[auth]]` stood for a tag, it would now lead to this page from every project."""
    name = usual_title(path)
    rows = writer.db.execute(
        "SELECT DISTINCT source, project, written, target FROM edges JOIN files ON path = source"
        " WHERE edges.name = ? AND relation IN ('links_to', 'property') AND NOT instr(written, '/') ORDER BY source",
        [lookup_name(name)],
    )
    tagged = "SELECT 1 FROM edges WHERE source = ? AND target = ?"
    for source, project, written, target in rows.fetchall():
        is_unresolved = target and not is_file(target)
        if is_unresolved and writer.db.execute(tagged, [source, tag_id(name)]).fetchone():
            relink(writer, source, {written: tag_link(writer, name, project_named(project))}.get)
