"""All that the plugin's pane shows of a note, from one look at the index."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from graphify.automation.obsidian_plugin.community import NoteCommunity, community_of
from graphify.index.database import Index
from graphify.memory.memories import Memory, find_memories
from graphify.memory.reader import Reader
from graphify.memory.reading import memory_text, one_line
from graphify.notes.exclusions import Exclusions
from graphify.notes.paragraph import read_paragraph
from graphify.notes.scan import EXCLUDED
from graphify.recall.hit import cut
from graphify.recall.related import Related, related_to

_RELATED = 10
_MEMORIES = 20
_LONGEST_TEXT = 280  # characters
_LONGEST_MARKDOWN = 2000  # that is parsed for it

# "generated" is one of our maps. "unknown" is any other file that is not indexed, such as one that was just deleted.
Standing = Literal["shown", "private", "excluded", "generated", "unreadable", "unknown"]


@dataclass(frozen=True, kw_only=True)
class MemoryAbout:
    """An active memory that links to a note or names it, or that the note links to."""

    path: str
    title: str
    type: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Pane:
    """What there is to say about a note. Unless it is "shown", that is only why it is not."""

    standing: Standing
    problem: str = ""  # why it is unreadable
    related: list[Related] = field(default_factory=list)
    community: NoteCommunity | None = None
    memories: list[MemoryAbout] = field(default_factory=list)
    more_memories: int = 0  # those that were left off


def pane_for(root: Path, index: Index, path: str) -> Pane:
    """Return the pane for the note at this very path. No other name is tried, so a namesake is never shown."""
    standing = standing_of(root, index, path)
    if standing != "shown":
        return Pane(standing=standing, problem=index.problem_of(path) if standing == "unreadable" else "")
    reader = Reader(root, index, root)
    memories = _memories_about(reader, path)
    related = related_to(index, root, path, _RELATED)
    labels = index.labels(note.path for note in related)  # the pane shows no paths, so namesakes are told apart
    return Pane(
        standing=standing,
        related=[replace(note, title=labels[note.path]) for note in related],
        community=community_of(root, index, path),
        memories=[_described(reader, memory) for memory in memories[:_MEMORIES]],
        more_memories=len(memories[_MEMORIES:]),
    )


def standing_of(root: Path, index: Index, path: str) -> Standing:
    """Return whether the file at this path is in the graph, or else why not."""
    if not index.has_file(path):
        return "generated" if Exclusions(root).is_generated(path) else "unknown"
    if index.has_file(path, hidden=True):
        return "excluded" if index.stamps(paths=[path])[path] == EXCLUDED else "private"
    if index.problem_of(path) and not index.has_file(path, has_text=True):
        return "unreadable"
    return "shown"


def _memories_about(reader: Reader, path: str) -> list[Memory]:
    """Return the memories that are linked with the note, then those that name it. Rules come first in each."""
    index = reader.index
    incoming = index.links_to(path)
    linked = {link.source for link in incoming if link.relation != "mentions"}
    linked.update(index.targets([path]).get(path, ()))
    paths = (linked | {link.source for link in incoming}) - {path}
    found = find_memories(index, reader.settings, paths=paths, hidden=False)
    active = [memory for memory in found if memory.active and not memory.copy_of]
    active.sort(key=lambda memory: memory.created or "", reverse=True)
    return sorted(active, key=lambda memory: (memory.path not in linked, not memory.is_rule))


def _described(reader: Reader, memory: Memory) -> MemoryAbout:
    markdown = one_line(memory_text(reader, memory), _LONGEST_MARKDOWN)
    text = cut(read_paragraph(markdown).text, _LONGEST_TEXT)
    return MemoryAbout(path=memory.path, title=memory.title, type=memory.type, text=text)
