"""Memories whose notes are private or excluded. They are read only so that none is written a second time."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from graphify.errors import GraphifyError
from graphify.index.queries.files import IN_PLACE
from graphify.memory.frontmatter import properties_of
from graphify.memory.memories import Memory, project_named, type_of
from graphify.memory.reader import Reader


def private_memories(reader: Reader, among: Iterable[str] | None = None) -> Iterator[Memory]:
    """Those in the memory folder, or only those `among` these paths. The index has nothing of them but the path."""
    for path in reader.index.paths(
        paths=among, folder=reader.settings.memory_folder, hidden=True, markdown=True
    ).values():
        with suppress(GraphifyError, ValueError):  # one that cannot be read cannot be reinforced either
            properties = properties_of(reader.read_note(path))
            yield Memory(
                path=path,
                id=str(properties.get("id") or path),
                type=type_of(path, str(properties.get("type")).lower()),
                project=project_named(str(properties.get("project") or "")),
                created=None,
                tags=[],
                properties=properties,
                active=not path.startswith(f"{reader.settings.archive_folder}/") and not properties.get(IN_PLACE),
            )
