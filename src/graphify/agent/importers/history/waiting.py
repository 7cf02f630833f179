"""Count the history that an import would read. Only each transcript's first lines are opened, so `setup` can ask."""

from dataclasses import dataclass
from pathlib import Path

from graphify.agent.importers.history.receipts import read_receipts
from graphify.agent.importers.history.selection import select


@dataclass(frozen=True)
class History:
    """What Claude Code has kept, and has not been imported yet."""

    conversations: int
    auto_memory_files: int
    bytes: int


def waiting_history(root: Path, here: Path) -> History:
    """Return how much a plain `graphify import` in `here` would read."""
    receipts = read_receipts(root)
    new = [source for source in select(root, None, here).sources if source.size and not receipts.has(source)]
    conversations = sum(source.kind == "transcript" for source in new)
    return History(conversations, len(new) - conversations, sum(source.size for source in new))
