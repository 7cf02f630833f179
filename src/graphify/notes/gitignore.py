"""What git ignores in a folder, and the folders of installed packages, which nobody wants in a graph."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

PACKAGES = {"node_modules", "__pycache__"}

_Rule = tuple[re.Pattern[str], bool]  # true if what it matches is ignored


class _RuleFile(NamedTuple):
    """Its rules see paths from its own folder, which may lie above the root or below it."""

    rules: list[_Rule]
    down_to_root: str = ""
    down_from_root: str = ""


class Ignored:
    """Paths are from the root, and a folder's ends with a slash."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._in_force: dict[str, list[_RuleFile]] = {"": []}  # by folder, the nearest last
        top = next((one for one in (root, *root.parents) if (one / ".git").exists()), root)
        above = [one for one in reversed(root.parents) if one.is_relative_to(top)]
        for folder, file in [(top, ".git/info/exclude"), *((one, ".gitignore") for one in above)]:
            rules, way = _read(folder / file), "".join(f"{part}/" for part in root.relative_to(folder).parts)
            if rules and not (way and _verdict(rules, way)):  # a folder that is asked for is wanted, ignored or not
                self._in_force[""].append(_RuleFile(rules, down_to_root=way))

    def wanted(self, folder: str, entries: list[os.DirEntry[str]]) -> list[os.DirEntry[str]]:
        """None of a virtual environment's. A folder must be asked about before those in it."""
        names = [entry.name for entry in entries]
        if folder and "pyvenv.cfg" in names:
            return []
        files = self._in_force[folder[: folder.rfind("/", 0, -1) + 1]]
        if ".gitignore" in names and (rules := _read(self._root / folder / ".gitignore")):
            files = [*files, _RuleFile(rules, down_from_root=folder)]
        self._in_force[folder] = files
        return [entry for entry in entries if not _is_ignored(files, folder, entry)] if files else entries


def _is_ignored(files: list[_RuleFile], folder: str, entry: os.DirEntry[str]) -> bool:
    path = folder + entry.name + ("/" if entry.is_dir(follow_symlinks=False) else "")
    for file in reversed(files):
        verdict = _verdict(file.rules, file.down_to_root + path.removeprefix(file.down_from_root))
        if verdict is not None:
            return verdict
    return False


def _verdict(rules: list[_Rule], path: str) -> bool | None:
    """A pattern also matches what is under the folder that it names, but that folder has been judged already."""
    for pattern, ignores in reversed(rules):
        found = pattern.search(path)
        if found and (not found.groupdict().get("ps_d") or found.end("ps_d") == len(path)):
            return ignores
    return None


def _read(file: Path) -> list[_Rule]:
    """As git does, it passes over a file that it cannot read and a line that makes no sense."""
    rules: list[_Rule] = []
    with suppress(OSError):
        for line in os.fsdecode(file.read_bytes() if file.is_file() else b"").removeprefix("\ufeff").splitlines():
            if line.strip() and not line.startswith("#"):
                from pathspec import GitIgnoreSpec

                with suppress(ValueError, re.error):
                    patterns = GitIgnoreSpec.from_lines([line]).patterns
                    rules += [(one.regex, one.include) for one in patterns if one.regex and one.include is not None]
    return rules
