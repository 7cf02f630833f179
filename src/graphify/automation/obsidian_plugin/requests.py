"""What the plugin asks for besides `recall` and `path`. Each method imports what it needs, since each is a process."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from graphify import __version__
from graphify.errors import GraphifyError
from graphify.index.database import Index, peek
from graphify.index.refresh import check_folder, read_index
from graphify.notes.paths import normalise
from graphify.support import feedback

if TYPE_CHECKING:
    from graphify.automation.obsidian_plugin.explorer import Explorer
    from graphify.automation.obsidian_plugin.pane import Pane
    from graphify.memory.remember import Remembered

# Raise it, here and in the plugin's `answers.ts`, when either side could no longer work with the other's last release.
PROTOCOL = 1


@dataclass(frozen=True, kw_only=True)
class Readiness:
    """Whether the plugin can work with this graphify, and whether an answer would first have to read every note."""

    version: str
    protocol: int
    indexed: bool


@dataclass(frozen=True)
class MapsRefreshed:
    """Where the maps are, as a path in the vault."""

    folder: str


class PluginRequests:
    """One vault, as the plugin uses it. A note is given by its exact path."""

    def __init__(self, root: Path) -> None:
        check_folder(root)
        self._root = root

    def status(self) -> Readiness:
        """Return at once, without reading a note or waiting for another process."""
        indexed = peek(self._root, lambda index: index.read_meta("searchable") is not None)
        return Readiness(version=__version__, protocol=PROTOCOL, indexed=bool(indexed))

    def index(self) -> Readiness:
        """Bring the index up to date, however long that takes."""
        read_index(self._root, lambda _: None)
        return self.status()

    def pane(self, note: str) -> Pane:
        """Return the note's related notes, community and memories."""
        from graphify.automation.obsidian_plugin.pane import pane_for

        return read_index(self._root, partial(pane_for, self._root, path=normalise(note)))

    def remember(self, note: str, text: str) -> Remembered:
        """Remember text from a note, in that note's project and with a link to it."""
        from graphify.agent.rule_files.refresh import write_memories
        from graphify.automation.obsidian_plugin.selection import project_of, shown_part
        from graphify.memory.reader import Reader
        from graphify.memory.remember import Draft, remember

        path = normalise(note)

        def look_up(index: Index) -> tuple[str, str, list[str]]:
            reader = Reader(self._root, index, self._root)
            shown = shown_part(reader, path, text)
            return shown, project_of(reader, path), [path] if index.has_file(path) else []

        shown, project, about = read_index(self._root, look_up, text=False)
        return write_memories(self._root, partial(remember, draft=Draft(shown), about=about), project, self._root)

    def maps(self) -> MapsRefreshed:
        """Write the maps or bring them up to date, and export nothing."""
        from graphify.build import rebuild_maps
        from graphify.settings import vault_settings

        for warning in rebuild_maps(self._root, create=True):
            feedback.warn(warning)
        return MapsRefreshed(vault_settings(self._root).generated_folder)

    def explorer(self, note: str) -> Explorer:
        """Return an address that shows the note in an up-to-date graph.html."""
        from graphify.automation.obsidian_plugin.explorer import explorer_at

        path = normalise(note)
        if not read_index(self._root, lambda index: index.has_file(path, hidden=False), text=False):
            raise GraphifyError(f"{path}: is private, excluded or one of graphify's own, so it is not in the graph")
        return explorer_at(self._root, path)
