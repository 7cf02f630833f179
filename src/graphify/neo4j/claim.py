"""Which folder a name in the database belongs to, so that a second `notes` cannot wipe the first."""

import os
import platform
from collections.abc import Collection
from hashlib import blake2b
from pathlib import Path

from graphify import feedback
from graphify.errors import GraphifyError
from graphify.neo4j.connection import Database
from graphify.neo4j.stored import Stored
from graphify.words import counted


def claim(database: Database, vault: str, root: Path, nodes: Collection[str], stored: Stored, force: bool) -> None:
    folder, host = (blake2b(os.fsencode(name), digest_size=12).hexdigest() for name in (root, platform.node()))
    claims = database.run("MATCH (v:GraphifyVault {name: $vault}) RETURN v.folder, v.host", vault=vault)
    if claims == [[folder, host]]:
        return
    notes = [node for node, old in stored.nodes.items() if "Note" in old.labels]
    if notes and not force:
        advice = "pass --name to keep both, or --force to replace it"
        if any(other != folder for other, _ in claims):
            raise GraphifyError(f"the database has a vault `{vault}` that was pushed from another folder; {advice}")
        # Loaded by file, or pushed from the same path on another machine: only the notes can tell if it is this vault.
        missing = sum(note not in nodes for note in notes)
        if 2 * missing > len(notes):
            raise GraphifyError(f"the database has a vault `{vault}` whose notes are mostly not in {root}; {advice}")
        if missing:
            feedback.warn(f"taking over the vault `{vault}` in the database, less {counted(missing, 'note')} not here")
    database.run(
        "MERGE (v:GraphifyVault {name: $vault}) SET v.folder = $folder, v.host = $host",
        vault=vault,
        folder=folder,
        host=host,
    )
