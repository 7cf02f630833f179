"""Which links of the journal lead to a private or excluded note."""

from graphify.index.database import Index

_HIDDEN_LINKS = """
SELECT path, written FROM edges JOIN files ON path = source
WHERE target IS NULL AND relation = 'links_to' AND lower(type) = 'journal'
"""


def hidden_links(index: Index) -> dict[str, frozenset[str]]:
    """For each journal note that has such links, their targets as they are written."""
    found: dict[str, set[str]] = {}
    for path, written in index.execute(_HIDDEN_LINKS):
        found.setdefault(path, set()).add(written)
    return {path: frozenset(targets) for path, targets in found.items()}


def hidden_links_in(index: Index, path: str) -> frozenset[str]:
    """The same for one note. It is empty for a note that is no journal."""
    return frozenset(written for _, written in index.execute(f"{_HIDDEN_LINKS} AND source = ?", [path]))
