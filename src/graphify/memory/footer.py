"""Write and mend the lines that tie a note into the graph: its tags, its project and its closest notes."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from graphify.errors import GraphifyError
from graphify.index.queries.memories import MAY_CONFLICT as MAY_CONFLICT
from graphify.index.queries.memories import STANDS_WITH
from graphify.memory.editing import appended, items_of, with_items, with_properties
from graphify.memory.filenames import kebab, usual_title
from graphify.memory.memories import FOOTER_LINE, GLOBAL, MAX_TAGS, project_named, research_notes
from graphify.memory.writer import Writer
from graphify.notes.paths import TAG_FOLDER, is_file, tag_id, title_of
from graphify.notes.resolve import lookup_name
from graphify.notes.syntax.wikilink import WIKILINK, split_wikilink
from graphify.support import feedback
from graphify.support.named_secrets import MARKER


def clean_tags(writer: Writer, given: Sequence[str]) -> list[str]:
    """Return tags from outside in kebab case, without secrets or repeats, and at most `MAX_TAGS`."""
    tags = [kebab(part) for tag in given for part in writer.clean(tag).replace(MARKER, "").split(",")]
    tags = [f"n{tag}" if tag.isdecimal() else tag for tag in dict.fromkeys(tags) if tag]  # a number is no tag
    if len(tags) > MAX_TAGS:
        feedback.warn(f"a note has at most {MAX_TAGS} tags, so these are left off: {', '.join(tags[MAX_TAGS:])}")
    return tags[:MAX_TAGS]


def footer(writer: Writer, tags: Sequence[str], project: str, related: Sequence[str] = ()) -> str:
    """Return the `Tags:`, `Project:` and `Related:` lines that have any links."""
    note = writer.project_note(project)
    lines = {
        "Tags": " ".join(tag_link(writer, tag, project) for tag in tags),
        "Project": writer.link(note) if note else "",
        "Related": ", ".join(map(writer.link, related)),
    }
    return "\n".join(f"{name}: {links}" for name, links in lines.items() if links)


def with_project(writer: Writer, note: str, project: str) -> str:
    """Add the `Project:` line above the note's sections."""
    line = footer(writer, (), project)
    return _above_sections(note, line) if line else note


def with_tags(writer: Writer, note: str, tags: Sequence[str], project: str) -> str:
    """Add as many tags as there is room for, to the property and to the `Tags:` line."""
    old = [kebab(str(tag)) for tag in items_of(note, "tags")] if tags else []
    if not (new := [tag for tag in tags if tag not in old][: max(0, MAX_TAGS - len(old))]):
        return note
    note = with_items(note, "tags", new)
    links = " ".join(tag_link(writer, tag, project) for tag in new)
    lines = list(FOOTER_LINE.finditer(note))
    if line := next((line for line in lines if line[1] == "Tags"), None):
        return f"{note[: line.end(2)].rstrip()} {links}{note[line.end(2) :]}"
    if lines:
        return f"{note[: lines[0].start()]}Tags: {links}\n{note[lines[0].start() :]}"
    return _above_sections(note, f"Tags: {links}") if "\n## Sources" in note else appended(note, f"Tags: {links}")


def _with_links_replaced(note: str, replacement: Callable[[str], str | None]) -> str:
    """Replace links in the footer lines, `supersedes` and `may_conflict_with` only, since the rest is the user's.

    `replacement` is given each link's destination. It returns a link, nothing to remove it, or None to keep it.
    """
    replaced = partial(_replaced_link, replacement)
    for line in reversed(list(FOOTER_LINE.finditer(note))):
        old = list(WIKILINK.finditer(line[2]))
        if (new := list(map(replaced, old))) != [link[0] for link in old]:
            links = (" " if line[1] == "Tags" else ", ").join(filter(None, new))
            note = note[: line.start()] + (f"{line[1]}: {links}\n" if links else "") + note[line.end() :]
    for name in ("supersedes", MAY_CONFLICT, STANDS_WITH):
        note = with_property_relinked(note, name, replacement)
    return note


def with_property_relinked(note: str, name: str, replacement: Callable[[str], str | None]) -> str:
    """Replace the links in one property, as `_with_links_replaced` does. A property left empty is removed."""
    try:
        earlier = items_of(note, name)
    except ValueError:
        return note
    replaced = partial(_replaced_link, replacement)
    updated = [WIKILINK.sub(replaced, item) if isinstance(item, str) else item for item in earlier]
    if updated == earlier:
        return note
    kept = [item for item in updated if item]
    is_single = len(kept) == 1 and name not in (MAY_CONFLICT, STANDS_WITH)
    return with_properties(note, {name: kept[0] if is_single else kept or None})


def _replaced_link(replacement: Callable[[str], str | None], link: re.Match[str]) -> str:
    new = replacement(split_wikilink(link[2])[0])
    return link[0] if new is None else new


def _above_sections(note: str, line: str) -> str:
    """Insert a line before the first section, for a note that grows at its end."""
    opening, heading, rest = note.partition("\n## ")
    return appended(opening, line) + heading + rest


def tag_link(writer: Writer, tag: str, project: str) -> str:
    """Link to a tag's page: the note of its name, unless that is another project's page, a memory or research."""
    settings = writer.settings
    folders = [writer.folder_in(settings.wiki_folder, name) for name in (project, GLOBAL)]
    namesakes = [path for path in writer.notes_called(tag) if title_of(path).lower() == tag]
    research = research_notes(writer.index, settings, namesakes)
    for usual in (f"{folder}/{tag}.md" for folder in folders):
        page = next((path for path in namesakes if path.lower() == usual.lower()), None)
        page = page or writer.files.other_name(usual)
        if page and page not in research:
            return writer.link(page)
    others = (f"{settings.wiki_folder}/", f"{settings.memory_folder}/", f"{settings.templates_folder}/")
    if research or len(namesakes) > 1 or any(path.startswith(others) for path in namesakes):
        return f"[[{TAG_FOLDER}{tag}|{tag}]]"
    return f"[[{tag}]]"


def relink(writer: Writer, path: str, replacement: Callable[[str], str | None]) -> None:
    """Apply `_with_links_replaced` to a note. If it cannot be edited, warn, so that work on other notes goes on."""
    try:
        if path.lower().endswith(".md"):
            writer.edit_note(path, lambda note: _with_links_replaced(note, replacement))
    except GraphifyError as error:
        feedback.warn(str(error))


def relink_tag(writer: Writer, path: str) -> None:
    """Mend tag links such as `[[auth]]`, which would otherwise lead to this new page from every project."""
    name = usual_title(path)
    links = [link for link in writer.index.links_named(lookup_name(name)) if link.relation in ("links_to", "property")]
    unresolved = [link for link in links if link.target and not is_file(link.target) and "/" not in link.written]
    tagged = {link.source for link in writer.index.links_to(tag_id(name))} if unresolved else set()
    projects = {file.path: file.project for file in writer.index.files(paths=tagged)}
    for source, written in sorted({(link.source, link.written) for link in unresolved if link.source in projects}):
        relink(writer, source, {written: tag_link(writer, name, project_named(projects[source]))}.get)
