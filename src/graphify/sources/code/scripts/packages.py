"""package.json: which packages a workspace has, which of them a name means, and what `exports` and `imports` say."""

import posixpath
import re
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from graphify.sources.code.scripts.config_files import Config, ConfigFiles, mapping, texts
from graphify.sources.code.scripts.patterns import best_pattern, expand_braces, folders_up, join, matches_glob
from graphify.sources.code.scripts.versions import satisfies

_DEPENDENCIES = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
_LINKED = re.compile(r"(?:file:|link:|portal:|workspace:(?=\.)|(?=\.\.?/))(.+)")
_ALIASED = re.compile(r"workspace:(@?[^@]+)@.*")


class Package(NamedTuple):
    """A folder with a package.json."""

    folder: str
    manifest: Config

    def wanted(self, name: str) -> str | None:
        """Return the range or address under which it depends on a package, or None if it does not."""
        found = (text for kind in _DEPENDENCIES for text in texts(mapping(self.manifest.get(kind)).get(name)))
        return next(found, None)


class _Workspace(NamedTuple):
    folders: set[str]
    by_name: dict[str, Package]


class Packages:
    """The packages of one repository, whose highest folder is `top`. `code_folders` have code in or below them."""

    def __init__(self, disk: ConfigFiles, top: str, code_folders: Collection[str]) -> None:
        self._disk = disk
        self._top = top
        self._code_folders = code_folders
        self._workspaces: dict[str, _Workspace | None] = {}

    def at(self, folder: str) -> Package | None:
        """Return the package that a folder is, if it is one."""
        # A folder with no code in the graph may be one that the user has excluded, so no warning names it.
        manifest = self._disk.read(join(folder, "package.json"), quietly=folder not in self._code_folders)
        return None if manifest is None else Package(folder, manifest)

    def around(self, folder: str) -> Iterator[Package]:
        """Yield the packages that a folder is in, the nearest first."""
        return filter(None, map(self.at, folders_up(folder, self._top)))

    def named(self, folder: str, name: str) -> Package | None:
        """Return the package that code in a folder gets by this name, or None if that is a published one."""
        around = list(self.around(folder))
        if around and around[0].manifest.get("name") == name and around[0].manifest.get("exports") is not None:
            return around[0]
        user = next((package for package in around if package.wanted(name) is not None), None)
        wanted = (user and user.wanted(name)) or ""
        if user and (linked := _LINKED.fullmatch(wanted)):
            return self.at(join(user.folder, linked[1]))
        if aliased := _ALIASED.fullmatch(wanted):
            name = aliased[1]
        for workspace in filter(None, map(self._workspace, folders_up(folder, self._top))):
            if package := workspace.by_name.get(name):
                is_ours = user is None or (user.folder in workspace.folders and _accepts(wanted, package))
                return package if is_ours else None
        return None

    def _workspace(self, root: str) -> _Workspace | None:
        if root not in self._workspaces:
            self._workspaces[root] = None
            if globs := self._globs(root):
                folders = {root, *self._members(root, globs)}
                packages = filter(None, map(self.at, sorted(folders, reverse=True)))
                by_name = {name: package for package in packages for name in texts(package.manifest.get("name"))}
                self._workspaces[root] = _Workspace(folders, by_name)
        return self._workspaces[root]

    def _globs(self, root: str) -> list[str]:
        if pnpm := self._disk.read(join(root, "pnpm-workspace.yaml")):
            # For pnpm a negation holds wherever it stands.
            return sorted(texts(pnpm.get("packages")), key=lambda glob: glob.startswith("!"))
        package = self.at(root)
        listed = package.manifest.get("workspaces") if package else None
        return texts(listed.get("packages") if isinstance(listed, dict) else listed)

    def _members(self, root: str, globs: list[str]) -> set[str]:
        members: set[str] = set()
        for written in globs:
            for glob in map(posixpath.normpath, expand_braces(written.removeprefix("!"))):
                if written.startswith("!"):
                    members = {one for one in members if not matches_glob(glob, posixpath.relpath(one, root))}
                else:
                    members |= self._folders_matching(root, glob)
        return members

    def _folders_matching(self, root: str, glob: str) -> set[str]:
        found = {root}
        for part in glob.split("/"):
            if part == "**":  # only where there is code, so that no build's output is walked through
                inner = {one for one in self._code_folders if not found.isdisjoint(folders_up(one, root))}
                found |= inner | self._children(found | inner, "*")
            elif re.search(r"[*?\[]", part):
                found = self._children(found, part)
            else:
                found = {join(folder, part) for folder in found}
        return found

    def _children(self, folders: set[str], glob: str) -> set[str]:
        return {join(one, name) for one in folders for name in self._disk.subfolders(one) if fnmatchcase(name, glob)}


def _accepts(wanted: str, package: Package) -> bool:
    """Return whether a dependency that is written so is met by the workspace's own package."""
    if wanted.startswith(("workspace:", "catalog:")):
        return True
    is_address = ":" in wanted or "/" in wanted  # such as `npm:other@1` or `user/repository`
    return not is_address and satisfies("".join(texts(package.manifest.get("version"))), wanted)


def split_specifier(specifier: str) -> tuple[str, str]:
    """Return `@acme/ui` and `./button` for `@acme/ui/button`. The package's main entry is `.`."""
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join([".", *parts[length:]])


def export_targets(exports: object, subpath: str, conditions: Collection[str]) -> list[str]:
    """Return what `exports` or `imports` offers for a subpath: first under these conditions, then under any other."""
    table = mapping(exports)
    if not any(key.startswith((".", "#")) for key in table):
        table = {".": exports}
    if (best := best_pattern(table, subpath, longest_wins=True)) is None:
        return []
    pattern, star = best
    met: list[str] = []
    others: list[str] = []
    waiting = [(table[pattern], True)]
    while waiting:
        target, is_met = waiting.pop()
        if target is None and is_met and not met:  # the package withholds it
            return []
        if isinstance(target, str):
            (met if is_met else others).append(target.replace("*", star))
        elif isinstance(target, list):
            waiting += [(item, is_met) for item in reversed(target) if item is not None]
        elif isinstance(target, dict):
            waiting += [(target[key], is_met and (key == "default" or key in conditions)) for key in reversed(target)]
    return met + others
