"""Share the exports of a large graph with a second process, for a build that would leave the other cores idle.

Sending the graph would take longer than reading it, so that process (`second_process.py`) reads the index for itself.
It renders the links while the build finds the communities, and the rest once it is sent those. It writes only drafts.
Whatever it fails to deliver, the build renders itself, and so meets and reports the cause.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import IO, TYPE_CHECKING, NamedTuple

from graphify.export.output import Draft
from graphify.graph.model import Community
from graphify.notes.exports import FILES

if TYPE_CHECKING:
    from graphify.export.contents import ExportContents
    from graphify.graph.layout import Layout

FEWEST_LINKS = 10_000  # a smaller graph is exported before another Python has started
FORMATS = ("cypher", "graphml", "html")  # each has a `render_links`, and the first needs no layout


class Order(NamedTuple):
    """The first message: what to export."""

    root: Path
    revision: str | None  # of the index, as the build sees it
    vault_name: str
    paths: dict[str, Path]  # by format
    mode: int  # the most that the files' permissions may be


class Findings(NamedTuple):
    """The second message: what the build has worked out meanwhile. The third is the layout."""

    communities: list[Community]
    pageranks: list[float]


class SecondProcess:
    """The build's side. Until `start` has started the process, the other methods do nothing."""

    def __init__(self, folder: Path, names: Iterable[str], links: int) -> None:
        """`names` are the exports in `folder` that it may write, and `links` is how many the last build had."""
        self._paths = {form: folder / FILES[form] for form in FORMATS if FILES[form] in names}
        self._is_wanted = bool(self._paths) and links >= FEWEST_LINKS and (os.cpu_count() or 1) > 1
        self._process: subprocess.Popen[bytes] | None = None
        self._sending: Thread | None = None
        self._is_writing = False

    def start(self) -> None:
        """Start the process if that pays. The earlier the better, as it has much to import."""
        if self._is_wanted and not self._process:
            with suppress(OSError):
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "graphify.export.second_process"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )

    def read_graph(self, root: Path, revision: str | None, vault_name: str, mode: int) -> None:
        """Have it read this revision of the index, and render the links."""
        self._send(Order(root, revision, vault_name, self._paths, mode))

    def write(self, contents: "ExportContents", names: list[str]) -> list[str]:
        """Have it write its share of the named exports. Returns that share."""
        share = [path.name for path in self._paths.values()]
        if not self._process or not contents.text or not set(share) <= set(names):
            return []
        pageranks = [node["pagerank"] for node in contents.graph.nodes.values()]
        self._is_writing = True
        self._send(Findings(contents.graph.communities, pageranks))
        if [*self._paths] != ["cypher"]:
            self._send(contents.layout)
        return share

    def drafts(self) -> dict[str, Draft]:
        """Wait for the drafts that `write` asked for, and return all by name, or none. They last until `dismiss`."""
        assert self._process and self._process.stdout
        try:
            return dict(pickle.load(self._process.stdout))
        except (EOFError, pickle.UnpicklingError):
            return {}

    def dismiss(self) -> None:
        """Have it delete the drafts that are left and end, which takes it a while, and do not wait for that."""
        if self._sending:
            self._sending.join()
        if self._process and self._process.stdin and self._process.stdout:
            self._process.stdout.close()
            with suppress(OSError):  # it has ended, and left a message unread
                self._process.stdin.close()

    def close(self) -> None:
        """End the process. If it has begun any drafts, it is given the time to delete them."""
        if self._process:
            if not self._is_writing:
                self._process.kill()
            self.dismiss()
            self._process.wait()

    def _send(self, message: "Order | Findings | Layout") -> None:
        """Send in a thread, so that the build goes on while the process is too busy to read."""
        if self._process:
            self._sending = Thread(
                target=_write_after, args=(self._sending, self._process.stdin, pickle.dumps(message))
            )
            self._sending.start()


def _write_after(earlier: Thread | None, pipe: IO[bytes], message: bytes) -> None:
    if earlier:
        earlier.join()
    with suppress(OSError):  # the process has ended, as `drafts` will show
        pipe.write(message)
        pipe.flush()
