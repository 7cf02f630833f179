"""Resolve an import as TypeScript does, but to the source that a package is built from, and not to its output."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from graphify.sources.code.scripts.config_files import ConfigFiles, texts
from graphify.sources.code.scripts.packages import Package, Packages, export_targets, split_specifier
from graphify.sources.code.scripts.patterns import best_pattern, folders_up, join
from graphify.sources.code.scripts.tsconfig import TsConfig, TsConfigs

_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts")
# TypeScript imports x.ts as x.js.
_WRITTEN_FOR = {
    ".js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    ".jsx": (".tsx", ".ts", ".jsx", ".js", ".d.ts"),
    ".mjs": (".mts", ".mjs", ".d.mts"),
    ".cjs": (".cts", ".cjs", ".d.cts"),
}
_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
_RELATIVE = re.compile(r"\.\.?(?:/|$)")
_USUAL_ALIAS = re.compile(r"^[@~#]/")
_OUTPUT_FOLDER = re.compile(r"(?:dist|build|lib|out|output|types?|typings|dts|[cm]js|esm?\d*|umd)(?:[-_.]\w+)?")
_OUTPUT_SUFFIX = re.compile(r"(?:\.(?:d|min|esm?|cjs|umd|module|modern))*\.[cm]?[jt]sx?$")
_ENTRY_FIELDS = ("source", "types", "typings", "main", "module")


class _Importer(NamedTuple):
    folder: str
    configs: Sequence[TsConfig]
    conditions: set[str]


class ImportResolver:
    """Resolves the imports of the scripts in `root` to any of the graph's `files`. All paths are absolute."""

    def __init__(self, root: str, scripts: Sequence[str], files: Collection[str], disk: ConfigFiles) -> None:
        self._root = root
        self._files = files
        # What is built may be a part of a repository, with its configuration above it.
        top = next(filter(disk.is_repository, folders_up(root, top="")), root)
        self._folders = {above for folder in set(map(posixpath.dirname, files)) for above in folders_up(folder, top)}
        self._packages = Packages(disk, top, self._folders)
        self._configs = TsConfigs(disk, self._packages, top)
        self._governing = {file: self._configs.governing(file) for file in scripts}
        for folder in sorted(set(map(posixpath.dirname, scripts))):
            list(self._packages.around(folder))  # a damaged one is named even if no import needs it yet

    def resolve(self, file: str, specifier: str, *, is_required: bool) -> str | None:
        """Return the file that is imported, or None if it is not in the graph. `is_required` is for `require()`."""
        configs = self._governing[file]
        conditions = {"types", "node", "require" if is_required else "import"}
        conditions.update(name for config in configs[:1] for name in config.names("customConditions"))
        importer = _Importer(posixpath.dirname(file), configs, conditions)
        specifier = specifier.partition("?")[0]  # a bundler's option, as in `./job?worker`
        if _RELATIVE.match(specifier):
            path = join(importer.folder, specifier)
            if path in self._files and not file.endswith((".ts", ".tsx", ".mts", ".cts")):
                return path
            return self._relative(importer, path, is_folder=posixpath.basename(specifier) in ("", ".", ".."))
        return (
            self._first(importer, _mapped(configs, specifier))
            or self._private(importer, specifier)
            or self._of_package(importer, specifier)
            or self._first(importer, self._usual_places(importer, specifier))
        )

    def _relative(self, importer: _Importer, path: str, is_folder: bool) -> str | None:
        """`rootDirs` lays several folders over each other."""
        roots = [root for config in importer.configs[:1] for root in config.places("rootDirs")]
        own = max((root for root in roots if path.startswith(f"{root}/")), key=len, default=None)
        paths = [path, *(root + path.removeprefix(own) for root in roots if own)]
        return self._folder(importer, path) if is_folder else self._first(importer, paths)

    def _private(self, importer: _Importer, specifier: str) -> str | None:
        """Resolve `#name` by the `imports` of the nearest package."""
        package = next(self._packages.around(importer.folder), None) if specifier.startswith("#") else None
        if package is None:
            return None
        targets = export_targets(package.manifest.get("imports"), specifier, importer.conditions)
        if targets and not targets[0].startswith("./"):
            return self._of_package(importer, targets[0])
        return self._entry(importer, package, targets)

    def _of_package(self, importer: _Importer, specifier: str) -> str | None:
        name, subpath = split_specifier(specifier)
        if (package := self._packages.named(importer.folder, name)) is None:
            return None
        if package.manifest.get("exports") is not None:
            targets = export_targets(package.manifest["exports"], subpath, importer.conditions)
        elif subpath == ".":
            targets = [*_main_entries(package), "index"]
        else:
            return self._entry(importer, package, [subpath]) or self._folder(importer, join(package.folder, subpath))
        found = self._entry(importer, package, targets)
        if not found and targets and subpath == ".":  # a bundle is mostly named after its package
            return self._file(importer, join(package.folder, "src/index"))
        return found

    def _entry(self, importer: _Importer, package: Package, targets: list[str]) -> str | None:
        """Return the source of the first target that has one. A declaration file is the last resort."""
        paths = [join(package.folder, target) for target in targets]
        stated = [one for path in paths for one in (*self._compiled_from(package, path), path)]
        usual = [one for path in paths for one in _usual_sources(package.folder, path)]
        files = (self._file(importer, one) or self._file(importer, f"{one}/index") for one in stated + usual)
        return min(filter(None, files), key=lambda file: file.endswith(_DECLARATIONS), default=None)

    def _compiled_from(self, package: Package, path: str) -> Iterator[str]:
        """Yield where the package's `outDir` and `rootDir` say that the source of a built file is."""
        for name in ("tsconfig.json", "tsconfig.build.json") if package.folder in self._folders else ():
            for config in self._configs.projects(join(package.folder, name)):
                roots = config.places("rootDir") or [*config.places("include")[:1], config.folder]
                for output in config.places("outDir") + config.places("declarationDir"):
                    if path.startswith(f"{output}/"):
                        stem = _OUTPUT_SUFFIX.sub("", path.removeprefix(output))
                        yield from (root.partition("/*")[0] + stem for root in roots)

    def _usual_places(self, importer: _Importer, specifier: str) -> Iterator[str]:
        """Yield where an alias mostly leads that only a bundler's configuration defines, which is code and not read."""
        if _USUAL_ALIAS.match(specifier):
            is_open = not any(best_pattern(config.paths.keys() - {"*"}, specifier) for config in importer.configs)
        else:
            name, subpath = split_specifier(specifier)
            is_open = subpath != "." and not importer.configs and not specifier.startswith(("@", "/"))
            is_open = is_open and all(one.wanted(name) is None for one in self._packages.around(importer.folder))
        for folder in folders_up(importer.folder, self._root) if is_open else ():
            yield from (join(folder, source, _USUAL_ALIAS.sub("", specifier)) for source in ("src", "."))

    def _first(self, importer: _Importer, paths: Iterable[str]) -> str | None:
        return next(filter(None, (self._file(importer, path) or self._folder(importer, path) for path in paths)), None)

    def _file(self, importer: _Importer, path: str) -> str | None:
        stem, written = posixpath.splitext(path)
        choices = [(stem, suffix) for suffix in _WRITTEN_FOR.get(written, [written])]
        choices += [(path, suffix) for suffix in _SUFFIXES]
        variants = [name for config in importer.configs[:1] for name in config.names("moduleSuffixes")]
        files = (start + variant + suffix for start, suffix in choices for variant in variants or [""])
        return next((file for file in files if file in self._files), None)

    def _folder(self, importer: _Importer, folder: str) -> str | None:
        if folder not in self._folders:
            return None
        package = self._packages.at(folder)
        main = self._entry(importer, package, _main_entries(package)) if package else None
        return main or self._file(importer, join(folder, "index"))


def _main_entries(package: Package) -> list[str]:
    return [entry for field in _ENTRY_FIELDS for entry in texts(package.manifest.get(field))]


def _mapped(configs: Iterable[TsConfig], specifier: str) -> Iterator[str]:
    """Yield where `paths` leads, or `baseUrl` if no pattern fits."""
    for config in configs:
        if best := best_pattern(config.paths, specifier):
            pattern, star = best
            yield from (posixpath.normpath(target.replace("*", star, 1)) for target in config.paths[pattern])
        elif config.base_url:
            yield join(config.base_url, specifier)


def _usual_sources(package: str, path: str) -> Iterator[str]:
    """Yield `src/a` and the like for `dist/esm/a.js`."""
    parts = _OUTPUT_SUFFIX.sub("", path.removeprefix(f"{package}/")).split("/")
    while len(parts) > 1 and _OUTPUT_FOLDER.fullmatch(parts[0]):
        parts = parts[1:]
        yield from (join(package, source, *parts) for source in ("src", "source", "lib", "."))
