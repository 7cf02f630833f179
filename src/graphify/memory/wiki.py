"""Wiki pages. Each holds what is true now, and the journal holds what was true before."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from graphify.errors import GraphifyError
from graphify.index.database import under
from graphify.memory.filenames import kebab
from graphify.memory.footer import with_project, with_tags
from graphify.memory.frontmatter import properties_of, with_properties
from graphify.memory.journal import add_entry
from graphify.memory.relink import after_new_page
from graphify.memory.research import research_notes
from graphify.memory.sections import contained, list_item, section, with_item, with_section
from graphify.memory.writer import Writer
from graphify.notes.paths import title_of

CURRENT_STATE = ("Current state", "Current truth")


class Page(NamedTuple):
    path: str
    status: Literal["created", "updated", "unchanged"]


def page_path(writer: Writer, topic: str) -> str:
    """The project's page on a topic, however the user has spelled its name or sorted it into folders."""
    topic = writer.clean(topic)
    if not (name := kebab(topic)):
        raise GraphifyError(f"{topic!r} is no name for a topic")
    folder = writer.folder_in(writer.settings.wiki_folder, writer.project)
    rows = writer.db.execute(f"SELECT path, project FROM files WHERE {under(1)} ORDER BY length(path), path", [folder])
    for path, project in rows:
        ours = path.rpartition("/")[0] == folder or folder != writer.settings.wiki_folder or project == writer.project
        if ours and kebab(title_of(path)) == name:
            return str(path)
    return writer.existing(f"{folder}/{name}.md")


def write_page(
    writer: Writer,
    topic: str,
    text: str,
    agent: str,
    sources: Sequence[str] = (),
    tags: Sequence[str] = (),
    day: str | None = None,
    journal: bool = True,
) -> Page:
    """`text`, `sources` and `tags` are clean already. Without `journal`, the caller has made the entry for `text`."""
    if not text:
        raise GraphifyError("there is nothing to write on the page")
    path, state, day = page_path(writer, topic), contained(text), day or writer.today
    if writer.db.execute("SELECT 1 FROM files WHERE path = ? AND hidden", [path]).fetchone():
        # Its old text would go to the journal, where it can be read.
        raise GraphifyError(f"{path}: is private or excluded, so it is left alone; choose another topic")
    if research_notes(writer.db, writer.settings, [path]):
        raise GraphifyError(f"{path}: is a research note, so it is left alone; choose another topic")
    link, existed = writer.link(path), writer.files.exists(writer.on_disk(path))

    def change(note: str) -> str:
        properties_of(note)  # if they cannot be updated, stop before the journal says that they were
        old, items = section(note, *CURRENT_STATE), [" ".join(source.split()) for source in sources if source]
        if old != state:
            # The journal comes first: if we are stopped in between, the old state is in two places and not in none.
            if old:
                entry = add_entry(writer, f"Until now, {link} said:\n\n{old}", agent, "learnings", day)
                items.append(f"Earlier state: {writer.link(entry.path, f'#^{entry.block}')}")
            if journal:
                entry = add_entry(writer, f"{link}: {state}", agent, "learnings", day)
                items.append(writer.link(entry.path, f"#^{entry.block}"))
            note = with_properties(with_section(note, state, *CURRENT_STATE), {"updated": day})
        for item in map(list_item, items):
            if item not in section(note, "Sources").split("\n"):
                note = with_item(note, item, "Sources")
        new_tags = [tag for tag in tags if tag != kebab(title_of(path))]
        return with_tags(writer, note, new_tags, writer.project) if new_tags else note

    start = writer.from_template(("wiki",), title_of(path), {"type": "wiki", "project": writer.project, "updated": day})
    changed = writer.edit_note(path, change, with_project(writer, start, writer.project))
    if not existed:
        after_new_page(writer, path)
        return Page(path, "created")
    return Page(path, "updated" if changed else "unchanged")
