"""tsconfig.json and jsconfig.json: what each says once `extends` is followed, and which one governs a file."""

import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from graphify.sources.code.scripts.config_files import Config, ConfigFiles, mapping, texts
from graphify.sources.code.scripts.packages import Packages, export_targets, split_specifier
from graphify.sources.code.scripts.patterns import folders_up, join, matches_glob

MAX_EXTENDS = 50
_CONFIG_DIR = "${configDir}"
# Each option with the folder of the file that set it, since its paths start from there.
_Options = dict[str, tuple[Any, str]]


class TsConfig:
    """One project's options, with absolute paths."""

    def __init__(self, path: str, options: _Options) -> None:
        self.folder = posixpath.dirname(path)
        self._options = options
        self.base_url = next(iter(self.places("baseUrl")), None)
        paths, folder = options.get("paths", (None, ""))
        self.paths = {
            pattern: [self._absolute(target, self.base_url or folder) for target in texts(targets)]
            for pattern, targets in mapping(paths).items()
        }

    def names(self, option: str) -> list[str]:
        """Return the strings of an option."""
        return texts(self._options.get(option, (None, ""))[0])

    def places(self, option: str) -> list[str]:
        """Return the files, folders or globs of an option."""
        return [self._absolute(path, self._options[option][1]) for path in self.names(option)]

    def includes(self, file: str) -> bool:
        """Return whether `files`, `include` and `exclude` make the file part of the project."""
        files, included, excluded = self._scope
        if file in files:
            return True
        is_included = any(matches_glob(glob, file) for glob in included)
        return is_included and not any(matches_glob(glob, file) for glob in excluded)

    @cached_property
    def _scope(self) -> tuple[set[str], list[str], list[str]]:
        is_listed = "files" in self._options or "include" in self._options
        included = self.places("include") if is_listed else [self.folder]
        return set(self.places("files")), _globs(included), _globs(self.places("exclude"))

    def _absolute(self, path: str, folder: str) -> str:
        if path.startswith(_CONFIG_DIR):
            return join(self.folder, "." + path.removeprefix(_CONFIG_DIR))
        return join(folder, path)


def _globs(places: list[str]) -> list[str]:
    """A folder stands for all that is in it, and a bracket is only a bracket."""
    return [place.replace("[", "[[]") + "/**" for place in places]


class TsConfigs:
    """The projects of one repository, whose highest folder is `top`."""

    def __init__(self, disk: ConfigFiles, packages: Packages, top: str) -> None:
        self._disk = disk
        self._packages = packages
        self._top = top
        self._options: dict[str, _Options] = {}
        self._projects: dict[str, list[TsConfig]] = {}
        self._configs: dict[str, TsConfig] = {}

    def governing(self, file: str) -> list[TsConfig]:
        """Return the nearest project that includes the file; and the nearest of all, which bundlers go by."""
        nearest: list[TsConfig] = []
        for folder in folders_up(posixpath.dirname(file), self._top):
            projects = self.projects(join(folder, "tsconfig.json")) + self.projects(join(folder, "jsconfig.json"))
            if owner := next((project for project in projects if project.includes(file)), None):
                return [owner, *nearest]
            nearest = nearest or [project for project in projects if project.folder == folder]
        return nearest

    def projects(self, path: str) -> list[TsConfig]:
        """Return the projects that a config refers to, at any depth, and then its own, if the file is there."""
        if path not in self._projects:
            paths = [path] if self._disk.read(path) is not None else []
            for one in paths:  # the list grows on the way
                paths += [other for other in dict.fromkeys(self._references(one)) if other not in paths]
            self._projects[path] = list(map(self._config, paths[1:] + paths[:1]))
        return self._projects[path]

    def _config(self, path: str) -> TsConfig:
        if path not in self._configs:
            self._configs[path] = TsConfig(path, self._inherited(path, ()))
        return self._configs[path]

    def _references(self, path: str) -> Iterator[str]:
        references = mapping(self._disk.read(path, quietly=True)).get("references")
        for reference in references if isinstance(references, list) else ():
            for written in texts(mapping(reference).get("path")):
                target = join(posixpath.dirname(path), written)
                if found := self._first([target if target.endswith(".json") else join(target, "tsconfig.json")]):
                    yield found

    def _inherited(self, path: str, heirs: tuple[str, ...]) -> _Options:
        """Return a config's options over those of its bases. An option is replaced whole, and `null` clears it."""
        if path in heirs or len(heirs) > MAX_EXTENDS:
            cause = "in a circle" if path in heirs else f"more than {MAX_EXTENDS} levels deep"
            self._disk.problems[heirs[-1]] = f"extends other files {cause}; that `extends` is ignored"
            return {}
        if path not in self._options:
            config: Config = self._disk.read(path) or {}
            folder = posixpath.dirname(path)
            options: _Options = {}
            for written in texts(config.get("extends")):
                if base := self._first(self._bases(folder, written.replace("\\", "/"))):
                    options |= self._inherited(base, (*heirs, path))
                elif written.startswith(("./", "../")) and "node_modules" not in written:
                    self._disk.problems[path] = "extends a file that is not there; imports are resolved without that"
            scope = {name: config[name] for name in ("files", "include", "exclude") if config.get(name) is not None}
            own = mapping(config.get("compilerOptions")) | scope
            self._options[path] = options | {name: (value, folder) for name, value in own.items()}
        return self._options[path]

    def _bases(self, folder: str, written: str) -> list[str]:
        """Return the files that an entry of `extends` may mean."""
        if written.startswith(("./", "../", "/")):
            return [join(folder, written), join(folder, f"{written}.json")]
        name, subpath = split_specifier(written)
        if (package := self._packages.named(folder, name)) is None:
            return []
        if package.manifest.get("exports") is not None:
            targets = export_targets(package.manifest["exports"], subpath, {"node", "require", "types"})
        elif subpath == ".":
            targets = [*texts(package.manifest.get("tsconfig")), "tsconfig.json"]
        else:
            targets = [subpath, f"{subpath}.json", f"{subpath}/tsconfig.json"]
        return [join(package.folder, target) for target in targets if target.endswith(".json")]

    def _first(self, paths: Iterable[str]) -> str | None:
        return next((path for path in paths if self._disk.read(path, quietly=True) is not None), None)
