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
        top = _repository_of(root)
        above = [one for one in reversed(root.parents) if top and one.is_relative_to(top)]
        files = [(top, file) for file in _exclude_files(top)] if top else []
        for folder, file in [*files, *((one, one / ".gitignore") for one in above)]:
            rules = _read(file)
            way = "".join(f"{part}/" for part in root.relative_to(folder).parts)
            if way and _verdict(rules, way):  # a folder that is asked for is wanted, ignored or not
                rules = [rule for rule in rules if not rule[0].search(way)]
            if rules:
                self._in_force[""].append(_RuleFile(rules, down_to_root=way))

    def wanted(self, folder: str, entries: list[os.DirEntry[str]]) -> list[os.DirEntry[str]]:
        """None of a virtual environment's. A folder must be asked about before those in it."""
        names = [entry.name for entry in entries]
        if folder and "pyvenv.cfg" in names:
            return []
        if not (files := self._enter(folder, names)):
            return entries
        return [one for one in entries if not _is_ignored(files, folder + one.name, one.is_dir(follow_symlinks=False))]

    def ignores(self, path: str) -> bool:
        """Whether one file is ignored, by itself or with a folder that it lies in."""
        folder = ""
        for name in path.split("/"):
            files = self._enter(folder, names=[".gitignore"])
            if _is_ignored(files, folder + name, is_folder=folder + name != path):
                return True
            folder += f"{name}/"
        return False

    def _enter(self, folder: str, names: list[str]) -> list[_RuleFile]:
        """The rules in force in a folder whose entries have these names."""
        files = self._in_force[folder[: folder.rfind("/", 0, -1) + 1]]
        own = _exclude_files(self._root / folder) if folder and ".git" in names else []
        if ".gitignore" in names:
            own.append(self._root / folder / ".gitignore")
        self._in_force[folder] = files + [_RuleFile(rules, down_from_root=folder) for rules in map(_read, own) if rules]
        return self._in_force[folder]


def is_git_ignored(file: Path) -> bool:
    """Whether the repository that a file lies in ignores it. The file need not exist."""
    top = _repository_of(file.parent)
    return top is not None and Ignored(top).ignores(file.relative_to(top).as_posix())


def _repository_of(folder: Path) -> Path | None:
    return next((one for one in (folder, *folder.parents) if os.path.exists(one / ".git")), None)


def _exclude_files(top: Path) -> list[Path]:
    """The rules that a repository has besides its `.gitignore` files: the user's own, then the clone's."""
    config = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    users = _ask_git(top, "config", "--path", "--get", "core.excludesFile") or os.path.join(config, "git", "ignore")
    clones = ".git/info/exclude"
    if os.path.isfile(top / ".git"):  # a worktree or a submodule
        clones = _ask_git(top, "rev-parse", "--git-path", "info/exclude")
    return [top / users, top / clones]


def _ask_git(top: Path, *arguments: str) -> str:
    """Git's configuration has several files and conditional includes, so only git can tell what it says."""
    from graphify.git import ask_git

    return (ask_git(top, *arguments) or "").rstrip("\r\n")


def _is_ignored(files: list[_RuleFile], path: str, is_folder: bool) -> bool:
    path += "/" if is_folder else ""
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
