"""Push a vault to Neo4j: read both, compare them, and send the difference."""

import os
import platform
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from hashlib import blake2b
from itertools import groupby
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.export.contents import ExportContents, asset
from graphify.export.neo4j.changes import CypherBatch, StoredGraph, batches, compare, read_stored
from graphify.export.neo4j.connection import Database, Server, connect
from graphify.export.property_graph import REMOVED, Neo4jNode, links_of, nodes_of
from graphify.graph.communities import with_communities
from graphify.graph.model import Attributes
from graphify.index.database import Index
from graphify.index.refresh import check_folder, read_index
from graphify.notes.paths import normalise
from graphify.support import feedback
from graphify.support.graph_folders import graph_subject
from graphify.support.words import counted

_SESSIONS = 3
_KEPT = f"MATCH (n:Graphify:{REMOVED} {{vault: $vault}}) RETURN n.id ORDER BY n.id"


@dataclass(frozen=True)
class Counts:
    """How many nodes or relationships there are, and how many a push touched."""

    total: int
    added: int
    changed: int
    removed: int


@dataclass(frozen=True)
class Pushed:
    """What a push changed in the database."""

    vault: str  # its name there
    nodes: Counts
    relationships: Counts
    reranked: int  # nodes of which only the PageRank was sent
    kept: list[str]  # nodes that have left the vault, but that the user's data hangs on

    @property
    def address(self) -> str:
        """The server's host and port."""
        return Server.from_environment().address


def push(root: Path, *, name: str | None, text: bool, force: bool) -> Pushed:
    """Make the database that the environment names agree with the vault."""
    server = Server.from_environment()
    vault = normalise(name or graph_subject(root).name)

    def read(index: Index) -> tuple[list[Neo4jNode], list[Attributes]]:
        contents = ExportContents(vault, with_communities(root, index), {}, index, text)
        if not contents.counts["notes"] + contents.counts["sources"] and not force:  # as when a drive is not mounted
            raise GraphifyError(f"{root}: has no notes to push; pass --force to remove them from the database too")
        return [*nodes_of(contents)], [*links_of(contents)]

    check_folder(root)
    with connect(server) as database:  # before the notes are read, so that a wrong password shows at once
        nodes, links = read_index(root, read, text=False)
        stored = read_stored(database, vault)
        ids = {node.fixed["id"] for node in nodes}
        _register_vault(database, vault, graph_subject(root), nodes=ids, stored=stored, force=force)
        for statement in filter(str.strip, asset("neo4j/constraints.cypher").split(";")):
            database.run(statement)
        changes = compare(nodes, links, stored)
        work = batches(changes, stored)
        for _ in feedback.track(_send(database, vault, work), "Pushing batches", len(work)):
            pass
        kept = [node for (node,) in database.run(_KEPT, vault=vault)]
    for node in sorted(set(kept).intersection(changes.gone_nodes)):
        feedback.warn(f"{node}: has left the graph, but its id stays in Neo4j as :{REMOVED}, since your data is on it")
    return Pushed(
        vault=vault,
        nodes=Counts(len(nodes), len(changes.new_nodes), len(changes.changed_nodes), len(changes.gone_nodes)),
        relationships=Counts(len(links), len(changes.new_links), len(changes.changed_links), len(changes.gone_links)),
        reranked=len(changes.ranks),
        kept=kept,
    )


def _send(database: Database, vault: str, work: list[CypherBatch]) -> Iterator[object]:
    """Send the batches, yielding after each. A transaction gets one core, so independent ones run side by side."""

    def send(batch: CypherBatch) -> object:
        return database.run(batch.statement, vault=vault, **batch.parameters)

    with ThreadPoolExecutor(_SESSIONS) as sessions:
        for independent, group in groupby(work, lambda batch: batch.independent):
            send_all = sessions.map if independent else map
            yield from send_all(send, group)


def _register_vault(
    database: Database, vault: str, root: Path, nodes: Collection[str], stored: StoredGraph, force: bool
) -> None:
    """Record which folder this vault name belongs to, so that a second `notes` cannot wipe the first."""
    folder, host = (blake2b(os.fsencode(name), digest_size=12).hexdigest() for name in (root, platform.node()))
    owners = database.run("MATCH (v:GraphifyVault {name: $vault}) RETURN v.folder, v.host", vault=vault)
    if owners == [[folder, host]]:
        return
    notes = [node for node, old in stored.nodes.items() if "Note" in old.labels]
    if notes and not force:
        advice = "pass --name to keep both, or --force to replace it"
        if any(other != folder for other, _ in owners):
            raise GraphifyError(f"the database has a vault `{vault}` that was pushed from another folder; {advice}")
        # Loaded by file, or pushed from the same path on another machine: only the notes can tell if it is this vault.
        missing = sum(note not in nodes for note in notes)
        if 2 * missing > len(notes):
            raise GraphifyError(f"the database has a vault `{vault}` whose notes are mostly not in {root}; {advice}")
        if missing:
            feedback.warn(f"taking over the vault `{vault}` in the database, less {counted(missing, 'note')} not here")
    register = "MERGE (v:GraphifyVault {name: $vault}) SET v.folder = $folder, v.host = $host"
    database.run(register, vault=vault, folder=folder, host=host)
