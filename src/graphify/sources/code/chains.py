"""Turn expressions into chains, and expand their names by scope. The grammars mostly agree on their nodes' names."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from tree_sitter import Node

from graphify.sources.code.facts import CALL, EVERYTHING, OUTSIDE, UNKNOWN
from graphify.sources.code.languages import Language

MAX_STEPS = 12

# The fields with what stands before the dot, and after it.
_MEMBERS = {
    "attribute": ("object", "attribute"),
    "member_expression": ("object", "property"),
    "selector_expression": ("operand", "field"),
    "field_access": ("object", "field"),
    "field_expression": ("", "field"),
    "scoped_identifier": ("path", "name"),
    "qualified_identifier": ("scope", "name"),
}
_CALLS = {"call", "call_expression"}
_CREATIONS = {"new_expression", "object_creation_expression", "composite_literal", "struct_expression"}
_CASTS = {"cast_expression", "type_assertion_expression"}
# These have the value of their first child.
_WRAPPERS = {
    *("parenthesized_expression", "await", "await_expression", "try_expression", "non_null_expression"),
    *("unary_expression", "pointer_expression", "generic_function", "generic_type", "template_function"),
    *("template_type", "template_method"),
}
_LITERAL = re.compile(
    "string|_literal$|comprehension|^(?:list|dictionary|set|tuple|array|regex|integer|float|number|none|null|nil)$"
)
_NO_NAMES = {*_MEMBERS, "subscript", "subscript_expression", "index_expression"}
_NO_NAME_FIELDS = {"type", "right", "key", "condition"}
_NAMES = {"identifier", "field_identifier", "shorthand_property_identifier_pattern", "shorthand_field_identifier"}

_PATH = r"(?!\d)[\w$]+(?:(?:\.|::)[\w$]+)*"
_BEFORE_TYPE = (
    r"""[\s:&*"(]|'\w+ |'|(?:const|mut|dyn|impl|struct|class|enum|union|typename|readonly) """
    r"|(?:\w+(?:\.|::))*(?:Optional\[|Final\[|(?:Box|Arc|Rc|Result|Promise|unique_ptr|shared_ptr)<)"
)
_TYPE = re.compile(rf"(?:{_BEFORE_TYPE})*+({_PATH})(?![\w$]*(?:<.*>)?\[\])")
_PLAIN = re.compile(rb"(?!\d)[\w$]+(?:\.[\w$]+)*")
_UNTYPED = {"any", "Any", "unknown", "object", "auto", "var", "_"}
_is_literal = lru_cache(maxsize=None)(_LITERAL.search)
# Of several bindings of a name, the one with the highest rank counts.
VARIABLE, PROTOTYPE, IMPORTED, DEFINED = range(4)
_MAX_HOPS = 8
_MAX_BINDINGS = 16
_position = attrgetter("at")


def text_of(node: Node) -> str:
    """Return a node's source text."""
    return (node.text or b"").decode(errors="replace")


def chain_of(start: Node) -> str:
    """Return an expression as a chain; `facts` describes those."""
    node: Node | None = start
    steps: list[str] = []
    head = UNKNOWN
    while node and len(steps) < MAX_STEPS:
        kind = node.type
        if kind in _MEMBERS:
            if _PLAIN.fullmatch(text := node.text or b""):  # the usual case, without a walk
                head = text.decode().replace(".", " ")
                break
            before, after = _MEMBERS[kind]
            steps.append(_steps(node.child_by_field_name(after)))
            node = node.child_by_field_name(before) if before else node.named_child(0)
            if not node:
                head = steps.pop()  # `::name`
        elif kind in _CALLS:
            steps.append(CALL)
            node = node.child_by_field_name("function")
        elif kind == "method_invocation":
            steps += [CALL, _steps(node.child_by_field_name("name"))]
            if not (node := node.child_by_field_name("object")):
                head = steps.pop()
        elif kind in _WRAPPERS or (kind == "boolean_operator" and node.children[1].type == "or"):
            node = node.named_child(0)
        elif kind == "reference_expression":
            node = node.child_by_field_name("value")
        else:
            head = _head(node)
            break
    return " ".join([head, *reversed(steps)]) if steps else head


def _head(node: Node) -> str:
    kind = node.type
    if kind in _CREATIONS or kind in _CASTS:
        made = node.child_by_field_name
        return instance_of(made("type") or made("constructor") or made("name") or node)
    if _is_literal(kind):
        return OUTSIDE
    if kind.endswith(("identifier", "qualified_type")) and node.child_count:
        return type_of(node)
    if kind.endswith("identifier") or kind in ("this", "self", "super", "crate", "word"):
        name = text_of(node)
        return name if name[:1].isalpha() or name[:1] in ("_", "$") else UNKNOWN
    return UNKNOWN


def _steps(name: Node | None) -> str:
    if name is None:
        return UNKNOWN
    return type_of(name) if name.child_count else text_of(name) or UNKNOWN


def type_of(node: Node) -> str:
    """Return the class that a type names, seen through pointers and the like."""
    return _type((node.text or b"")[:200])


@lru_cache(maxsize=4096)
def _type(text: bytes) -> str:
    if not (found := _TYPE.match(text.decode(errors="replace"))):
        return OUTSIDE
    return UNKNOWN if found[1] in _UNTYPED else re.sub(r"\.|::", " ", found[1])


def instance_of(node: Node) -> str:
    """Return the chain for a value of this type."""
    named = type_of(node)
    return named if named in (UNKNOWN, OUTSIDE) else f"{named} {CALL}"


def declared(node: Node) -> Node:
    """Return the name inside a C declarator, such as `*name[3]`."""
    while node.type.endswith("declarator") and node.named_child_count:
        node = node.child_by_field_name("declarator") or node.child_by_field_name("name") or node.named_children[-1]
    return node


def is_prototype(node: Node) -> bool:
    """Whether a declarator is a function's, and not that of a pointer to one."""
    while node.type in ("pointer_declarator", "reference_declarator") and node.named_child_count:
        node = node.named_children[-1]
    return node.type == "function_declarator" and node.named_children[0].type != "parenthesized_declarator"


def names_in(pattern: Node) -> Iterator[Node]:
    """Yield the names that a pattern such as `(a, [b, *c])` sets."""
    waiting = [pattern]
    while waiting:
        if (node := waiting.pop()).type in _NAMES:
            yield node
        elif node.type not in _NO_NAMES:
            fields = node.field_name_for_named_child
            waiting += [child for at, child in enumerate(node.named_children) if fields(at) not in _NO_NAME_FIELDS]


def paths_in(text: str) -> Iterator[tuple[list[str], str]]:
    """Yield each path of `a::{b, c as d}` or `import static a.b.*;`, and the name that it gets."""
    text = re.sub(r"//.*|/\*.*?\*/|^(?:import|using)\s+(?:static\s)?", "", text)
    prefixes: list[list[str]] = [[]]
    path: list[str] = []
    for token in [*re.findall(r"[\w$]+|[{},*]", text), ","]:
        if token == "{":
            prefixes.append(prefixes[-1] + path)
        elif token not in ",}":
            path.append(token)
            continue
        elif path:
            alias = path[-1] if path[-2:-1] == ["as"] else ""
            whole = prefixes[-1] + (path[:-2] if alias else path)
            whole = whole[:-1] if whole[1:] and whole[-1] == "self" else whole
            if whole and whole[0] != EVERYTHING:
                yield whole, alias or whole[-1]
        if token == "}" and prefixes[1:]:
            prefixes.pop()
        path = []


class Binding(NamedTuple):
    """One place where a name is given a value."""

    at: int  # the byte from which it holds
    until: int  # the end of the branch that it is in
    chain: str
    written_in: "LexicalScope"
    rank: int = VARIABLE


class LexicalScope:
    """The names bound in a file, class or function. `symbol` numbers the nearest symbol, and is -1 for the file."""

    __slots__ = ("bindings", "kind", "parent", "symbol")

    def __init__(self, kind: str, parent: "LexicalScope | None", symbol: int) -> None:
        self.kind = kind
        self.parent = parent
        self.symbol = symbol
        self.bindings: dict[str, list[Binding]] = {}

    def bind(self, name: str, binding: Binding) -> None:
        """Add a binding of the name."""
        self.bindings.setdefault(name, []).append(binding)

    def nearest(self, *kinds: str) -> "LexicalScope | None":
        """Return the innermost scope of one of these kinds, starting with this one."""
        scope: LexicalScope | None = self
        while scope and scope.kind not in kinds:
            scope = scope.parent
        return scope


class NameExpander:
    """Tells which definition, import or local a name means. Use it only when the whole file is bound."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._values: dict[Binding, str] = {}

    def expand(self, chain: str, scope: LexicalScope, at: int, hops: int = 0) -> str:
        """Replace the chain's first step by what that name holds there. Top-level names stay."""
        name, space, rest = chain.partition(" ")
        language = self._language
        inner = scope
        if name == "super" and rest.startswith(CALL) and "super" not in language.selves:  # Python's
            owner = scope.nearest("class")
            return f"#{owner.symbol} ^{rest[len(CALL) :]}" if owner else OUTSIDE
        while scope.parent:
            bindings = scope.bindings.get(name)
            is_seen = bindings and (scope.kind not in ("class", "extension") or language.sees_members or scope is inner)
            if bindings and is_seen and (value := self._value_at(bindings, scope, at, hops)):
                return value + space + rest
            scope = scope.parent
        return chain

    def overall_value(self, bindings: list[Binding], hops: int = 0) -> str:
        """Return what a name holds, wherever it is asked from."""
        if (strongest := max(bindings, key=attrgetter("rank"))).rank or len(bindings) == 1:
            return self._value(strongest, hops)
        if len(bindings) > _MAX_BINDINGS:
            return UNKNOWN
        values = {self._value(binding, hops) for binding in bindings} - {OUTSIDE}  # it is often None at first
        return UNKNOWN if len(values) > 1 else next(iter(values), OUTSIDE)

    def _value_at(self, bindings: list[Binding], scope: LexicalScope, at: int, hops: int) -> str:
        if scope.kind not in ("function", "scope"):
            return self.overall_value(bindings, hops)
        if not (count := bisect_right(bindings, at, key=_position)):
            return self.overall_value(bindings, hops) if self._language.hoists or bindings[0].rank else ""
        if bindings[count - 1].until >= at:
            return self._value(bindings[count - 1], hops)
        return self.overall_value(bindings[: min(count, _MAX_BINDINGS + 1)], hops)

    def _value(self, binding: Binding, hops: int) -> str:
        if binding.rank or binding.chain in (UNKNOWN, OUTSIDE):
            return binding.chain
        if binding not in self._values:
            self._values[binding] = UNKNOWN  # for one that is made from itself
            if hops < _MAX_HOPS:
                value = self.expand(binding.chain, binding.written_in, binding.at - 1, hops + 1)
                self._values[binding] = value if value.count(" ") < MAX_STEPS else UNKNOWN
        return self._values[binding]
