"""Add a journal entry to the user's daily note, as a plain list item."""

from collections.abc import Sequence

from graphify.memory.daily_note import DailyNote
from graphify.memory.editing import fit_into_section, list_item
from graphify.memory.outline import Heading, Outline
from graphify.memory.templater import escape_commands, has_commands
from graphify.memory.writer import Writer
from graphify.notes.exclusions import Exclusions
from graphify.notes.privacy import is_private_note
from graphify.support import feedback
from graphify.support.words import words

_NEW_HEADING = "Journal"
# The headings under which people note what happened, the surest first.
_USUAL_HEADINGS = (
    "journal, daily journal, diary, tagebuch, diario, jurnal, gunluk, дневник, 日记, 日記, 일기",
    "log, logs, daily log, day log, work log, logbook, timeline, 日志",
    "notes, daily notes, today's notes, quick notes, notizen, notas, notite, notlar, заметки, 笔记, メモ",
    "summary",
)


def add_to_daily_note(writer: Writer, note: DailyNote, text: str, heading: str | None) -> bool:
    """Add a text that is clean already, under `heading` or else where it fits. Return False if the note has it."""
    item = list_item(fit_into_section(text))
    is_new = not writer.files.exists(writer.on_disk(note.path))
    added = writer.edit_note(note.path, lambda old: with_entry(old, item, heading), note.start)
    if is_new and has_commands(note.start):
        feedback.warn(
            f"{note.path}: has code from its template that only Templater can run. If the code still shows in Obsidian,"
            ' run "Templater: Replace templates in the active file"'
        )
    if added and _is_hidden(writer, note):
        feedback.warn(f"{note.path}: is private or excluded, so the entry will not be recalled")
    return added


def _is_hidden(writer: Writer, note: DailyNote) -> bool:
    """The index does not know a note that was just made."""
    if writer.index.has_file(note.path, hidden=True) or Exclusions(writer.root).excludes(note.path):
        return True
    return is_private_note(note.start)


def with_entry(note: str, item: str, heading: str | None = None) -> str:
    """Add a list item, unless the note has it. No character of the note changes."""
    if _plain(escape_commands(item)) in _plain(escape_commands(note)):
        return note
    if has_commands(note):
        item = escape_commands(item)
    outline = Outline(note)
    if found := _heading_for(outline, [heading] if heading else _USUAL_HEADINGS):
        return outline.with_block(item, before=outline.end_of_text_under(found))
    # At the end, an entry would seem to belong to whichever section is last. A lone first heading is the title.
    first_line = outline.shown[outline.start :].lstrip()
    has_sections = len(outline.headings) > (1 if first_line.startswith("# ") else 0)
    if heading or has_sections:
        return outline.with_block(f"## {heading or _NEW_HEADING}\n\n{item}", before=outline.end)
    return outline.with_block(item, before=outline.end)


def _heading_for(outline: Outline, choices: Sequence[str]) -> Heading | None:
    """Match by words alone, since headings are often adorned. A section comes before a title of the same words."""
    for choice in choices:
        names = [words(name) for name in choice.split(",")]
        if fitting := [heading for heading in outline.headings if words(heading.title) in names]:
            return next((heading for heading in fitting if heading.level > 1), fitting[0])
    return None


def _plain(text: str) -> str:
    """Return the lines that have text, without their spacing, each between two line feeds."""
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return "\n" + "".join(f"{line}\n" for line in lines if line)
