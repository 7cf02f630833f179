"""Whether the user keeps one file to themselves, for callers that hear of a file outside a scan."""

import os
from pathlib import Path

from graphify.errors import GraphifyError
from graphify.notes.exclusions import Exclusions
from graphify.notes.gitignore import is_git_ignored
from graphify.notes.paths import kind_of, normalise


def is_withheld(file: Path) -> bool:
    """True if git ignores the file, a vault around it excludes it, or it is a private note.

    `file` is absolute and need not exist. A link is judged by both its ends. Unreadable settings make it true.
    """
    try:
        return any(
            _is_private_note(path) or Exclusions(path.parent).excludes(normalise(path.name)) or is_git_ignored(path)
            for path in {Path(os.path.abspath(file)), Path(os.path.realpath(file))}
        )
    except (GraphifyError, OSError, ValueError):
        return True


def _is_private_note(file: Path) -> bool:
    if kind_of(file.name) != "note" or not file.is_file():
        return False
    with file.open(encoding="utf-8-sig", errors="replace") as note:
        text = note.read(1_000_000)  # properties stand at a note's start
    if "private" not in text.lower():  # most notes are settled without loading YAML
        return False
    from graphify.notes.frontmatter import is_private, salvaged_properties
    from graphify.notes.properties import misplaced_frontmatter, read_frontmatter

    return is_private(read_frontmatter(text).properties or salvaged_properties(misplaced_frontmatter(text)))
