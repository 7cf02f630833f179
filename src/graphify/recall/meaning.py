"""Recall by vectors, if there are any. Without them, none of what they need is loaded."""

from pathlib import Path

from graphify import feedback
from graphify.errors import GraphifyError
from graphify.index.database import Index
from graphify.index.vectors import vectors_file
from graphify.recall.seeds import Meaning


def meaning_of(index: Index, root: Path, query: str) -> Meaning | None:
    if not query.strip() or not vectors_file(root).exists():
        return None
    from graphify.recall.embed import compare

    try:
        return compare(index, root, query)
    except GraphifyError as error:
        feedback.warn(f"recall goes without vectors: {error}")
        return None
