"""Write wiki pages. Each holds what is true now, and the journal holds what was true before."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from graphify.errors import GraphifyError
from graphify.memory import editing
from graphify.memory.filenames import kebab, usual_title
from graphify.memory.footer import clean_tags, relink_tag, with_project, with_tags
from graphify.memory.journal import add_entry, journal_path
from graphify.memory.memories import research_notes
from graphify.memory.writer import Writer
from graphify.notes.paths import normalise, title_of, without_md
from graphify.notes.privacy import is_private_note
from graphify.notes.properties import read_frontmatter
from graphify.notes.quotable import quotable, quotable_body

CURRENT_STATE = ("Current state", "Current truth")


@dataclass(frozen=True)
class WikiPage:
    """A wiki page, and what a write did to it."""

    path: str
    status: Literal["created", "updated", "unchanged"]


def set_state(
    writer: Writer,
    topic: str,
    text: str,
    *,
    agent: str,
    sources: Sequence[str],
    tags: Sequence[str],
    personal: bool = False,
) -> WikiPage:
    """Clean a text, sources and tags from outside, and write them to the topic's page.

    Where the wiki has none, that is a note of the user's with this name. See `find_user_page` for `personal`.
    """
    from graphify.memory.user_pages import find_user_page  # hooks load this module, and do not need that one

    text = writer.clean(text)
    sources = [writer.clean(source) for source in sources]
    tags = clean_tags(writer, tags)
    page = None if _existing_page(writer, topic) else find_user_page(writer, writer.clean(topic), personal=personal)
    if page and _is_moved_wiki_page(writer.read_note(page.path)):
        return _write_page_at(writer, page.path, text, agent, sources, tags, day=None, journal=True)
    if page:
        return _write_section(writer, page.path, text, agent=agent, project=page.project, sources=sources, tags=tags)
    return write_page(writer, topic, text, agent, sources, tags)


def _is_moved_wiki_page(note: str) -> bool:
    is_ours = str(read_frontmatter(note).properties.get("type")).lower() == "wiki"
    return is_ours and all(editing.find_section(note, *titles) for titles in (CURRENT_STATE, ["Sources"]))


def _write_section(
    writer: Writer, path: str, text: str, *, agent: str, project: str, sources: Sequence[str], tags: Sequence[str]
) -> WikiPage:
    """Set the state in our section of a note of the user's. Its history goes to the journal of the note's project."""
    from graphify.memory.templater import escape_commands
    from graphify.memory.user_pages import OurSection, without_closing_line

    if not (state := editing.fit_into_section(without_closing_line(text))):
        raise GraphifyError("there is nothing to write on the page")
    check_page(writer, path)
    before = writer.read_note(path)
    old_state = OurSection(before).state
    if before.count("%>") > old_state.count("%>"):  # the user's own text has Templater code
        state = escape_commands(state)
    if old_state != state:
        writer.check_writable(path)
    details = [editing.fit_into_section(f"Source: {' '.join(source.split())}") for source in sources if source]
    details += [f"#{tag}" for tag in tags]
    link = writer.link(path)
    # An entry is hidden with its page by the link to it, so a page that no link can name gets none.
    has_history = set("[]|#^").isdisjoint(path)

    def change(note: str) -> str:
        section = OurSection(note)
        old = section.state
        if old == state:
            return section.written(state, day=None, details=details, keep_old=False)
        may_move = has_history and quotable_body(old) == old and _anchors(old) <= _anchors(state)
        if old and may_move:
            add_entry(writer, f"Until now, {link} said:\n\n{old}", agent, "learnings", project=project)
        day = writer.today
        if has_history:
            entry = add_entry(writer, f"{link}: {state}", agent, "learnings", project=project)
            day = f"[[{without_md(entry.path)}#^{entry.block}|{day}]]"
        return section.written(state, day=day, details=details, keep_old=bool(old) and not may_move)

    return WikiPage(path, "updated" if writer.edit_note(path, change) else "unchanged")


def page_path(writer: Writer, topic: str) -> str:
    """Return the path of the project's page on a topic, however the user has spelled it or sorted it into folders."""
    folder = writer.folder_in(writer.settings.wiki_folder, writer.project)
    usual = f"{folder}/{kebab(writer.clean(topic))}.md"
    return _existing_page(writer, topic) or writer.note_path(usual, may_fulfil=True)


def _existing_page(writer: Writer, topic: str) -> str | None:
    topic = writer.clean(topic)
    if not (name := kebab(topic)):
        raise GraphifyError(f"{topic!r} is no name for a topic")
    folder = writer.folder_in(writer.settings.wiki_folder, writer.project)
    for page in sorted(writer.index.files(folder=folder), key=lambda page: (len(page.path), page.path)):
        is_in_folder = page.path.rpartition("/")[0] == folder
        is_ours = is_in_folder or folder != writer.settings.wiki_folder or page.project == writer.project
        if is_ours and name in (kebab(title_of(page.path)), kebab(usual_title(page.path))):
            return page.path
    return None


def write_page(
    writer: Writer,
    topic: str,
    text: str,
    agent: str,
    sources: Sequence[str] = (),
    tags: Sequence[str] = (),
    day: str | None = None,
    journal: bool = True,
) -> WikiPage:
    """Set a page's current state from input that is clean already. Without `journal`, the caller makes the entry."""
    return _write_page_at(writer, page_path(writer, topic), text, agent, sources, tags, day=day, journal=journal)


def _write_page_at(
    writer: Writer,
    path: str,
    text: str,
    agent: str,
    sources: Sequence[str],
    tags: Sequence[str],
    *,
    day: str | None,
    journal: bool,
) -> WikiPage:
    if not text:
        raise GraphifyError("there is nothing to write on the page")
    state = editing.fit_into_section(text)
    day = day or writer.today
    check_page(writer, path)
    if editing.section(writer.read_note(path), *CURRENT_STATE) != state:
        writer.check_writable(path, journal_path(writer, writer.project, day, kebab(writer.clean(agent)) or "agent"))
    link = writer.link(path)
    existed = writer.files.exists(writer.on_disk(path))

    def change(note: str) -> str:
        editing.properties_of(note)  # if they cannot be updated, stop before the journal says that they were
        old = editing.section(note, *CURRENT_STATE)
        items = [" ".join(source.split()) for source in sources if source]
        if old != state:
            # The journal comes first: if we are stopped in between, the old state is in two places and not in none.
            may_move = may_go_to_journal(note, *CURRENT_STATE, replacement=state)
            if old and may_move:
                entry = add_entry(writer, f"Until now, {link} said:\n\n{old}", agent, "learnings", day)
                items.append(f"Earlier state: {writer.link(entry.path, f'#^{entry.block}')}")
            if journal:
                entry = add_entry(writer, f"{link}: {state}", agent, "learnings", day)
                items.append(writer.link(entry.path, f"#^{entry.block}"))
            note = with_replaced(note, state, CURRENT_STATE, keep_old=not may_move)
            note = editing.with_properties(note, {"updated": day})
        for item in map(editing.list_item, items):
            if item not in editing.section(note, "Sources").split("\n"):
                note = editing.with_item(note, item, "Sources")
        new_tags = [tag for tag in tags if tag != kebab(usual_title(path))]
        return with_tags(writer, note, new_tags, writer.project) if new_tags else note

    properties = {"type": "wiki", "project": writer.project, "updated": day}
    start = writer.from_template(("wiki",), usual_title(path), properties)
    changed = writer.edit_note(path, change, with_project(writer, start, writer.project))
    if not existed:
        relink_tag(writer, path)
        return WikiPage(path, "created")
    return WikiPage(path, "updated" if changed else "unchanged")


def check_page(writer: Writer, path: str) -> None:
    """Raise if this is no page that we may write, by its own name or by that of the note it is a symbolic link to."""
    target = writer.files.locate(writer.on_disk(path)).relative_to(writer.files.root).as_posix()
    if writer.index.paths(paths=[path, normalise(target)], hidden=True):
        raise GraphifyError(f"{path}: is private or excluded, so it is left alone; choose another topic")
    if research_notes(writer.index, writer.settings, [path]):
        raise GraphifyError(f"{path}: is a research note, so it is left alone; choose another topic")


def may_go_to_journal(note: str, *titles: str, replacement: str) -> bool:
    """Tell whether a section can leave its page: no link would break, and the journal would expose nothing."""
    if _anchors(editing.section(note, *titles)) - _anchors(replacement):
        return False
    if editing.section(note, *titles) != editing.section(quotable(note), *titles):
        return False
    return not is_private_note(note)  # the index does not know that of a page that git ignores


def _anchors(text: str) -> set[str]:
    """Return the headings and block ids that a link may point at."""
    from graphify.notes.parse import parse_note  # slow to import

    return set(parse_note(f"## State\n\n{text}").anchors)


def with_replaced(note: str, text: str, titles: Sequence[str], *, keep_old: bool) -> str:
    """Replace a section's text. With `keep_old`, the old text stays right below, under its own heading.

    It keeps its place in the note, so a comment or private span that reaches beyond the section still covers it.
    """
    span = editing.find_section(note, *titles)
    if not keep_old or not span or not note[span.start : span.end].strip():
        return editing.with_section(note, text, *titles)
    heading = "## Earlier states\n\n"
    old = note[span.start : span.end].lstrip("\n")
    return f"{note[: span.start]}\n{text}\n\n{heading}{old}{note[span.end :].removeprefix(heading)}"
