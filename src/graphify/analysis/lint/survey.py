"""What the checks share: the vault as the index has it, each part read once."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from graphify.graph.model import Graph
from graphify.graph.read import read_graph
from graphify.index.database import Index
from graphify.memory.reader import Reader
from graphify.notes.paths import normalise
from graphify.support.file_access import read_text

_LINKABLE = ("note", "canvas", "attachment")  # not code, nor a joined folder's Markdown


class Survey(Reader):
    """A vault for the length of one check."""

    def __init__(self, root: Path, index: Index) -> None:
        super().__init__(root, index, root)
        self.graph = Graph(*read_graph(index), {}, [])
        self.templates = set(index.templates().values())

    @cached_property
    def generated(self) -> list[str]:
        """Our maps. They are never read, but Obsidian follows a link to one."""
        maps = (self.root / self.settings.generated_folder).rglob("*.*")
        return [normalise(file.relative_to(self.root).as_posix()) for file in maps]

    @cached_property
    def visible_files(self) -> set[str]:
        """The files that a link can lead to and that may be named."""
        return {node for node, about in self.graph.nodes.items() if about["kind"] in _LINKABLE}

    @cached_property
    def all_files(self) -> list[str]:
        """The files that a link can lead to, with the private, the excluded and other projects'. Never name these."""
        indexed = [path for kind in _LINKABLE for path in self.index.paths(kind=kind, unnarrowed=True).values()]
        return sorted({*indexed, *self.generated})

    @cached_property
    def is_repository(self) -> bool:
        """Whether this is code with some Markdown, which is found by its folder and read outside Obsidian."""
        return self.index.has_own_code() and not (self.root / ".obsidian").is_dir()

    def properties(self, *names: str) -> Iterator[tuple[str, str, object]]:
        """Yield the path, the name as written and the value of each property with one of these names."""
        for path, about in self.graph.nodes.items():
            for name, value in about.get("properties", {}).items():
                if name.lower() in names:
                    yield path, name, value

    def raw_text(self, path: str) -> str:
        """Return a note as it is written, or "" if it cannot be read. Only its quotable parts may be shown."""
        with suppress(OSError):
            return read_text(self.root / self.on_disk(path), encoding="utf-8-sig", errors="replace")
        return ""
