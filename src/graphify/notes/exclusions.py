"""Files that the user keeps out of the graph: Obsidian's "Excluded files", and `.graphifyignore`.

They belong to the folder that states them, so they hold whether a scan starts in that folder, above it or below it.
"""

import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from graphify.errors import GraphifyError
from graphify.notes.exports import COPIES_LIST
from graphify.notes.paths import normalise
from graphify.settings import read_settings_file, vault_settings

_Matcher = Callable[[str], object]

_NAMED_GROUP = re.compile(r"(?<!\\)\(\?<(?=\w+>)")  # as JavaScript spells it
_SETTINGS = frozenset({".obsidian", ".graphify", ".graphifyignore"})


class _Rules(NamedTuple):
    """One folder's exclusions. They see paths from that folder, which may lie above the root or below it."""

    matchers: list[_Matcher]  # a path is excluded if any of them holds
    generated: str  # the generated folder, in lower case and with its slash
    all_file_types: bool
    prefix_to_add: str = ""
    prefix_to_remove: str = ""

    def relative_path(self, path: str) -> str:
        return self.prefix_to_add + path.removeprefix(self.prefix_to_remove)

    def excludes(self, path: str) -> bool:
        path = self.relative_path(path)
        return any(matches(path) for matches in self.matchers)

    def generates(self, path: str) -> bool:
        return self.relative_path(path).lower().startswith(self.generated)


class Exclusions:
    """What is excluded under `root`. Paths are normalised and from the root, and a folder's ends with a slash.

    A settings file that cannot be understood is an error: going on would export what the user meant to hide.
    """

    def __init__(self, root: Path) -> None:
        own = _read_rules(root)
        self.all_file_types = own.all_file_types  # Obsidian's "Show all file types"
        self._rules = [own, *_rules_above(root)]
        self._rules_by_folder: dict[str, list[_Rules]] = {"": self._rules}  # by folder
        self._by_link_target: dict[str, Exclusions] = {}  # by the real folder

    def enter(self, folder: str, on_disk: str, entries: list[os.DirEntry[str]], is_link: bool) -> bool:
        """Load a folder's own settings, after those of its parent. Return False if graphify generated all it holds."""
        rules = self._rules_by_folder[_parent(folder)]
        found = _rules_above(Path(on_disk).resolve()) if is_link else []
        if folder and not _SETTINGS.isdisjoint(entry.name for entry in entries):
            if os.path.exists(os.path.join(on_disk, COPIES_LIST)):
                return False
            found.append(_read_rules(Path(on_disk)))
        self._rules_by_folder[folder] = rules + [new._replace(prefix_to_remove=folder) for new in found]
        return not self.is_generated(folder)

    def is_generated(self, path: str) -> bool:
        """Whether the path is in a vault's generated folder."""
        return any(rules.generates(path) for rules in self._rules_for(path))

    def excludes(self, path: str) -> bool:
        """Whether the user has excluded the path."""
        return any(rules.excludes(path) for rules in self._rules_for(path))

    def has_rules_in(self, folder: str) -> bool:
        """Whether any exclusion applies in a folder that has been entered."""
        return any(rules.matchers for rules in self._rules_by_folder[folder])

    def excludes_target(self, link: os.DirEntry[str]) -> bool:
        """Whether the file that a symbolic link leads to is excluded where it lies."""
        folder, name = os.path.split(os.path.realpath(link))
        if folder not in self._by_link_target:
            self._by_link_target[folder] = Exclusions(Path(folder))
        return self._by_link_target[folder].excludes(normalise(name))

    def _rules_for(self, path: str) -> list[_Rules]:
        return self._rules_by_folder.get(path) or self._rules_by_folder.get(_parent(path), self._rules)


def _parent(path: str) -> str:
    return path[: path.rfind("/", 0, -1) + 1]


def _rules_above(root: Path) -> list[_Rules]:
    found = []
    vault = root if os.path.isdir(root / ".obsidian") else None
    for folder in root.parents:
        if not any(os.path.exists(os.path.join(folder, name)) for name in _SETTINGS):
            continue
        rules = _read_rules(folder)
        # A vault that the one around it leaves out as a whole is a vault of its own, and not a secret from itself.
        if vault and (
            rules.excludes(_relative_folder(folder, vault)) or rules.generates(_relative_folder(folder, vault))
        ):
            break
        found.append(rules._replace(prefix_to_add=_relative_folder(folder, root)))
        if os.path.isdir(folder / ".obsidian"):
            vault = folder
    return found


def _relative_folder(above: Path, below: Path) -> str:
    return normalise(below.relative_to(above).as_posix()) + "/"


def _read_rules(folder: Path) -> _Rules:
    app_file = folder / ".obsidian" / "app.json"
    try:
        app = json.loads(read_settings_file(app_file).strip() or "{}")
        matchers = [_obsidian_filter(entry.strip()) for entry in _excluded_entries(app) if entry.strip()]
    except (ValueError, RecursionError) as error:
        raise GraphifyError(f"{app_file}: cannot tell which files are excluded: {error}") from error
    return _Rules(
        matchers=matchers + _ignore_file(folder / ".graphifyignore"),
        generated=normalise(vault_settings(folder).generated_folder).lower() + "/",
        all_file_types=app.get("showUnsupportedFiles") is True,
    )


def _excluded_entries(app: object) -> list[str]:
    if not isinstance(app, dict):
        raise ValueError("expected a JSON object")
    entries = app.get("userIgnoreFilters") or []
    if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
        raise ValueError("`userIgnoreFilters` must be a list of texts")
    return entries


def _obsidian_filter(entry: str) -> _Matcher:
    if len(entry) > 2 and entry[0] == entry[-1] == "/":
        try:
            return re.compile(_NAMED_GROUP.sub("(?P<", normalise(entry[1:-1])), re.IGNORECASE).search
        except (re.error, OverflowError) as error:
            raise ValueError(f"`{entry}`: {error}") from error
    return re.compile(re.escape(normalise(entry)), re.IGNORECASE).match


def _ignore_file(path: Path) -> list[_Matcher]:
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
