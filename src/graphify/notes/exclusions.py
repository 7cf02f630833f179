"""Files that the user keeps out of the graph: by Obsidian's "Excluded files", `.graphifyignore` or git's ignore rules.

Rules belong to the folder that states them, so they hold whether a scan starts in that folder, above it or below it.
"""

import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from graphify.errors import GraphifyError
from graphify.notes.exports import COPIES_LIST
from graphify.notes.obsidian_settings import config_folders
from graphify.notes.paths import kind_of, normalise
from graphify.settings import read_settings_file, vault_settings
from graphify.support.encoding import losslessly_decoded
from graphify.support.file_access import read_bytes, read_text
from graphify.support.paths import long_path, real_path

_Matcher = Callable[[str], object]

_NAMED_GROUP = re.compile(r"(?<!\\)\(\?<(?=\w+>)")  # as JavaScript spells it
_OWN_SETTINGS = (".graphify", ".graphifyignore")
PACKAGES = {"node_modules", "__pycache__"}  # folders of installed packages, which nobody wants in a graph

_GitRule = tuple[re.Pattern[str], bool]  # true if what it matches is ignored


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
        if folder and any(entry.name[0] == "." for entry in entries) and _has_settings(Path(on_disk)):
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


def _has_settings(folder: Path) -> bool:
    return any(os.path.exists(folder / name) for name in _OWN_SETTINGS) or bool(config_folders(folder))


def _rules_above(root: Path) -> list[_Rules]:
    found = []
    vault = root if config_folders(root) else None
    for folder in root.parents:
        if not _has_settings(folder):
            continue
        rules = _read_rules(folder)
        # A vault that the one around it leaves out as a whole is a vault of its own, and not a secret from itself.
        inner = _relative_folder(folder, vault) if vault else ""
        if inner and (rules.excludes(inner) or rules.generates(inner)):
            break
        found.append(rules._replace(prefix_to_add=_relative_folder(folder, root)))
        if config_folders(folder):
            vault = folder
    return found


def _relative_folder(above: Path, below: Path) -> str:
    return normalise(below.relative_to(above).as_posix()) + "/"


def _read_rules(folder: Path) -> _Rules:
    """Only the app knows which config folder it uses, so what any of them excludes is excluded."""
    matchers: list[_Matcher] = []
    all_file_types = False
    for app_file in (config / "app.json" for config in config_folders(folder)):
        try:
            app = json.loads(read_settings_file(app_file).strip() or "{}")
            matchers += [_obsidian_filter(entry.strip()) for entry in _excluded_entries(app) if entry.strip()]
        except (ValueError, RecursionError) as error:
            raise GraphifyError(f"{app_file}: cannot tell which files are excluded: {error}") from error
        all_file_types |= app.get("showUnsupportedFiles") is True
    return _Rules(
        matchers=matchers + _ignore_file(folder / ".graphifyignore"),
        generated=normalise(vault_settings(folder).generated_folder).lower() + "/",
        all_file_types=all_file_types,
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


class _GitRuleFile(NamedTuple):
    """Its rules see paths from its own folder, which may lie above the root or below it."""

    rules: list[_GitRule]
    prefix_to_add: str = ""
    prefix_to_remove: str = ""


class GitIgnoreRules:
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
        files = self._rules_by_folder[_parent(folder)]
        own = _exclude_files(self._root / folder) if folder and ".git" in names else []
        if ".gitignore" in names:
            own.append(long_path(self._root / folder / ".gitignore"))
        added = [_GitRuleFile(rules, prefix_to_remove=folder) for rules in map(_read_git_rules, own) if rules]
        self._rules_by_folder[folder] = files + added
        return self._rules_by_folder[folder]


def is_git_ignored(file: Path) -> bool:
    """Whether the repository that a file lies in ignores it. The file need not exist."""
    top = _repository_of(file.parent)
    return top is not None and GitIgnoreRules(top).ignores(file.relative_to(top).as_posix())


def _repository_of(folder: Path) -> Path | None:
    return next((parent for parent in (folder, *folder.parents) if os.path.exists(parent / ".git")), None)


def _exclude_files(top: Path) -> list[Path]:
    """The rules that a repository has besides its `.gitignore` files: the user's own, then the clone's."""
    from graphify.support.git import ask_git

    config = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    # Git's configuration has several files and conditional includes, so only git can tell what it says.
    users = (ask_git(top, "config", "--path", "--get", "core.excludesFile") or "").rstrip("\r\n")
    clones = ".git/info/exclude"
    if os.path.isfile(top / ".git"):  # a worktree or a submodule
        clones = (ask_git(top, "rev-parse", "--git-path", "info/exclude") or "").rstrip("\r\n")
    return [top / (users or os.path.join(config, "git", "ignore")), top / clones]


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
        for line in losslessly_decoded(read_bytes(file) if file.is_file() else b"").removeprefix("\ufeff").splitlines():
            if line.strip() and not line.startswith("#"):
                from pathspec import GitIgnoreSpec

                with suppress(ValueError, re.error):
                    parsed = GitIgnoreSpec.from_lines([line]).patterns
                    rules += [(rule.regex, rule.include) for rule in parsed if rule.regex and rule.include is not None]
    return rules


def is_withheld(file: Path) -> bool:
    """Whether git ignores the file, a vault around it excludes it, or it is a private note. It needs no scan.

    `file` is absolute and need not exist. A link is judged by both its ends. Unreadable settings make it true.
    """
    try:
        return any(
            _is_private_note(long_path(path))
            or Exclusions(long_path(path.parent)).excludes(normalise(path.name))
            or is_git_ignored(path)
            for path in {Path(os.path.abspath(file)), real_path(file)}
        )
    except (GraphifyError, OSError, ValueError):
        return True


def _is_private_note(file: Path) -> bool:
    if kind_of(file.name) != "note" or not file.is_file():
        return False
    from graphify.notes.privacy import is_private_note  # every scan loads this module, and none comes here

    return is_private_note(read_text(file, encoding="utf-8-sig", errors="replace"))
