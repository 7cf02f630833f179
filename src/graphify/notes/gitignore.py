"""What git ignores in a folder, and the folders of installed packages, which nobody wants in a graph."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

PACKAGES = {"node_modules", "__pycache__"}

_GitRule = tuple[re.Pattern[str], bool]  # true if what it matches is ignored


class _GitRuleFile(NamedTuple):
    """Its rules see paths from its own folder, which may lie above the root or below it."""

    rules: list[_GitRule]
    prefix_to_add: str = ""
    prefix_to_remove: str = ""


class Ignored:
    """Git's ignore rules under `root`. Paths are from the root, and a folder's ends with a slash."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._rules_by_folder: dict[str, list[_GitRuleFile]] = {"": []}  # by folder, the nearest last
        top = _repository_of(root)
        above = [parent for parent in reversed(root.parents) if top and parent.is_relative_to(top)]
        files = [(top, file) for file in _exclude_files(top)] if top else []
        for folder, file in [*files, *((parent, parent / ".gitignore") for parent in above)]:
            rules = _read_git_rules(file)
            prefix = "".join(f"{part}/" for part in root.relative_to(folder).parts)
            if prefix and _last_match(rules, prefix):  # a folder that is asked for is wanted, ignored or not
                rules = [rule for rule in rules if not rule[0].search(prefix)]
            if rules:
                self._rules_by_folder[""].append(_GitRuleFile(rules, prefix_to_add=prefix))

    def wanted(self, folder: str, entries: list[os.DirEntry[str]]) -> list[os.DirEntry[str]]:
        """Return the entries that git does not ignore; none of a virtual environment. Ask about parents first."""
        names = [entry.name for entry in entries]
        if folder and "pyvenv.cfg" in names:
            return []
        if not (files := self._enter(folder, names)):
            return entries
        return [
            item for item in entries if not _is_ignored(files, folder + item.name, item.is_dir(follow_symlinks=False))
        ]

    def ignores(self, path: str) -> bool:
        """Whether one file is ignored, by itself or with a folder that it lies in."""
        folder = ""
        for name in path.split("/"):
            files = self._enter(folder, names=[".gitignore"])
            if _is_ignored(files, folder + name, is_folder=folder + name != path):
                return True
            folder += f"{name}/"
        return False

    def _enter(self, folder: str, names: list[str]) -> list[_GitRuleFile]:
        """The rules in force in a folder whose entries have these names."""
        files = self._rules_by_folder[folder[: folder.rfind("/", 0, -1) + 1]]
        own = _exclude_files(self._root / folder) if folder and ".git" in names else []
        if ".gitignore" in names:
            own.append(self._root / folder / ".gitignore")
        self._rules_by_folder[folder] = files + [
            _GitRuleFile(rules, prefix_to_remove=folder) for rules in map(_read_git_rules, own) if rules
        ]
        return self._rules_by_folder[folder]


def is_git_ignored(file: Path) -> bool:
    """Whether the repository that a file lies in ignores it. The file need not exist."""
    top = _repository_of(file.parent)
    return top is not None and Ignored(top).ignores(file.relative_to(top).as_posix())


def _repository_of(folder: Path) -> Path | None:
    return next((parent for parent in (folder, *folder.parents) if os.path.exists(parent / ".git")), None)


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


def _is_ignored(files: list[_GitRuleFile], path: str, is_folder: bool) -> bool:
    path += "/" if is_folder else ""
    for file in reversed(files):
        is_ignored = _last_match(file.rules, file.prefix_to_add + path.removeprefix(file.prefix_to_remove))
        if is_ignored is not None:
            return is_ignored
    return False


def _last_match(rules: list[_GitRule], path: str) -> bool | None:
    """Whether the last matching rule ignores the path. Matches on a parent folder are skipped: it has been judged."""
    for pattern, ignores in reversed(rules):
        found = pattern.search(path)
        if found and (not found.groupdict().get("ps_d") or found.end("ps_d") == len(path)):
            return ignores
    return None


def _read_git_rules(file: Path) -> list[_GitRule]:
    """Read a rule file. As git does, skip a file that cannot be read and a line that makes no sense."""
    rules: list[_GitRule] = []
    with suppress(OSError):
        for line in os.fsdecode(file.read_bytes() if file.is_file() else b"").removeprefix("\ufeff").splitlines():
            if line.strip() and not line.startswith("#"):
                from pathspec import GitIgnoreSpec

                with suppress(ValueError, re.error):
                    patterns = GitIgnoreSpec.from_lines([line]).patterns
                    rules += [
                        (rule.regex, rule.include) for rule in patterns if rule.regex and rule.include is not None
                    ]
    return rules
