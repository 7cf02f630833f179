"""Change what a memory says, or where it holds, in its own note. All else in the note stays."""

import re
from functools import partial
from itertools import count

from graphify.memory.editing import fit_into_section, items_of, properties_of, with_items, with_properties
from graphify.memory.footer import footer, relink, tag_link, with_project, with_tags
from graphify.memory.forbids.entries import FORBIDS
from graphify.memory.forbids.stored import implied_by
from graphify.memory.memories import FOOTER_LINE, Memory
from graphify.memory.neighbours import choose_tags, name_for, related_notes
from graphify.memory.reading import memory_text
from graphify.memory.writer import Writer
from graphify.notes.paths import tag_id, title_of
from graphify.notes.quotable import quotable_body
from graphify.notes.syntax.wikilink import WIKILINK, split_wikilink
from graphify.support.frontmatter import split_note

_OPENING_HEADINGS = re.compile(r"\A(?:#{1,6} .*\s*)+")
_PARAGRAPH_END = re.compile(r"\n\s*\n(?![ \t]*(?:[-*+]|\d+[.)]) )|\n(?=#{1,6} |```|~~~)")  # its list belongs to it


def statement_of(writer: Writer, memory: Memory) -> str:
    """Return the part of a note that states the memory: its first paragraph, with its list."""
    return _PARAGRAPH_END.split(_OPENING_HEADINGS.sub("", memory_text(writer, memory)))[0].strip()


def reword(writer: Writer, memory: Memory, *, old: str, new: str) -> str:
    """Put the cleaned text `new` in the place of `old`, fit the note's name and tags to it, and return its path.

    The old words stay in `other_wordings`, unless `trigger` has them.
    """
    old_tags = choose_tags(writer, quotable_body(old), [])
    new_tags = choose_tags(writer, quotable_body(new), related_notes(writer, new, (), memory.project, [memory.path]))

    def change(note: str) -> str:
        front, body = split_note(note)
        if not old or not (found := re.search(f"(?m)^{re.escape(old)}", body)):
            raise ValueError("its wording is mixed with other text, so it can be changed only by hand")
        note = front + body[: found.start()] + fit_into_section(new) + body[found.end() :]
        note = _with_forbids_derived(note, memory, old=old, new=new)
        is_in_trigger = " ".join(old.casefold().split()) in " ".join(memory.text_of("trigger").casefold().split())
        return note if is_in_trigger else with_items(note, "other_wordings", [old])

    writer.edit_note(memory.path, change)
    _remove_tags(writer, memory, [tag for tag in old_tags if tag not in new_tags])
    writer.edit_note(memory.path, lambda note: with_tags(writer, note, new_tags, memory.project))
    return _rename(writer, memory, old=name_for(old), new=name_for(new))


def move_to_project(writer: Writer, memory: Memory, project: str) -> None:
    """Make a memory hold in another project, or in all."""

    def change(note: str) -> str:
        note = with_properties(note, {"project": project})
        if not (old := next((line for line in FOOTER_LINE.finditer(note) if line[1] == "Project"), None)):
            return with_project(writer, note, project)
        new = footer(writer, (), project)
        return note[: old.start()] + (f"{new}\n" if new else "") + note[old.end() :]

    writer.edit_note(memory.path, change)


def _with_forbids_derived(note: str, memory: Memory, *, old: str, new: str) -> str:
    """Fit `forbids` to the new words, unless someone has set it to other than what the old ones gave."""
    if FORBIDS in properties_of(note):
        written = items_of(note, FORBIDS)
        if not written or written != implied_by(memory, quotable_body(old)):
            return note
    return with_properties(note, {FORBIDS: implied_by(memory, quotable_body(new)) or None})


def _remove_tags(writer: Writer, memory: Memory, tags: list[str]) -> None:
    def without_tags(note: str) -> str:
        written = items_of(note, "tags")
        kept = [tag for tag in written if tag not in tags]
        return note if kept == written else with_properties(note, {"tags": kept})

    if writer.edit_note(memory.path, without_tags):
        links = WIKILINK.finditer(" ".join(tag_link(writer, tag, memory.project) for tag in tags))
        relink(writer, memory.path, {split_wikilink(link[2])[0]: "" for link in links}.get)


def _rename(writer: Writer, memory: Memory, *, old: str, new: str) -> str:
    """Rename a note that is named after its old words. One that others link to keeps its name and gets a title."""
    title = memory.text_of("title")
    is_named_by_us = title == old if title else re.fullmatch(rf"{re.escape(old)}(?: \d+)?", memory.title)
    if new == old or not is_named_by_us:
        return memory.path
    folder = memory.path.removesuffix(f"{memory.title}.md")
    base = f"{new} ({memory.type})" if writer.index.is_linked(tag_id(new)) else new  # or it would catch a tag's links
    paths = (f"{folder}{base}{f' {number}' if number > 1 else ''}.md" for number in count(1))
    path = next(path for path in paths if not writer.notes_called(title_of(path)) and writer.links.allow_new(path))
    is_moved = writer.move_note(memory.path, path)
    path = path if is_moved else memory.path
    retitle = partial(_retitled, old=title or memory.title, new=new, is_in_name=is_moved)
    writer.edit_note(path, retitle)
    return path


def _retitled(note: str, *, old: str, new: str, is_in_name: bool) -> str:
    note = note.replace(f"\n# {old}\n", f"\n# {new}\n", 1)  # a template may repeat the title
    return with_properties(note, {"title": new}) if not is_in_name or properties_of(note).get("title") else note
