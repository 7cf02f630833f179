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
    links = [link for link in writer.index.links_named(lookup_name(name)) if link.relation in ("links_to", "property")]
    unresolved = [link for link in links if link.target and not is_file(link.target) and "/" not in link.written]
    tagged = {link.source for link in writer.index.links_to(tag_id(name))} if unresolved else set()
    projects = {file.path: file.project for file in writer.index.files(paths=tagged)}
    for source, written in sorted({(link.source, link.written) for link in unresolved if link.source in projects}):
        relink(writer, source, {written: tag_link(writer, name, project_named(projects[source]))}.get)
