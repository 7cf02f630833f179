"""All that may be quoted of a note, for a program that asks for it."""

from graphify.errors import GraphifyError
from graphify.index.hidden_links import hidden_links_in
from graphify.index.source import Source
from graphify.memory.memories import find_memories
from graphify.memory.reader import Reader
from graphify.notes.page_copies import without_page_copies
from graphify.notes.paths import normalise
from graphify.notes.private import is_private
from graphify.notes.properties import read_frontmatter
from graphify.notes.quotable import quotable
from graphify.recall.lookup import find_node


def node_named(reader: Reader, name: str) -> str:
    """Return the node that a memory's id, or a note's path, name or alias, stands for. The disk is never asked."""
    memories = find_memories(reader.index, reader.settings, containing=name)
    paths = [one.path for one in memories if one.id == name]
    return paths[0] if len(paths) == 1 else find_node(reader.index, name)


def shown_text(reader: Reader, path: str) -> str:
    """A symbolic link is followed only to a note that may be read under its own name."""
    refusal = GraphifyError(f"{path}: is not a note that can be read")
    if not reader.index.has_file(path, kind="note", hidden=False):
        raise refusal
    file = reader.files.locate(reader.on_disk(path))
    real_path = normalise(file.relative_to(reader.files.root).as_posix())
    if not reader.index.has_file(real_path, kind="note", hidden=False):
        raise refusal
    content = Source(path, str(file), "", reader.settings.max_file_mb).read()
    if content.problem:
        raise GraphifyError(f"{path}: {content.problem}")
    # The index does not know the properties of a note that it could not parse.
    if is_private(read_frontmatter(content.text).properties):
        raise refusal
    return quotable(without_page_copies(content.text, hidden_links_in(reader.index, real_path).__contains__))
