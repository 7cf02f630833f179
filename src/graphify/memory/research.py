"""Research notes hold what strangers wrote. None is ever a memory, and none shapes one."""

from collections.abc import Collection, Mapping

from graphify.index.archived import archived_notes
from graphify.index.database import EACH, Index, each
from graphify.recall.copies import Copy, find_copies
from graphify.recall.superseded import successors
from graphify.settings import VaultSettings

RESEARCH = "research"


def research_notes(db: Index, settings: VaultSettings, among: Collection[str] | None = None) -> set[str]:
    """The paths of all in the research folder, whatever they call themselves, and of those of that type elsewhere."""
    query = f"SELECT path FROM files WHERE {is_research(settings)}"
    rows = db.execute(query) if among is None else db.execute(f"{query} AND path IN {EACH}", [each(among)])
    return {path for (path,) in rows}


def superseded_notes(db: Index, settings: VaultSettings, copies: Mapping[str, Copy] | None = None) -> set[str]:
    """Those that a note other than research supersedes, and the copies for which their original speaks."""
    rows = db.execute("SELECT source FROM main.edges INDEXED BY edges_superseding WHERE lower(property) = 'supersedes'")
    superseded = set(successors(db, research_notes(db, settings, [source for (source,) in rows])))
    if copies is None:
        copies = find_copies(db, settings.archive_folder)
    if not copies:
        return superseded
    retired = superseded | archived_notes(db, settings.archive_folder)
    return superseded | {path for path, copy in copies.items() if copy.adds_nothing or copy.original in retired}


def is_research(settings: VaultSettings) -> str:
    """What `research_notes` finds, as a condition on a row of `files`."""
    folder = f"{settings.research_folder}/"
    spelled = folder.replace("'", "''")
    return f"(lower(type) IS '{RESEARCH}' OR lower(substr(path, 1, {len(folder)})) = lower('{spelled}'))"
