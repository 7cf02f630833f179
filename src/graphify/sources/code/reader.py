"""Read one code file: parse it, and turn its query's matches into facts. docs/reference/code.md lists the captures."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from operator import itemgetter
from pathlib import Path

import tree_sitter
from tree_sitter import Node

from graphify.errors import GraphifyError
from graphify.notes.quotable import quotable_source
from graphify.sources.code import chains, facts
from graphify.sources.code.chains import Binding, LexicalScope, NameExpander, chain_of, instance_of, text_of, type_of
from graphify.sources.code.facts import DEFAULT, EVERYTHING, OUTSIDE, SYMBOL, UNKNOWN, Facts, Import, Symbol
from graphify.sources.code.languages import LANGUAGES, language_of
from graphify.sources.code.modules import package_name
from graphify.sources.code.prose import STAND_IN, CodeProse, summary
from graphify.sources.reading import BadFile, Reading
from graphify.support.encoding import valid_unicode
from graphify.support.extras import install_command
from graphify.support.named_secrets import MARKER

MAX_NAME = 1000
_ENDLESS = 1 << 60
_OWNERS = ("class", "extension")
_LONG_LINE = 1000
_MAX_GENERATED = 200_000
_SAYS_GENERATED = re.compile(r"(?i)do not edit|@generated|auto(?:matically |-)?generated")
MAX_DEPTH = 1000

Match = dict[str, list[Node]]  # the nodes of each capture


@dataclass
class _Draft:
    name: str
    type: str
    line: int
    scope: LexicalScope  # its own
    first_line: int = 0
    docstring: str = ""
    gives: str = ""
    is_private: bool = False
    bases: list[tuple[str, int]] = field(default_factory=list)


class Extractor:
    """Collects the symbols, imports and calls of one file."""

    def __init__(self, language: str, prose: CodeProse) -> None:
        self._language_name = language
        self._language = LANGUAGES[language]
        self._prose = prose
        self._scope = self._top = LexicalScope("file", None, -1)
        self._until = _ENDLESS
        self._open: list[tuple[int, LexicalScope]] = []  # what the two above go back to
        self._scopes = [self._top]
        self._drafts: list[_Draft] = []
        self._numbers: dict[tuple[int, str, str], int] = {}
        self._defined: set[int] = set()  # where the names of symbols are
        self._imports: list[Import] = []
        self._calls: list[tuple[LexicalScope, str, int, int, bool]] = []
        self._packages: list[str] = []
        self._exported: list[str] | None = None
        self.docstring = ("", 0)

    def extract(self, matches: list[Match]) -> Facts:
        """Handle the matches in source order, and return the file's facts."""
        events = []
        for match in matches:
            for capture in match:
                if capture in _HANDLERS:
                    node = match[capture][0]
                    # Outer before inner; and of two patterns for one node, the one that says more.
                    events.append(((node.start_byte, -node.end_byte, _ORDER[capture], -len(match)), capture, match))
        last = None
        for order, capture, match in sorted(events, key=itemgetter(0)):
            while order[0] >= self._until:
                self._until, self._scope = self._open.pop()
            if order[:3] != last or capture in _REPEATED:
                _HANDLERS[capture](self, capture, match[capture][0], match)
            last = order[:3]
        return self._facts()

    def _enter(self, node: Node, scope: LexicalScope) -> None:
        self._open.append((self._until, self._scope))
        self._until, self._scope = min(node.end_byte, self._until), scope

    def _bind(self, name: str, chain: str, at: int, rank: int = chains.VARIABLE) -> None:
        self._scope.bind(name, Binding(at, self._until, chain, self._scope, rank))

    def _on_definition(self, kind: str, node: Node, match: Match) -> None:
        named = chains.declared(match["name"][0]) if "name" in match else node
        if named.start_byte in self._defined:  # a wider pattern has it already
            return
        owner = type_of(match["owner"][0]) if "owner" in match else ""
        outer = self._scope
        while named.type == "qualified_identifier" and (inner := named.child_by_field_name("name")):
            before = named.child_by_field_name("scope")
            owner = f"{owner} {type_of(before) if before else ''}".strip()
            named = inner
        line = named.start_point[0] + 1
        if kind == "extension":
            scope = self._extension(type_of(named), line)
        else:
            name = "".join(text_of(named).split()) if "name" in match else DEFAULT
            if not name.startswith("operator"):
                name = name.partition("<")[0].strip("'\"")
            if not name:
                return
            outer = self._extension(owner, line) if owner else outer
            scope = self._symbol(kind, name, line, outer, node.start_byte)
            draft = self._drafts[scope.symbol]
            draft.first_line = draft.first_line or node.start_point[0] + 1
            draft.is_private |= "private" in match
            if "type" in match and not draft.gives:
                draft.gives = instance_of(match["type"][0])
            self._prose.add_signature(line, name)
        self._defined.add(named.start_byte)
        self._enter(node, scope)
        if kind == "function" and outer.kind in _OWNERS:
            for name, steps in self._language.selves.items():
                self._bind(name, f"{SYMBOL}{outer.symbol}{steps}", 0, chains.DEFINED)
        elif kind == "namespace" and "super" not in self._language.selves:  # Rust's, for the module around it
            self._bind("super", "self", 0)

    def _symbol(self, kind: str, name: str, line: int, outer: LexicalScope, at: int) -> LexicalScope:
        """Return a symbol's scope, adding it if new. Overloads, and definitions in two branches, are one symbol."""
        number = self._numbers.setdefault((outer.symbol, name, kind), len(self._drafts))
        if number < len(self._drafts) and kind != "function":
            return self._drafts[number].scope
        scope = LexicalScope(kind, outer, number)
        self._scopes.append(scope)
        if number == len(self._drafts):
            prefix = f"{self._drafts[outer.symbol].name}." if outer.symbol >= 0 else ""
            if len(prefix + name) > MAX_NAME:
                raise BadFile(f"has a name of over {MAX_NAME:,} characters on line {line}")
            is_method = kind == "function" and outer.kind in _OWNERS
            self._drafts.append(_Draft(prefix + name, "method" if is_method else kind, line, scope))
        is_constructor = self._language.sees_members and outer.kind in _OWNERS and kind == "function"
        is_constructor = is_constructor and self._drafts[outer.symbol].name.rpartition(".")[2] == name
        if kind != "extension" and not is_constructor:
            outer.bind(name, Binding(at, self._until, f"{SYMBOL}{number}", outer, chains.DEFINED))
        return scope

    def _extension(self, owner: str, line: int) -> LexicalScope:
        scope = self._symbol("extension", owner.rpartition(" ")[2], line, self._scope, 0)
        self._drafts[scope.symbol].gives = owner
        return scope

    def _on_scope(self, kind: str, node: Node, match: Match) -> None:
        if kind == "branch":
            self._enter(node, self._scope)
            return
        is_body = node.end_byte == self._until and self._scope.kind == "function"
        is_method = is_body and "this" in self._scope.bindings
        if not is_body:
            self._scopes.append(LexicalScope("scope", self._scope, self._scope.symbol))
            self._enter(node, self._scopes[-1])
        if kind == "scope.unbound" and not is_method:
            self._bind("this", UNKNOWN, 0)

    def _on_variable(self, kind: str, node: Node, match: Match) -> None:
        """Bind a variable, a field, an alias that is exported, or a function that is only declared."""
        at = match["value"][0].end_byte if "value" in match else node.end_byte
        named = chains.declared(node)
        if named.start_byte in self._defined:
            return
        scope: LexicalScope | None = self._top if kind == "export" else self._scope
        if kind == "field":
            scope = self._scope.nearest(*_OWNERS)
        if scope is None:
            return
        if named.named_child_count:  # a pattern
            names = [text_of(name) for name in chains.names_in(named)]
            chain = UNKNOWN
        else:
            names = [text_of(named)]
            chain = instance_of(match["type"][0]) if "type" in match else UNKNOWN
            if chain == UNKNOWN and "value" in match:
                chain = chain_of(match["value"][0])
        for name in names:
            if scope is self._top and chains.is_prototype(node):
                scope.bind(name, Binding(at, self._until, facts.DECLARED + name, scope, chains.PROTOTYPE))
            elif not (name in self._language.selves and name in scope.bindings) and (kind, name) != ("export", chain):
                scope.bind(name, Binding(at, self._until, chain, self._scope))

    def _on_default(self, kind: str, node: Node, match: Match) -> None:
        self._top.bind(DEFAULT, Binding(node.end_byte, _ENDLESS, chain_of(node), self._top))

    def _on_call(self, kind: str, node: Node, match: Match) -> None:
        chain = type_of(node) if kind == "new" else chain_of(node)
        if "object" in match:
            chain = f"{chain_of(match['object'][0])} {chain}"
        is_lexical = kind != "call.member" or "object" in match
        self._calls.append((self._scope, chain, node.start_byte, node.end_point[0] + 1, is_lexical))

    def _on_base(self, kind: str, node: Node, match: Match) -> None:
        if self._scope.kind in _OWNERS:
            self._drafts[self._scope.symbol].bases.append((type_of(node), node.start_point[0] + 1))

    def _on_import(self, kind: str, node: Node, match: Match) -> None:
        module = text_of(node).strip("'\"`>")
        imported, alias = (match[capture][0] if capture in match else None for capture in ("imported", "alias"))
        if "whole" in match:
            steps = DEFAULT
        elif "everything" in match:
            steps = EVERYTHING
        else:
            steps = text_of(imported) if imported else ""
        name = text_of(alias) if alias else steps
        line = (imported or node).start_point[0] + 1
        if "first" in match:  # `import a.b` sets `a`
            self._import(Import(module, "", line), "", node)
            name = module = module.partition(".")[0]
            line = 0
        elif "last" in match:  # `import "a/b/v2"` sets `b`
            name = package_name(module)
        elif "bare" in match:
            name, module = module, f"./{module}"
        self._import(Import(module, steps, line), name, node)

    def _on_use(self, kind: str, node: Node, match: Match) -> None:
        for (first, *steps), name in chains.paths_in(text_of(node)):
            if first == "super" and self._scope.nearest("namespace"):
                first = "self"
            self._import(Import(first, " ".join(steps), node.start_point[0] + 1), name, node)

    def _import(self, imported: Import, name: str, node: Node) -> None:
        if name and name != EVERYTHING:
            self._bind(name, f"{facts.IMPORT}{len(self._imports)}", node.start_byte, chains.IMPORTED)
        self._imports.append(imported)

    def _on_offer(self, kind: str, node: Node, match: Match) -> None:
        self._exported = self._exported or []
        self._exported += [text_of(name).strip("'\"") for name in (node.named_children if kind == "offers" else [node])]

    def _on_package(self, kind: str, node: Node, match: Match) -> None:
        self._packages.append(text_of(node))

    def _on_comment(self, kind: str, node: Node, match: Match) -> None:
        self._prose.add_comment(node.start_point[0] + 1, text_of(node))

    def _on_docstring(self, kind: str, node: Node, match: Match) -> None:
        line = node.start_point[0] + 1
        text = self._prose.add_docstring(line, text_of(node))
        if self._scope.symbol < 0:
            self.docstring = text, line
        elif not (draft := self._drafts[self._scope.symbol]).docstring:
            draft.docstring = text

    def _facts(self) -> Facts:
        for scope in self._scopes:
            for bindings in scope.bindings.values():
                bindings.sort(key=itemgetter(0))
        names = NameExpander(self._language)
        calls: dict[tuple[int, str], list[int]] = {}
        for scope, chain, at, line, is_lexical in self._calls:
            chain = names.expand(chain, scope, at) if is_lexical else chain
            if chain not in (UNKNOWN, OUTSIDE):
                calls.setdefault((scope.symbol, chain), []).append(line)
        symbols = [self._finished(draft, names) for draft in self._drafts]
        cited = {lines[0] for lines in calls.values()} | {row.line for row in self._imports if row.line}
        cited |= {line for row in symbols for line in (row.line, *(line for _, line in row.bases))}
        return Facts(
            language=self._language_name,
            packages=self._packages,
            symbols=symbols,
            names={name: names.overall_value(bindings) for name, bindings in self._top.bindings.items()},
            offers=self._exported,
            imports=self._imports,
            calls=[(symbol, chain, lines[0], len(lines)) for (symbol, chain), lines in calls.items()],
            lines={str(line): self._prose.line(line) for line in sorted(cited)},
        )

    def _finished(self, draft: _Draft, names: NameExpander) -> Symbol:
        scope = draft.scope
        outer = draft.scope.parent or self._top
        members = {} if scope.kind == "function" else scope.bindings
        docstring = draft.docstring or self._prose.comment_above(draft.first_line)
        return Symbol(
            name=draft.name,
            type=draft.type,
            line=draft.line,
            parent=outer.symbol,
            text=summary(docstring),
            gives=draft.gives and names.expand(draft.gives, scope if scope.kind == "function" else outer, 0),
            members={name: names.overall_value(bindings) for name, bindings in members.items()},
            bases=[(names.expand(chain, outer, _ENDLESS), line) for chain, line in draft.bases],
            is_private=draft.is_private,
        )


_HANDLERS: dict[str, Callable[[Extractor, str, Node, Match], None]] = {
    **dict.fromkeys(["class", "function", "extension", "namespace"], Extractor._on_definition),
    **dict.fromkeys(["scope", "scope.unbound", "branch"], Extractor._on_scope),
    "module": Extractor._on_import,
    "use": Extractor._on_use,
    **dict.fromkeys(["local", "field", "export"], Extractor._on_variable),
    "default": Extractor._on_default,
    **dict.fromkeys(["call", "call.member", "new"], Extractor._on_call),
    "base": Extractor._on_base,
    **dict.fromkeys(["offer", "offers"], Extractor._on_offer),
    "package": Extractor._on_package,
    "comment": Extractor._on_comment,
    "docstring": Extractor._on_docstring,
}
_ORDER = {capture: at for at, capture in enumerate(_HANDLERS)}
_REPEATED = {"module"}  # one statement imports several names


def read(file: Path, blocking: bool) -> Reading:
    """Return the file's comments and signatures as blocks, and its facts."""
    if not (language := language_of(str(file))):
        raise BadFile("is in no known language")
    reading = read_text(language, [_source_text(file)])
    if file.name in ("__init__.py", "lib.rs"):
        reading.facts["packages"] = [valid_unicode(_package(file))]
    return reading


def read_text(language: str, parts: list[str]) -> Reading:
    """Read code that has no secrets. Each part, such as a cell, is parsed by itself, so that a mistake stays in it."""
    prose = CodeProse("".join(parts).split("\n"))
    extractor = Extractor(language, prose)
    # Where a secret was, the parser gets a name, which fits nearly anywhere.
    parts = [part.replace(MARKER, STAND_IN) for part in parts]
    if noise := LANGUAGES[language].noise:
        parts = [re.sub(noise, "", part) for part in parts]
    found = extractor.extract(list(_matches(language, [part.encode() for part in parts])))
    plain = {**found, "symbols": [*map(tuple, found["symbols"])], "imports": [*map(tuple, found["imports"])]}
    return Reading(prose.blocks(*extractor.docstring), properties={"language": language}, facts=plain)


def _matches(language: str, parts: list[bytes]) -> Iterator[Match]:
    """Yield the query's matches in each part, with their places in the whole. A part ends with its line."""
    grammar, query = _grammar_and_query(LANGUAGES[language].grammar, LANGUAGES[language].queries)
    whole = b"".join(parts)
    start = line = 0
    for part in parts:
        end, end_line = start + len(part), line + part.count(b"\n")
        span = tree_sitter.Range((line, 0), (end_line, len(part.rpartition(b"\n")[2])), start, end)
        root = tree_sitter.Parser(grammar, included_ranges=[span]).parse(whole).root_node
        _check_depth(root)
        yield from (match for _, match in tree_sitter.QueryCursor(query).matches(root))
        start, line = end, end_line


def _package(file: Path) -> str:
    """Return the name of a package or crate. If its folder is the root of the graph, no path there tells it."""
    folder = file.parent
    if file.suffix == ".rs":
        return (folder.parent if folder.name == "src" else folder).name
    names = [folder.name]
    while (folder := folder.parent).name and (folder / file.name).is_file():
        names.insert(0, folder.name)
    return ".".join(names)


def _source_text(file: Path) -> str:
    """Return the text without secrets and private spans, with line numbers kept. Refuse what nobody would read."""
    text = file.read_text(encoding="utf-8-sig")
    if "\0" in text:
        raise BadFile("is binary, not source code")
    lines = text.split("\n")
    if len(text) > 3 * _LONG_LINE and 2 * sum(size for size in map(len, lines) if size > _LONG_LINE) > len(text):
        raise BadFile("is minified")
    if len(text) > _MAX_GENERATED and _SAYS_GENERATED.search(text, 0, 2000):
        raise BadFile(f"is generated, and over {_MAX_GENERATED // 1000} kB")
    return quotable_source(unicodedata.normalize("NFC", text))


@cache
def _grammar_and_query(grammar: str, queries: str) -> tuple[tree_sitter.Language, tree_sitter.Query]:
    module, _, function = grammar.partition(".")
    try:
        language = tree_sitter.Language(getattr(import_module(f"tree_sitter_{module}"), function or "language")())
    except ImportError as error:
        raise GraphifyError(f"its grammar is missing; install the `code` extra: {install_command('code')}") from error
    files = [Path(__file__).with_name("queries") / f"{name}.scm" for name in queries.split()]
    query = tree_sitter.Query(language, "\n".join(file.read_text(encoding="utf-8") for file in files))
    return language, query


def _check_depth(root: Node) -> None:
    """Refuse deep nesting, as a query's time grows with its square. Only large nodes can be deep, so few are seen."""
    level = [root]
    for room in range(MAX_DEPTH, 0, -1):
        level = [child for node in level if node.descendant_count > room for child in node.named_children]
        if not level:
            return
    raise BadFile(f"is nested more than {MAX_DEPTH:,} levels deep")
