"""The `<!-- learning -->` markers in what an assistant said."""

import re
from collections.abc import Iterator
from textwrap import dedent

from graphify.learnings.learning import Learning, Origin, Problem, field_name, from_fields
from graphify.memory.prose import outside_code

# Not `<!-- learning rate -->`, which is a comment like any other.
_OPENING = r"<!--\s*learning(?:[ \t]*:|(?=[ \t]*(?:\n|-->|\Z)|[ \t]+[\w-]+:))"
_EDGE = "<!--|-->"
_FIELD = r"^[ \t]*(?P<key>[a-z][\w -]{0,30}?)[ \t]*:(?P<value>.*)$"


def markers_in(text: str, origin: Origin) -> Iterator[Learning | Problem]:
    text, at = text.replace("\r\n", "\n").replace("\r", "\n"), 0
    while opening := next(outside_code(_OPENING, text, at), None):
        at = opening.end()
        try:
            at = _end_of(text, at)
            inside = text[opening.end() : at]
            is_free = opening[0].endswith(":") and not re.search(r"(?im)^\s*topic\s*:", inside)
            yield from_fields({"body": _unindented(inside)} if is_free else _fields(inside), origin)
        except ValueError as error:
            yield Problem(origin.file, origin.line, f"a marker is skipped: {error}")


def _end_of(text: str, start: int) -> int:
    """A body may hold an arrow, so a `-->` that ends its line is preferred to one that comes sooner."""
    # The second search is for a body that leaves a fence open.
    for edges in (outside_code(_EDGE, text, start), re.compile(_EDGE).finditer(text, start)):
        ends = []
        for edge in edges:
            if edge[0] == "<!--":
                break
            if re.compile(r"[ \t]*(?:\n|<!--|\Z)").match(text, edge.end()):
                return edge.start()
            ends.append(edge.start())
        if ends:
            return ends[0]
    raise ValueError("it is not closed with -->")


def _fields(inside: str) -> dict[str, str]:
    """Lines after `body:` belong to it, unless they are plainly a field that is still missing."""
    starts: dict[str, re.Match[str]] = {}
    for line in outside_code(_FIELD, inside):
        name = field_name(line["key"])
        is_plain = "body" not in starts or name == "summary" or len(line["value"].split()) == 1
        if name and name not in starts and is_plain:
            starts[name] = line
    fields = {name: line["value"] for name, line in starts.items()}
    if body := starts.get("body"):
        end = min((line.start() for line in starts.values() if line.start() > body.start()), default=len(inside))
        fields["body"] = _unindented(re.sub(r"\A\s*[|>]-?[ \t]*(?=\n)", "", inside[body.start("value") : end]))
    return fields


def _unindented(text: str) -> str:
    first, _, rest = text.partition("\n")
    return f"{first.strip()}\n{dedent(rest)}".strip()
