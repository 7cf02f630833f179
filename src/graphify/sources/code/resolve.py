"""Resolve chains across the files of one family of languages, and guess by name the calls that stay unresolved."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from graphify.sources.code.facts import BASES, CALL, DECLARED, DEFAULT, EVERYTHING, IMPORT, OUTSIDE, SYMBOL, UNKNOWN
from graphify.sources.code.modules import CodeFile, Modules

_MAX_DEPTH = 60  # of names that stand for names, well within Python's stack
_MAX_ANCESTORS = 100
MAX_CANDIDATES = 3
_COMMON = """abs accept add addall all and any append apply args assert at back begin bind build bytes call cancel cap
cast catch cd check clear clone close cmp collect commit compare compareto compile concat connect contains containskey
copy count create data debug decode default delete describe destroy difference discard done drop dump dumps each echo
emit empty encode end endswith entries eq equal equals err error eval every exec execute exists exit expect extend
fetch fill filter finally find first flatten flush fmt foreach format free from front get getattr getmessage getname
gettype getvalue group handle has hash hashcode hasnext help id includes index indexof info init insert intersection
into is isempty isfile isdir it items iter iterator join json key keys kind last len length list load loads lock log
lower main make map match matches max merge min mkdir move name new next none ok on once open or parse path peek pop
popitem popleft print printf println process push pushback put range read readline readlines recv reduce register
reject release remove render replace require reset resolve result reverse run save search seek send set setdefault
settimeout setup setvalue shift size slice some sort splice split start startswith status step stop str stream string
strip sub sum swap take tell test text then tojson tolist tostring trim type union unlock unshift unwrap update upper
usage use valid validate value valueof values visit wait walk warn warning with wrap write writeline asref asstr"""
COMMON = frozenset(_COMMON.split())


class Value(NamedTuple):
    """What a chain resolves to."""

    kind: str  # module, symbol, instance, bases, unknown, outside or undefined
    key: str = ""  # a module's key, or the path of a symbol's file
    number: int = 0


_UNKNOWN = Value("unknown")
_OUTSIDE = Value("outside")
_UNDEFINED = Value("undefined")
_Limit = frozenset[str] | None


class CodeResolver:
    """Resolves the chains in the files of one family of languages."""

    def __init__(self, modules: Modules) -> None:
        self._modules = modules
        self._files = modules.all
        self._depth = 0
        self._values: dict[tuple[str, str, int], Value] = {}
        self._members: dict[tuple[Value, str], Value] = {}
        self._ancestors: dict[Value, list[Value]] = {}
        self._closures: dict[str, dict[str, list[tuple[int, _Limit]]]] = {}
        self._definers: dict[str, dict[str, list[CodeFile]]] = defaultdict(dict)  # by name and module
        self._namespaces: set[str] = set()
        for file in self._files.values():
            home = modules.home(file)
            for name, chain in file.names.items():
                if modules.reexports or not chain.startswith(IMPORT):
                    self._definers[name].setdefault(home, []).append(file)
            if file.language.has_globals:
                self._namespaces.update(name for package in file.facts["packages"] for name in package.split("::"))
        self._classes: dict[Value, Value] = {}  # of each extension
        self._extensions: dict[Value, list[Value]] = defaultdict(list)
        self._attach_extensions()

    def _attach_extensions(self) -> None:
        found = {
            Value("symbol", path, number): self.value(file, symbol.gives)
            for path, file in self._files.items()
            for number, symbol in enumerate(file.symbols)
            if symbol.type == "extension"
        }
        for extension, owner in found.items():
            if owner.kind == "symbol" and owner not in found:
                self._classes[extension] = owner
                self._extensions[owner].append(extension)
        if found:  # what was worked out so far did not know of them
            for known in (self._values, self._members, self._ancestors):
                known.clear()

    def value(self, file: CodeFile, chain: str, inside: int = -1) -> Value:
        """Return what a chain means in the file. `inside` is the symbol in which it is written."""
        key = file.path, chain, inside if file.language.sees_members else -1
        if (known := self._values.get(key)) is not None:
            return known
        if self._depth > _MAX_DEPTH:
            return _UNKNOWN
        self._values[key] = _UNKNOWN  # for a name that leads back to itself
        self._depth += 1
        before, _, last = chain.rpartition(" ")
        if not before:
            value = self._first(file, last, key[2])
        elif self._namespaces and self._namespaces.issuperset(before.split(" ")) and before not in file.names:
            value = self._first(file, last, -1)  # C++ namespaces are spread over files, so they are looked through
        else:
            value = self._step(self.value(file, before, inside), last)
        self._depth -= 1
        self._values[key] = value
        return value

    def _first(self, file: CodeFile, name: str, inside: int) -> Value:
        if name in (UNKNOWN, OUTSIDE, ""):
            return _OUTSIDE if name == OUTSIDE else _UNKNOWN
        if name[0] == SYMBOL and name[1:].isdecimal():
            own = Value("symbol", file.path, int(name[1:]))
            return self._classes.get(own, own)
        if name[0] == IMPORT:
            return self.imported(file, int(name[1:]))[-1]
        if name[0] == DECLARED:
            return self._definition(file, name[1:])
        while inside >= 0:
            symbol = file.symbols[inside]
            if symbol.type in ("class", "extension"):
                owner = self._first(file, f"{SYMBOL}{inside}", -1)
                if found := self._in_classes(self._lineage(owner), name):
                    return found
            inside = symbol.parent
        if name in file.names:
            return self.value(file, file.names[name])
        if found := self._in_module(self._modules.home(file), name) or self._in_star_imports(file, name):
            return found
        key = self._modules.find(file, name) if self._modules.names_are_paths else None
        return _UNDEFINED if key is None else Value("module", key)

    def imported(self, file: CodeFile, number: int) -> list[Value]:
        """Return the module of an import, and each step from there."""
        module, steps, _ = file.imports[number]
        if (key := self._modules.find(file, module)) is not None:
            values = [Value("module", key)]
        elif self._modules.names_are_paths and file.names.get(module, IMPORT + str(number)) != IMPORT + str(number):
            values = [self.value(file, module)]
        else:
            return [_OUTSIDE]
        for step in steps.removesuffix(EVERYTHING).split():
            values.append(self._step(values[-1], step))
        return values

    def _step(self, value: Value, step: str) -> Value:
        if value.kind in ("unknown", "outside", "undefined"):
            return _UNKNOWN if value.kind == "unknown" else _OUTSIDE
        if (known := self._members.get((value, step))) is None:
            if step == CALL:
                known = self._result(self.callee(value))
            elif step == BASES:
                known = value._replace(kind="bases") if value.kind == "symbol" else _UNKNOWN
            else:
                known = self._of_module(value, step) if value.kind == "module" else self._of_class(value, step)
            self._members[value, step] = known
        return known

    def callee(self, value: Value) -> Value:
        """Return what a call runs: for a module what it exports as a whole, and for `super` the base."""
        if value.kind == "module":
            return self._in_module(value.key, DEFAULT) or _OUTSIDE
        if value.kind == "bases":
            return next(iter(self._lineage(value._replace(kind="symbol"))[1:]), _OUTSIDE)
        return value

    def _result(self, value: Value) -> Value:
        if value.kind != "symbol":
            return _OUTSIDE if value.kind == "outside" else _UNKNOWN
        file = self._files[value.key]
        symbol = file.symbols[value.number]
        if symbol.type in ("class", "extension"):
            return value._replace(kind="instance")
        return self.value(file, symbol.gives, symbol.parent)

    def _of_module(self, module: Value, name: str) -> Value:
        found = self._in_module(module.key, name)
        for file in self._modules.files.get(module.key, ()) if self._modules.reexports else ():
            found = found or self._in_star_imports(file, name)
        # A package's `from . import name` is a name that leads back to itself.
        if found in (None, _UNKNOWN) and (key := self._modules.child(module.key, name)) is not None:
            return Value("module", key)
        if not found and name == DEFAULT:
            return module
        whole = None if found else self._in_module(module.key, DEFAULT)
        if whole and whole != module and self._depth < _MAX_DEPTH:
            self._depth += 1
            found = self._step(whole, name)
            self._depth -= 1
        return found or _OUTSIDE

    def _in_module(self, key: str, name: str) -> Value | None:
        files = self._definers[name].get(key) if name in self._definers else None
        return self.value(files[0], files[0].names[name]) if files else None

    def _in_star_imports(self, file: CodeFile, name: str) -> Value | None:
        """Look a name up among what the file imports wholesale."""
        if definers := self._definers.get(name):
            closure = self._star_closure(file)
            ways = [
                (order, key)
                for key in definers.keys() & closure.keys()
                for order, limit in closure[key]
                if (limit is None or name in limit) and _exports(definers[key][0], name)
            ]
            if ways:
                return self._in_module(min(ways)[1], name)
        for number, row in enumerate(file.imports) if self._modules.names_are_paths else ():
            owner = self.value(file, f"{IMPORT}{number}") if row.steps.endswith(EVERYTHING) else _OUTSIDE
            if owner.kind == "symbol" and (found := self._in_classes(self._lineage(owner), name)):
                return found
        return None

    def _star_closure(self, start: CodeFile) -> dict[str, list[tuple[int, _Limit]]]:
        """The modules whose names come in, the last import first, and what the files on the way let through."""
        if start.path not in self._closures:
            closure = self._closures.setdefault(start.path, {})
            waiting: list[tuple[str, _Limit]] = [(key, None) for key in self._star_imports(start)]
            while waiting:
                key, limit = waiting.pop()
                ways = closure.setdefault(key, [])
                if any(old is None or (limit is not None and limit <= old) for _, old in ways):
                    continue
                ways.append((len(closure), limit))
                for file in self._modules.files.get(key, ()) if self._modules.reexports else ():
                    if (offers := file.facts["offers"]) is not None and EVERYTHING not in offers:
                        limit = frozenset(offers) if limit is None else limit.intersection(offers)
                    waiting += [(inner, limit) for inner in self._star_imports(file)]
        return self._closures[start.path]

    def _star_imports(self, file: CodeFile) -> Iterator[str]:
        for number, row in enumerate(file.imports):
            if row.steps.endswith(EVERYTHING) and (value := self.value(file, f"{IMPORT}{number}")).kind == "module":
                yield value.key

    def _definition(self, header: CodeFile, name: str) -> Value:
        """What a linker would take for a declared function: the only one, or the one in the header's own file."""
        found = []
        for files in self._definers.get(name, {}).values():
            for file in files:
                chain = file.names[name]
                if file.repository == header.repository and chain[0] == SYMBOL and chain[1:].isdecimal():
                    number = int(chain[1:])
                    if not file.symbols[number].is_private:
                        found.append(Value("symbol", file.path, number))
        own = [value for value in found if PurePosixPath(value.key).stem == PurePosixPath(header.path).stem]
        return (own or found)[0] if len(own or found) == 1 else _UNDEFINED

    def _of_class(self, value: Value, name: str) -> Value:
        if value.kind == "symbol" and self._files[value.key].symbols[value.number].type == "method":  # a property
            result = self._result(value)
            return self._step(result, name) if result.kind != "symbol" else _UNKNOWN
        lineage = self._lineage(value._replace(kind="symbol"))
        found = self._in_classes(lineage[1:] if value.kind == "bases" else lineage, name)
        return found or (_OUTSIDE if _OUTSIDE in lineage or value.kind != "instance" else _UNKNOWN)

    def _in_classes(self, lineage: list[Value], name: str) -> Value | None:
        variable = None
        for owner in lineage:
            for part in (owner, *self._extensions.get(owner, ())) if owner.kind == "symbol" else ():
                file = self._files[part.key]
                if chain := file.symbols[part.number].members.get(name):
                    if chain[0] == SYMBOL and " " not in chain:
                        return self.value(file, chain)
                    variable = variable or self.value(file, chain, part.number if chain != name else -1)
            if variable:
                return _UNKNOWN if variable.kind == "undefined" else variable
        return None

    def _lineage(self, owner: Value) -> list[Value]:
        """Return a class and its ancestors. One that is reached twice comes after all its subclasses, as in Python."""
        if owner.kind != "symbol" or self._depth > _MAX_DEPTH:
            return [_OUTSIDE]
        if owner not in self._ancestors:
            self._ancestors[owner] = [owner]
            self._depth += 1
            found = [ancestor for base in self._bases(owner) for ancestor in self._lineage(base) if ancestor != owner]
            self._depth -= 1
            self._ancestors[owner] = [owner, *reversed(dict.fromkeys(reversed(found)))][:_MAX_ANCESTORS]
        return self._ancestors[owner]

    def _bases(self, owner: Value) -> Iterator[Value]:
        for part in (owner, *self._extensions.get(owner, ())):
            file = self._files[part.key]
            symbol = file.symbols[part.number]
            for chain, _ in symbol.bases:
                yield self.callee(self.value(file, chain, symbol.parent))


def _exports(file: CodeFile, name: str) -> bool:
    if (offers := file.facts["offers"]) is not None:
        return name in offers
    return name != DEFAULT and not (name.startswith("_") and file.language.family == "python")


class Guesses:
    """Matches calls by name within a repository. A name also called on something from outside is not matched."""

    def __init__(self, files: Iterable[CodeFile], foreign: set[tuple[str, str]]) -> None:
        self._named: dict[tuple[str, str, str], list[str]] = defaultdict(list)
        for file in files:
            for symbol in () if file.is_notebook else file.symbols:
                if symbol.type != "method" and (symbol.type != "function" or symbol.parent >= 0 or symbol.is_private):
                    continue
                name = symbol.name.rpartition(".")[2]
                is_common = len(name) < 3 or name.startswith("__") or name.replace("_", "").lower() in COMMON
                if not is_common and (symbol.type == "function" or (file.repository, name) not in foreign):
                    self._named[file.repository, symbol.type, name].append(f"{file.path}::{symbol.name}")

    def candidates(self, file: CodeFile, kind: str, name: str) -> list[str]:
        """Return the symbols of this kind and name, or none if there are too many."""
        found = self._named.get((file.repository, kind, name), [])
        return found if len(found) <= MAX_CANDIDATES else []
