"""What git ignores in a folder, and the folders of installed packages, which nobody wants in a graph."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

PACKAGES = {"node_modules", "__pycache__"}

_Rule = tuple[re.Pattern[str], bool]


class Ignored:
    """A folder must be entered before what is in it is asked about. Paths are from the root, folders' with a slash."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._rules: dict[str, list[tuple[str, int, list[_Rule]]]] = {"": []}  # what to put before and cut off a path
        top = next((one for one in (root, *root.parents) if (one / ".git").exists()), root)
        above = [one for one in reversed(root.parents) if one.is_relative_to(top)]
        for folder, file in [(top, ".git/info/exclude"), *((one, ".gitignore") for one in above)]:
            rules, way = _read(folder / file), "".join(f"{part}/" for part in root.relative_to(folder).parts)
            if rules and not (way and _verdict(rules, way)):  # a folder that is asked for is wanted, ignored or not
                self._rules[""].append((way, 0, rules))

    def enter(self, folder: str, names: Sequence[str]) -> bool:
        """False for a virtual environment."""
        inherited = self._rules[folder[: folder.rfind("/", 0, -1) + 1]]
        own = _read(self._root / folder / ".gitignore") if ".gitignore" in names else []
        self._rules[folder] = [*inherited, ("", len(folder), own)] if own else inherited
        return not folder or "pyvenv.cfg" not in names

    def may_have(self, folder: str) -> bool:
        return bool(self._rules[folder])

    def has(self, folder: str, name: str) -> bool:
        for way, cut, rules in reversed(self._rules[folder]):
            if (verdict := _verdict(rules, way + folder[cut:] + name)) is not None:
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
