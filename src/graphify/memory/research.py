"""Research notes hold what strangers wrote. None is ever a memory, and none shapes one."""

from collections.abc import Collection, Mapping

from graphify.index.database import Index
from graphify.index.queries.files import RESEARCH as RESEARCH
from graphify.recall.copies import Copy, find_copies
from graphify.recall.superseded import successors
from graphify.settings import VaultSettings


def research_notes(index: Index, settings: VaultSettings, among: Collection[str] | None = None) -> set[str]:
    """The paths of all in the research folder, whatever they call themselves, and of those of that type elsewhere."""
    return set(index.paths(research=settings.research_folder, paths=among).values())


def superseded_notes(index: Index, settings: VaultSettings, copies: Mapping[str, Copy] | None = None) -> set[str]:
    """Those that a note other than research supersedes, and the copies for which their original speaks."""
    research = research_notes(index, settings, [new for _, new in index.supersessions()])
    superseded = set(successors(index, research))
    if copies is None:
        copies = find_copies(index, settings.archive_folder)
    if not copies:
        return superseded
    retired = superseded | index.archived_notes(settings.archive_folder)
    return superseded | {path for path, copy in copies.items() if copy.adds_nothing or copy.original in retired}
