"""Make the nodes and edges of code: symbols, and what contains, imports, calls and inherits what."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath

import orjson

from graphify.index import code_configs
from graphify.index.database import Index
from graphify.index.linkers import DerivedEdge, replace_edges, replace_nodes
from graphify.index.queries.graph import HAS_CODE, DerivedNode
from graphify.sources.code.facts import CALL, SHOWN, SYMBOL
from graphify.sources.code.modules import RULES, CodeFile, Modules, ScriptModules
from graphify.sources.code.resolve import CodeResolver, Guesses, Value
from graphify.sources.code.scripts.config_files import ConfigFiles

_LINKER = "code"
_GUESS_SCORE = 0.6  # the score of a match by name alone, which several candidates share
# An edge before duplicates are merged: source, target, relation, line, score and how often.
_RawEdge = tuple[str, str, str, int, float, int]


def update(index: Index, changed: Collection[str]) -> None:
    """Resolve all code again, since any file can change what a name means in any other. That is the quick part."""
    # A changed file gets a higher id than any before.
    state = str(index.execute(f"SELECT count(*), max(id) FROM facts WHERE {HAS_CODE}").fetchone())
    if index.read_meta("code") == state:
        return
    families: dict[str, list[CodeFile]] = defaultdict(list)
    code = f"files JOIN facts USING (id) WHERE {HAS_CODE} AND facts != 'null'"
    for path, is_joined, facts in index.execute(f"SELECT path, joined, facts FROM {code} ORDER BY path"):
        if "language" in (found := orjson.loads(facts)):  # a notebook or a page may have only text
            file = CodeFile(path, is_joined, found)
            families[file.language.family].append(file)
    disk = ConfigFiles()
    folders = code_configs.stored_folders(index)
    linked = [
        _LanguageFamily(ScriptModules(files, folders, disk) if name == "script" else RULES.get(name, Modules)(files))
        for name, files in families.items()
    ]
    replace_nodes(index, _LINKER, [node for files in families.values() for file in files for node in _nodes(file)])
    replace_edges(index, _LINKER, [edge for family in linked for edge in family.edges()])
    code_configs.store(index, disk)
    index.write_meta("code", state)


def _nodes(file: CodeFile) -> Collection[DerivedNode]:
    nodes: dict[str, DerivedNode] = {}
    for name, kind, line, _, text, *_ in file.symbols:
        if kind in SHOWN and name not in nodes:
            label = ".".join(name.split(".")[-2 if kind == "method" else -1 :])
            place = file.place(line)
            nodes[name] = DerivedNode(f"{file.path}::{name}", "symbol", label, file.path, place, type=kind, text=text)
    return nodes.values()


class _LanguageFamily:
    """Resolves the names in files whose languages can import each other."""

    def __init__(self, modules: Modules) -> None:
        self._modules = modules
        self._resolver = CodeResolver(modules)
        self._ids = {
            path: [f"{path}::{symbol.name}" if symbol.type in SHOWN else "" for symbol in file.symbols]
            for path, file in modules.all.items()
        }
        self._foreign: set[tuple[str, str]] = set()
        self._unresolved: dict[str, list[tuple[str, str, str, int, int]]] = defaultdict(list)

    def edges(self) -> Iterator[DerivedEdge]:
        files = self._modules.all.values()
        calls = [[*self._calls(file)] for file in files]
        guesses = Guesses(files, self._foreign)
        for file, raw_edges in zip(files, calls, strict=True):
            raw_edges += self._imports(file, {target.partition("::")[0] for _, target, *_ in raw_edges})
            raw_edges += [*self._structure(file), *self._guessed(file, guesses)]
            yield from _counted(file, raw_edges)

    def _id(self, value: Value) -> str:
        return self._ids[value.key][value.number] if value.kind == "symbol" else ""

    def _owner(self, file: CodeFile, number: int) -> str:
        """Return the id of the nearest enclosing symbol that is a node, or else the file's."""
        ids = self._ids[file.path]
        while number >= 0 and not ids[number]:
            number = file.symbols[number].parent
        return ids[number] if number >= 0 else file.path

    def _structure(self, file: CodeFile) -> Iterator[_RawEdge]:
        value = self._resolver.value
        for number, (symbol, own) in enumerate(zip(file.symbols, self._ids[file.path], strict=True)):
            if own:
                is_added = symbol.parent >= 0 and file.symbols[symbol.parent].type == "extension"
                owner = self._id(value(file, f"{SYMBOL}{symbol.parent}")) if is_added else ""
                if owner:
                    yield owner, own, "contains", symbol.line, 1, 1
                if not owner.startswith(f"{file.path}::"):
                    yield self._owner(file, symbol.parent), own, "contains", symbol.line, 1, 1
            for chain, line in symbol.bases:
                subclass = self._id(value(file, f"{SYMBOL}{number}"))
                base = self._id(self._resolver.callee(value(file, chain, symbol.parent)))
                if subclass and base and subclass != base:
                    yield subclass, base, "inherits", line, 1, 1

    def _imports(self, file: CodeFile, called: set[str]) -> Iterator[_RawEdge]:
        for number, statement in enumerate(file.imports):
            if not statement.line:
                continue
            values = self._resolver.imported(file, number)
            targets = [self._id(values[-1])]
            if modules := [value.key for value in values if value.kind == "module"]:
                files = [other.path for other in self._modules.files.get(modules[-1], ())]
                if self._modules.reexports:
                    targets += files
                elif values[-1].kind == "module":  # a package: the files that are called, or else one to stand for it
                    used = [path for path in files if path in called]
                    targets += used or sorted(files, key=_representative_order)[:1]
                else:
                    targets += [value.key for value in values if value.kind == "symbol"][:1]
            for target in targets:
                if target and target.partition("::")[0] != file.path:
                    yield file.path, target, "imports", statement.line, 1, 1

    def _calls(self, file: CodeFile) -> Iterator[_RawEdge]:
        resolver = self._resolver
        for inside, chain, line, times in file.facts["calls"]:
            value = resolver.callee(resolver.value(file, chain, inside))
            before, _, name = chain.rpartition(" ")
            if target := self._id(value):
                yield self._owner(file, inside), target, "calls", line, 1, times
            elif value.kind == "outside":
                self._foreign.add((file.repository, name))
            elif value.kind == "undefined" and file.language.has_globals:
                self._unresolved[file.path].append((self._owner(file, inside), "function", name, line, times))
            elif before and name != CALL and value.kind == "unknown" and not self._is_field(file, before, inside):
                self._unresolved[file.path].append((self._owner(file, inside), "method", name, line, times))

    def _is_field(self, file: CodeFile, owner: str, inside: int) -> bool:
        """Return whether `owner` is a known object. A call on that is not to some other class's method."""
        return self._resolver.value(file, owner, inside).kind in ("instance", "module")

    def _guessed(self, file: CodeFile, guesses: Guesses) -> Iterator[_RawEdge]:
        for source, kind, name, line, times in self._unresolved[file.path]:
            ids = guesses.candidates(file, kind, name)
            yield from ((source, node, "calls", line, _GUESS_SCORE / len(ids), times) for node in ids if node != source)


def _representative_order(path: str) -> tuple[bool, bool, int]:
    """Sort first the file that best stands for its package: the one named after it."""
    file = PurePosixPath(path)
    return file.stem not in (file.parent.name, "doc"), file.stem.endswith("_test"), len(path)


def _counted(file: CodeFile, raw_edges: list[_RawEdge]) -> Iterator[DerivedEdge]:
    """Yield one edge for each pair and relation, which cites the first of its surest lines."""
    edges: dict[tuple[str, str, str], tuple[float, int, int]] = {}
    for source, target, relation, line, score, times in raw_edges:
        old = edges.get(key := (source, target, relation))
        if old is None or score > old[0]:
            edges[key] = score, line, times
        elif score == old[0]:
            edges[key] = score, min(line, old[1]), old[2] + (times if relation == "calls" else 0)
    for key, (score, line, times) in edges.items():
        confidence = "EXTRACTED" if score == 1 else "INFERRED" if score == _GUESS_SCORE else "AMBIGUOUS"
        context = file.facts["lines"][str(line)]
        yield DerivedEdge(*key, file.path, file.place(line), context, confidence, round(score, 2), times)
