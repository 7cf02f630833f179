"""Files that the user keeps out of the graph: Obsidian's "Excluded files", and `.graphifyignore`."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from graphify.errors import GraphifyError
from graphify.notes.paths import normalise
from graphify.settings import read_settings_file

Test = Callable[[str], object]


class Exclusions(NamedTuple):
    tests: list[Test]  # a path is excluded if any of them holds
    all_file_types: bool  # Obsidian's "Show all file types"


def read_exclusions(root: Path) -> Exclusions:
    """A file that cannot be understood is an error: going on would export what the user meant to hide."""
    app_file = root / ".obsidian" / "app.json"
    try:
        app = json.loads(read_settings_file(app_file).strip() or "{}")
        tests = [_obsidian_filter(entry.strip()) for entry in app.get("userIgnoreFilters") or [] if entry.strip()]
    except (ValueError, AttributeError, TypeError, re.error) as error:
        raise GraphifyError(f"{app_file}: cannot tell which files are excluded: {error}") from error
    return Exclusions(tests + _ignore_file(root / ".graphifyignore"), app.get("showUnsupportedFiles") is True)


def _obsidian_filter(entry: str) -> Test:
    if len(entry) > 2 and entry[0] == entry[-1] == "/":
        return re.compile(entry[1:-1], re.IGNORECASE).search
    return re.compile(re.escape(normalise(entry)), re.IGNORECASE).match


def _ignore_file(path: Path) -> list[Test]:
    if not (text := read_settings_file(path)):
        return []
    from pathspec import GitIgnoreSpec

    try:
        return [GitIgnoreSpec.from_lines(normalise(text).splitlines()).match_file]
    except ValueError as error:
        raise GraphifyError(f"{path}: {error}") from error
