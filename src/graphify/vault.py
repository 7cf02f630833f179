"""The library's front door. Each method imports what it needs, so that the quick ones stay quick."""

import os
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from graphify import feedback
from graphify.errors import GraphifyError
from graphify.index.database import Index, transaction, with_index
from graphify.index.refresh import refresh, refresh_search
from graphify.index.workers import workers
from graphify.notes.scan import OUTPUT_FOLDER

if TYPE_CHECKING:
    import networkx

    from graphify.build import BuildResult

T = TypeVar("T")


class Vault:
    """A folder of Markdown notes. Every call sees the files as they are at that moment, and changes none of them."""

    def __init__(self, root: str | os.PathLike[str]) -> None:
        self.root = Path(os.path.realpath(os.path.expanduser(root)))

    def __repr__(self) -> str:
        return f"Vault({str(self.root)!r})"

    def graph(self) -> "networkx.MultiDiGraph[str]":
        """The graph that `build` exports, with the same keys as graph.json."""
        from graphify.graph.communities import with_communities
        from graphify.graph.read import read_graph

        return with_communities(self.root, *self._read(read_graph, text=False)).to_networkx()

    def build(
        self,
        out: str | os.PathLike[str] = OUTPUT_FOLDER,
        *,
        formats: Collection[str] | None = None,
        algorithm: str = "leiden",
        resolution: float = 1.0,
        fresh: bool = False,
        force: bool = False,
    ) -> "BuildResult":
        """Write the exports to the folder `out`: all of them, or only those in `formats`."""
        from graphify.build import build
        from graphify.export import FILES
        from graphify.graph.algorithms import Method

        self._check_folder()
        folder, method = Path(os.path.abspath(os.path.expanduser(out))), Method(algorithm, float(resolution))
        result = build(self.root, folder, FILES if formats is None else formats, method, fresh, force)
        for warning in result.warnings:
            feedback.warn(warning)
        return result

    def _read(self, question: Callable[[Index], T], text: bool = True) -> T:
        """Bring the index up to date, with its full-text tables if `text`, and put a question to it."""

        def work(db: Index) -> T:
            with workers() as team:
                problems = refresh(db, self.root, team)
            for path, problem in sorted(problems.items()):
                feedback.warn(f"{path}: {problem}")
            if text:
                refresh_search(db)
            with transaction(db):
                return question(db)

        self._check_folder()
        return with_index(self.root, work)

    def _check_folder(self) -> None:
        if not self.root.is_dir():
            raise GraphifyError(f"{self.root}: {'is a file, not a folder' if self.root.exists() else 'no such folder'}")
