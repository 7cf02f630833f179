"""One of the machines that share a store: its own graphify folders, vault and projects."""

import subprocess
import sys
from contextlib import closing

from automation.nightly.observing import MORNING, observe
from graphify.automation.nightly.store import Result, Summary
from graphify.automation.postgres.store import open_shared
from graphify.support.buffer import open_buffer

# The command line, which dies without any tidying up once it has had so many answers from the server.
_DYING = """
import os, sys
from graphify.interfaces.cli import main
from graphify.automation.postgres.connection import PostgresConnection

words, left, run = sys.argv[1], int(sys.argv[2]), PostgresConnection.run

def dying(self, statement, **values):
    global left
    rows = run(self, statement, **values)
    left -= words in statement
    if not left:
        os._exit(9)
    return rows

PostgresConnection.run = dying
main(sys.argv[3:])
"""


def memory(own_id, text, project="shop", tags=(), time=MORNING, type="fact"):
    return Result(own_id, project, time, [], "note", Summary("", text, [], list(tags), 0.7, type))


class Machine:
    """Whichever was used last is the one that this process is on."""

    def __init__(self, folder, monkeypatch, cli):
        self.folder, self.root, self._monkeypatch, self._cli = folder, folder / "vault", monkeypatch, cli
        (self.root / ".graphify").mkdir(parents=True)
        (self.root / "Welcome.md").write_text("Hello.\n")
        self._enter()

    def __call__(self, command, *arguments):
        self._enter()
        return self._cli(command, "--vault", self.root, *arguments)

    def start(self, *arguments):
        return self._python("-m", "graphify", *arguments)

    def die_after(self, words, times, *arguments):
        with self._python("-c", _DYING, words, str(times), *arguments) as process:
            assert process.wait() == 9

    def configure(self, settings):
        (self.root / ".graphify/config.toml").write_text(settings)

    def observe(self, calls, session="one", **when):
        self._enter()
        return observe(self.root, calls, self.folder / "shop", session, **when)

    def buffered(self):
        self._enter()
        with closing(open_buffer(self.root)) as buffer:
            return buffer.execute("SELECT count(*) FROM observations").fetchone()[0]

    def store(self):
        self._enter()
        return open_shared(self.root)

    def share(self, *results):
        with self.store() as store:
            store.settle(results)

    def recall(self, query, *options):
        run = self("recall", "--shared", "--json", *options, "--", query)
        assert run.status == 0, run.err
        return [hit["path"] for hit in run.json["hits"]]

    def notes(self):
        return "\n".join(file.read_text(encoding="utf-8") for file in sorted(self.root.rglob("*.md")))

    def _python(self, *arguments):
        self._enter()
        return subprocess.Popen([sys.executable, *arguments, "--vault", self.root], stdout=subprocess.PIPE)

    def _enter(self):
        self._monkeypatch.setenv("GRAPHIFY_HOME", str(self.folder / "graphify"))
