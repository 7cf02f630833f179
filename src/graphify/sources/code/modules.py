"""Which files an import means, in each family of languages. A module is known by a key, which is mostly a path."""

import posixpath
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from graphify.sources.code.facts import Facts, Import, Symbol, cell_of
from graphify.sources.code.languages import LANGUAGES
from graphify.sources.code.scripts.config_files import ConfigFiles
from graphify.sources.code.scripts.imports import ImportResolver


class CodeFile:
    """A code file, with its stored facts."""

    def __init__(self, path: str, is_joined: bool, facts: Facts) -> None:
        self.path = path
        self.folder = posixpath.dirname(path)
        self.facts = facts
        self.repository = path.partition("/")[0] if is_joined else ""
        self.language = LANGUAGES[facts["language"]]
        self.names = facts["names"]
        self.symbols = [Symbol(*row) for row in facts["symbols"]]
        self.imports = [Import(*row) for row in facts["imports"]]
        self.package = next(iter(facts["packages"]), "")

    @property
    def is_notebook(self) -> bool:
        """Whether it is a notebook, whose names no other file can use."""
        return "cells" in self.facts

    def place(self, line: int) -> int:
        """Return how a line is cited: in a notebook by its cell."""
        return cell_of(self.facts["cells"], line) if self.is_notebook else line

    def folders(self) -> Iterator[str]:
        """Yield the folders from its own up to the top of its repository."""
        folder = self.folder
        yield folder
        while folder != self.repository:
            yield (folder := posixpath.dirname(folder))


def _join(*parts: str) -> str:
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


class Modules:
    """Finds imported modules. By default an import is a file's path: from the importer, or else a path's end."""

    endings: tuple[str, ...] = ("",)
    reexports = True  # what a file imports can be imported from it
    names_are_paths = False  # a module can be named with no import

    def __init__(self, files: list[CodeFile]) -> None:
        self.all = {file.path: file for file in files}
        self.files: dict[str, list[CodeFile]] = defaultdict(list)
        for file in files:
            self.files[self.home(file)].append(file)

    def home(self, file: CodeFile) -> str:
        """Return the key of the module that the file is part of."""
        return file.path

    def find(self, file: CodeFile, module: str) -> str | None:
        """Return the key of the module that the file imports by this name, or None if it is not the project's."""
        is_quoted = not module.startswith("<")
        # A variable in a shell path mostly stands for a folder nearby.
        path = re.sub(r"^<|^.*[$)}][^/]*/", "", module).replace('"', "")
        if is_quoted and (found := self._first(_join(folder, path) for folder in file.folders())):
            return found
        ending = "/" + re.sub(r"^(?:\.\.?/)+", "", path)
        others = [other for other in self._named.get(posixpath.basename(path), ()) if f"/{other.path}".endswith(ending)]
        if not is_quoted and "/" not in path:  # `<time.h>` is not just any time.h
            others = [other for other in others if other.folder == other.repository or other.folder.endswith("include")]
        return self._nearest(file, [other.path for other in others if other.repository == file.repository])

    def child(self, key: str, name: str) -> str | None:
        """Return the key of a submodule, or None."""
        return None

    @cached_property
    def _named(self) -> dict[str, list[CodeFile]]:
        named = defaultdict(list)
        for path, file in self.all.items():
            named[posixpath.basename(path)].append(file)
        return named

    def _first(self, stems: Iterable[str]) -> str | None:
        paths = ((stem + ending).lstrip("/") for stem in stems for ending in self.endings)
        return next((path for path in paths if path in self.all), None)

    def _nearest(self, file: CodeFile, paths: list[str]) -> str | None:
        """Return the path nearest to the file, or None if two are as near."""
        near = sorted((len(posixpath.commonpath([path, file.path])), path) for path in paths)
        return near[-1][1] if near and (len(near) == 1 or near[-2][0] < near[-1][0]) else None


class ScriptModules(Modules):
    """JavaScript and TypeScript. `folders` says where each repository is on disk, since its configuration is there."""

    def __init__(self, files: list[CodeFile], folders: Mapping[str, str], disk: ConfigFiles) -> None:
        super().__init__(files)
        self._found: dict[tuple[str, str], str | None] = {}
        self._on_disk: dict[str, str] = {}
        own: dict[str, list[str]] = defaultdict(list)
        for file in files:
            on_disk = posixpath.join(folders[file.repository], file.path.removeprefix(file.repository).lstrip("/"))
            self._on_disk[file.path] = on_disk
            own[file.repository].append(on_disk)
        self._in_graph = {on_disk: path for path, on_disk in self._on_disk.items()}
        self._resolvers = {name: ImportResolver(folders[name], own[name], self._in_graph, disk) for name in own}

    def find(self, file: CodeFile, module: str) -> str | None:
        if (key := (file.path, module)) not in self._found:
            line = next((row.line for row in file.imports if row.module == module), 0)
            is_required = "require(" in file.facts["lines"].get(str(line), "") or file.path.endswith(".cts")
            found = self._resolvers[file.repository].resolve(self._on_disk[file.path], module, is_required=is_required)
            self._found[key] = self._in_graph.get(found or "")
        return self._found[key]


class _Python(Modules):
    endings = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")

    def __init__(self, files: list[CodeFile]) -> None:
        super().__init__(files)
        self._found: dict[tuple[str, str], str | None] = {}

    def find(self, file: CodeFile, module: str) -> str | None:
        if (key := (file.folder, module)) not in self._found:
            self._found[key] = self._search(file, module)
        return self._found[key]

    def _search(self, file: CodeFile, module: str) -> str | None:
        names = module.lstrip(".").split(".")
        if dots := len(module) - len(module.lstrip(".")):
            folder = _join(file.folder, *[".."] * (dots - 1))
            return self._walk(self._init(folder) or f"{folder}/", filter(None, names))
        places = [folder for folder in file.folders() if not self._init(folder)]
        if names[0] in sys.stdlib_module_names:  # only a script's own folder comes before the library
            beside = self._first([_join(file.folder, names[0])]) if file.folder in places else None
            return self._walk(beside, names[1:])
        places += [_join(place, "src") for place in places]
        if found := self._first(_join(place, names[0]) for place in places):
            return self._walk(found, names[1:])
        for length in range(len(names), 0, -1):
            inits = self._packages.get(".".join(names[:length]), [])
            own = [path for path in inits if self.all[path].repository == file.repository]
            if found := self._nearest(file, own or inits):
                return self._walk(found, names[length:])
        folders = (_join(place, names[0]) for place in places)
        namespace = next((f"{folder}/" for folder in folders if folder in self._folders), None)
        return self._walk(namespace, names[1:])

    def child(self, key: str, name: str) -> str | None:
        folder, last = posixpath.split(key)
        if last and not last.startswith("__init__."):
            return None
        path = _join(folder, name)
        return self._first([path]) or (f"{path}/" if path in self._folders else None)

    def _walk(self, key: str | None, names: Iterable[str]) -> str | None:
        for name in names:
            key = key and self.child(key, name)
        return key

    def _init(self, folder: str) -> str | None:
        return path if (path := _join(folder, "__init__.py")) in self.all else None

    @cached_property
    def _folders(self) -> set[str]:
        return {folder for file in self.all.values() for folder in file.folders()}

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        """The `__init__` files of the outermost packages, by name."""
        packages = defaultdict(list)
        for path, file in self.all.items():
            if file.package and file.folder == file.repository:
                packages[file.package].append(path)
            elif file.package and not self._init(posixpath.dirname(file.folder)):
                packages[posixpath.basename(file.folder)].append(path)
        return packages


class _Go(Modules):
    reexports = False

    def home(self, file: CodeFile) -> str:
        return f"{file.folder}/_test" if file.package.endswith("_test") else f"{file.folder}/"

    def find(self, file: CodeFile, module: str) -> str | None:
        for folder in file.folders():
            paths = [_join(folder, "vendor", module)]
            if (name := self._names.get(folder)) is not None and f"{module}/".startswith(name):
                paths.append(_join(folder, module[len(name) :]))
            if found := next((f"{path}/" for path in paths if f"{path}/" in self.files), None):
                return found
        return None

    @cached_property
    def _names(self) -> dict[str, str]:
        """The import path of each folder that seems to hold a go.mod: the one under which most imports are found."""
        seen: dict[str, set[tuple[str, str]]] = defaultdict(set)
        uses = {(file.folder, row.module): file for file in self.all.values() for row in file.imports}
        for (own, module), file in uses.items():
            parts = module.split("/")
            for folder in file.folders():
                for at in range(len(parts) + 1):
                    found = self.files.get(f"{_join(folder, *parts[at:])}/")
                    is_other = found and (found[0].folder != own or file.package.endswith("_test"))
                    if found and is_other and (parts[at:] or (at > 1 and found[0].package == package_name(module))):
                        seen[folder].add(("".join(f"{part}/" for part in parts[:at]), module))
        names = {}
        for folder, pairs in seen.items():
            votes = Counter(name for name, _ in pairs)
            # Only the standard library has no name, and a few of its packages' names prove nothing.
            if fit := [(count, -len(name), name) for name, count in votes.items() if name or count > 9]:
                names[folder] = max(fit)[2]
        return names


class _Java(Modules):
    reexports = False
    names_are_paths = True

    def home(self, file: CodeFile) -> str:
        return f"{file.repository}/{file.package}" if file.package else f"{file.folder}//"

    def find(self, file: CodeFile, module: str) -> str | None:
        return key if (key := f"{file.repository}/{module}") in self._packages else None

    def child(self, key: str, name: str) -> str | None:
        return inner if (inner := f"{key}.{name}") in self._packages else None

    @cached_property
    def _packages(self) -> set[str]:
        return {key.rsplit(".", cut)[0] for key in self.files for cut in range(key.count(".") + 1)}


class _Rust(Modules):
    endings = (".rs", "/mod.rs")
    names_are_paths = True

    def find(self, file: CodeFile, module: str) -> str | None:
        if module.startswith("./"):  # `mod name;`, which in a test or an example is a file beside it
            return self.child(file.path, module[2:]) or self._first([_join(file.folder, module)])
        if module == "crate":
            return next(filter(None, map(self._root, file.folders())), file.path)
        if module in ("self", "super"):
            return file.path if module == "self" else self.child(file.path, module)
        if module in ("std", "core", "alloc"):
            return None
        return self._nearest(file, self._crates[file.repository, module])

    def child(self, key: str, name: str) -> str | None:
        is_folder = posixpath.basename(key) in ("mod.rs", "lib.rs", "main.rs")
        own = posixpath.dirname(key) if is_folder else key.removesuffix(".rs")
        if name == "super":
            return self._first([posixpath.dirname(own)]) or self._root(posixpath.dirname(own))
        return self._first([_join(own, name)])

    def _root(self, folder: str) -> str | None:
        return self._first([_join(folder, "lib"), _join(folder, "main")])

    @cached_property
    def _crates(self) -> dict[tuple[str, str], list[str]]:
        """A crate is taken to have the name of its folder."""
        crates = defaultdict(list)
        for path, file in self.all.items():
            if posixpath.basename(path) == "lib.rs":
                crates[file.repository, re.sub(r"-\d+\.\d.*", "", file.package).replace("-", "_")].append(path)
        return crates


def package_name(path: str) -> str:
    """Return Go's usual name for the package at a path: `yaml` for `x.org/go-yaml.v3` and `x.org/yaml/v3`."""
    return re.sub(r"[./]v\d+$|[.-]go$", "", path).rpartition("/")[2].rpartition("-")[2]


RULES: dict[str, type[Modules]] = {"python": _Python, "go": _Go, "java": _Java, "rust": _Rust}
