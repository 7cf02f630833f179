"""Render the viewer's page for the current vault, in another process so that other requests do not wait."""

import asyncio
import gc
import sys
from pathlib import Path
from subprocess import DEVNULL, PIPE

from graphify.automation.mission_control.outside import graph_without, outside_paths
from graphify.errors import GraphifyError
from graphify.export.as_html import render
from graphify.export.contents import ExportContents
from graphify.graph.communities import with_communities
from graphify.index.database import Index
from graphify.index.refresh import read_index
from graphify.notes.paths import normalise


class Drawing:
    """Caches the latest page, and only in memory, so that an erased note leaves no copy."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._lock = asyncio.Lock()
        self._revision: str | None = None
        self._page = b""

    async def at(self, revision: str) -> bytes:
        """Return the page of this revision or a later one. It is empty if there is nothing to draw."""
        async with self._lock:
            if revision != self._revision:
                self._page = await self._draw()
                self._revision = revision
            return self._page

    async def _draw(self) -> bytes:
        # With -P, a `random.py` in the current folder is not imported.
        command = [sys.executable, "-P", "-m", __name__, str(self._root)]
        process = await asyncio.create_subprocess_exec(*command, stdin=DEVNULL, stdout=PIPE, stderr=PIPE)
        try:
            page, stderr = await process.communicate()
        except asyncio.CancelledError:
            process.kill()
            raise
        if process.returncode:
            reason = stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise GraphifyError(f"the graph cannot be drawn: {reason or 'its process was stopped'}")
        return page


def _page(root: Path, index: Index) -> bytes:
    graph = graph_without(with_communities(root, index), outside_paths(root, index))
    if not graph.nodes:
        return b""
    return b"".join(render(ExportContents(normalise(root.name), graph, {}, index, text=True)))


if __name__ == "__main__":
    gc.disable()  # it makes millions of objects, and ends
    vault = Path(sys.argv[1])
    try:
        sys.stdout.buffer.write(read_index(vault, lambda index: _page(vault, index), text=False))
    except GraphifyError as error:
        sys.exit(str(error))
