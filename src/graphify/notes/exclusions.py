"""Files that the user keeps out of the graph: Obsidian's "Excluded files", and `.graphifyignore`."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from graphify.errors import GraphifyError
from graphify.notes.paths import normalise
from graphify.settings import read_settings_file

Test = Callable[[str], object]

_NAMED_GROUP = re.compile(r"(?<!\\)\(\?<(?=\w+>)")  # as JavaScript spells it


class Exclusions(NamedTuple):
    tests: list[Test]  # a path is excluded if any of them holds
    all_file_types: bool  # Obsidian's "Show all file types"


def read_exclusions(root: Path) -> Exclusions:
    """A file that cannot be understood is an error: going on would export what the user meant to hide."""
    app_file = root / ".obsidian" / "app.json"
    try:
        app = json.loads(read_settings_file(app_file).strip() or "{}")
        tests = [_obsidian_filter(entry.strip()) for entry in _entries(app) if entry.strip()]
    except (ValueError, RecursionError) as error:
        raise GraphifyError(f"{app_file}: cannot tell which files are excluded: {error}") from error
    return Exclusions(tests + _ignore_file(root / ".graphifyignore"), app.get("showUnsupportedFiles") is True)


def _entries(app: object) -> list[str]:
    if not isinstance(app, dict):
        raise ValueError("expected a JSON object")
    entries = app.get("userIgnoreFilters") or []
    if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
        raise ValueError("`userIgnoreFilters` must be a list of texts")
    return entries


def _obsidian_filter(entry: str) -> Test:
    if len(entry) > 2 and entry[0] == entry[-1] == "/":
        try:
            return re.compile(_NAMED_GROUP.sub("(?P<", normalise(entry[1:-1])), re.IGNORECASE).search
        except (re.error, OverflowError) as error:
            raise ValueError(f"`{entry}`: {error}") from error
    return re.compile(re.escape(normalise(entry)), re.IGNORECASE).match


def _ignore_file(path: Path) -> list[Test]:
    if not (text := read_settings_file(path)):
        return []
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for number, line in enumerate(normalise(text).split("\n"), 1):
        try:
            patterns += GitIgnoreSpec.from_lines([line]).patterns
        except (ValueError, re.error) as error:
            raise GraphifyError(f"{path}: line {number}: `{line}` is not a valid pattern") from error
    return [GitIgnoreSpec(patterns).match_file]
