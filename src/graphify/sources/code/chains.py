"""Expressions, types and patterns, as chains and names. The grammars mostly agree on what their nodes are called."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from graphify.sources.code.facts import CALL, EVERYTHING, OUTSIDE, UNKNOWN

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


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def chain_of(start: Node) -> str:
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
    """The class that a type names, seen through pointers and the like."""
    return _type((node.text or b"")[:200])


@lru_cache(maxsize=4096)
def _type(text: bytes) -> str:
    if not (found := _TYPE.match(text.decode(errors="replace"))):
        return OUTSIDE
    return UNKNOWN if found[1] in _UNTYPED else re.sub(r"\.|::", " ", found[1])


def instance_of(node: Node) -> str:
    named = type_of(node)
    return named if named in (UNKNOWN, OUTSIDE) else f"{named} {CALL}"


def declared(node: Node) -> Node:
    """The name inside a C declarator, such as `*name[3]`."""
    while node.type.endswith("declarator") and node.named_child_count:
        node = node.child_by_field_name("declarator") or node.child_by_field_name("name") or node.named_children[-1]
    return node


def is_prototype(node: Node) -> bool:
    """Whether a declarator is a function's, and not that of a pointer to one."""
    while node.type in ("pointer_declarator", "reference_declarator") and node.named_child_count:
        node = node.named_children[-1]
    return node.type == "function_declarator" and node.named_children[0].type != "parenthesized_declarator"


def names_in(pattern: Node) -> Iterator[Node]:
    """The names that a pattern such as `(a, [b, *c])` sets."""
    waiting = [pattern]
    while waiting:
        if (node := waiting.pop()).type in _NAMES:
            yield node
        elif node.type not in _NO_NAMES:
            fields = node.field_name_for_named_child
            waiting += [child for at, child in enumerate(node.named_children) if fields(at) not in _NO_NAME_FIELDS]


def paths_in(text: str) -> Iterator[tuple[list[str], str]]:
    """Each path of `a::{b, c as d}` or `import static a.b.*;`, and the name that it gets."""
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
