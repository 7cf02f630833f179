"""Keep a topic's current state in a note of the user's that has its name. Only our own section there ever changes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from graphify.errors import GraphifyError
from graphify.index.queries.files import FileDetails
from graphify.memory.filenames import kebab
from graphify.memory.memories import GLOBAL, TYPES, research_notes
from graphify.memory.outline import Outline
from graphify.memory.reader import note_owners
from graphify.memory.writer import Writer
from graphify.notes.names import name_key
from graphify.notes.paths import title_of, without_md
from graphify.notes.privacy import is_private_note
from graphify.notes.resolve import Resolver, folded_name
from graphify.notes.template_folders import read_templates
from graphify.support import feedback

# Not plain "Current state", which may be a heading of the user's.
HEADING = "Current state (graphify)"
# The section's last line. People type at the end of a note, and what follows this line is theirs.
_CLOSING = re.compile(r"(?m)^\*Written by graphify on (?P<day>\[\[[^\n]*?\]\]|[\d-]+)\.\*(?P<rest>.*)")
_SEPARATOR = " · "
_PLUGIN_PROPERTIES = ("excalidraw-plugin", "kanban-plugin")  # on a board, a new heading would be a new lane
_INSTRUCTION_FILES = ("claude.md", "claude.local.md", "agents.md", "gemini.md", "skill.md")  # agents obey these
_OUR_TYPES = ("journal", "checkpoint", "conversation", "digest", "report", "tasks")


class UserPage(NamedTuple):
    """A note that has a topic's name, and the project that it belongs to."""

    path: str
    project: str


def find_user_page(writer: Writer, topic: str, *, personal: bool) -> UserPage | None:
    """Return the note that a link to the topic leads to, else one that is spelled alike, else one with that alias.

    A project's text stays out of the notes that all projects see, unless the write is `personal`: the user's own.
    """
    spellings = {topic, kebab(topic), kebab(topic).replace("-", " ")}
    named = writer.index.paths(stems=map(folded_name, spellings), markdown=True).values()
    aliased = [path for _, path, _ in writer.index.names(among=map(name_key, spellings))]
    notes = {note.path: note for note in writer.index.details(paths={*named, *aliased}, kind="note", markdown=True)}
    if not named and not notes:
        return None
    owners = dict(note_owners(writer).values())
    projects = {writer.project, GLOBAL} if personal else {writer.project}
    reachable = {path for path in (*named, *notes) if owners.get(path, GLOBAL) in projects}
    pages = {path: notes[path] for path in _pages_among(writer, reachable & notes.keys(), notes)}

    if found := _by_name(topic, sorted(pages)):
        path = next((path for path in found if has_section(writer.read_note(path))), found[0])
        if others := [other for other in found if other != path]:
            feedback.warn(f"{path} is used; for another note of that name, give its path: {', '.join(others[:5])}")
        return UserPage(path, owners.get(path, GLOBAL))
    _refuse_hidden(writer, _by_name(topic, sorted(reachable - notes.keys())), personal=personal)
    found = [path for path, note in pages.items() if kebab(topic) in map(kebab, note.names)]
    return UserPage(found[0], owners.get(found[0], GLOBAL)) if len(found) == 1 else None


def _pages_among(writer: Writer, paths: set[str], notes: dict[str, FileDetails]) -> set[str]:
    """Leave out templates, drawings, boards, research, and the notes that other commands keep."""
    settings = writer.settings
    folders = (settings.memory_folder, settings.reports_folder, settings.templates_folder)
    unwanted = {*writer.index.templates().values(), *writer.project_notes.values()}
    unwanted |= research_notes(writer.index, settings, paths)

    def is_page(path: str) -> bool:
        properties = {name.lower(): value for name, value in notes[path].properties.items()}
        kind = str(properties.get("type")).lower()
        is_memory = kind in TYPES and "reinforced" in properties
        is_ours = is_memory or kind in _OUR_TYPES or path.startswith(tuple(f"{folder}/" for folder in folders))
        is_wiki_page = path.rpartition("/")[0] == settings.wiki_folder  # another project's, or it would have been found
        name = path.rpartition("/")[2].lower()
        is_a_plugins = name.endswith(".excalidraw.md") or any(key in properties for key in _PLUGIN_PROPERTIES)
        is_elsewhere = not writer.files.exists(writer.on_disk(path))  # in a folder that is joined to the graph
        return not (is_ours or is_wiki_page or is_a_plugins or is_elsewhere or name in _INSTRUCTION_FILES)

    return set(filter(is_page, paths - unwanted))


def _by_name(topic: str, paths: list[str]) -> list[str]:
    """Return the notes of this name or path. The one that a link at the top of the vault leads to comes first."""
    resolver = Resolver(paths)
    if first := resolver.resolve(topic, source=""):
        return [first] if "/" in topic else list(dict.fromkeys([first, *resolver.candidates(topic)]))
    alike = [path for path in paths if kebab(title_of(path)) == kebab(without_md(topic))]
    return sorted(alike, key=len)


def _refuse_hidden(writer: Writer, paths: list[str], *, personal: bool) -> None:
    """Raise if the text is meant for a hidden note, since a new page would show it.

    An agent learns of no note that it has not written in, and a namesake in an excluded archive blocks no topic.
    """
    templates = read_templates(writer.root)
    for path in paths:
        if not writer.index.has_file(path, hidden=True) or templates.may_hold(path):
            continue
        note = writer.links.text_of(path)
        if has_section(note) or (personal and is_private_note(note)):
            raise GraphifyError(f"{path}: is private or excluded, so it is left alone; choose another topic")


def has_section(note: str) -> bool:
    """Tell whether a note has our section."""
    return HEADING in note and any(heading.title == HEADING for heading in Outline(note).headings)


def without_closing_line(text: str) -> str:
    """Remove our heading and closing line from a text, as an agent may send back the section that it read."""
    return _CLOSING.sub("", re.sub(rf"(?m)^#+ {re.escape(HEADING)}$", "", text)).strip()


class OurSection:
    """Our section in a note: its heading, the state, and the closing line with the day, the sources and the tags."""

    def __init__(self, note: str) -> None:
        self._outline = outline = Outline(note)
        self._heading = next((heading for heading in outline.headings if heading.title == HEADING), None)
        self._closing = None
        self.state = ""  # also if the closing line is gone, since nothing then tells our text from the user's
        if heading := self._heading:
            ends = (other.start for other in outline.headings if other.start > heading.start and other.level <= 2)
            if closing := _CLOSING.search(outline.shown, heading.end, next(ends, outline.end)):
                self._closing = _CLOSING.match(note, closing.start())
            if self._closing:
                self.state = note[heading.end : self._closing.start()].strip("\n")

    def written(self, state: str, *, day: str | None, details: Sequence[str], keep_old: bool) -> str:
        """Return the note with this state. `day` is None to keep the one that it has. `details` are added if new."""
        note = self._outline.note
        old = self._closing
        rest = old["rest"] if old else ""
        for detail in details:
            if f"{_SEPARATOR}{detail}{_SEPARATOR}" not in rest + _SEPARATOR:
                rest += _SEPARATOR + detail
        block = f"{state}\n\n*Written by graphify on {day or (old['day'] if old else '')}.*{rest}"
        if not self._heading:
            return self._outline.with_block(f"## {HEADING}\n\n{block}", before=self._outline.end)
        if not old:
            return self._outline.with_block(block, before=self._heading.end)
        if keep_old:
            block += f"\n\n### Earlier state\n\n{self.state}"
        return f"{note[: self._heading.end]}\n\n{block}{note[old.end() :]}"
