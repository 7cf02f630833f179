"""Dataview's inline fields: `name:: value` as a whole line, and `[name:: value]` or `(name:: value)` within one."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from markdown_it.token import Token

from graphify.notes.properties import scalar_of

MAX_FIELDS = 10_000  # in one note
MAX_NAME = 100
MAX_LINE = 32_768  # Dataview's own limit

_MASK = "\0"  # stands for each character of code, maths and links; the parser lets no real one through
_MARKS = "*_~="  # of bold, italics, strikethrough and highlights
_TASK = re.compile(r"\[.\]\s")
_BRACKET = re.compile(r"\\.|[\[\]()]")
_OPENING_OF = {"]": "[", ")": "("}
_BRACKETED_NAME = re.compile(rf"[\[(]([^\[\]()\0]{{1,{MAX_NAME}}}?)::(?!:)")
# Whatever stands before the first letter is decoration. The name itself has no punctuation but `_`, `-` and `/`.
_LINE_NAME = re.compile(
    rf"[^\w\0]*+([^\0!-,.:-@\[-^`{{-~。，、！？：；（）]{{1,{MAX_NAME}}}+)[{_MARKS}]*+[ \t]*+::(?!:)"
)
_PLAIN_WORDS = re.compile(r"[^.:;_<>(){}=\0]*+")
_MOST_UNSPACED_WORDS = 4

_UNIT = r"(?:y(?:ea)?r|mo(?:nth)?|w(?:ee)?k|day|h(?:ou)?r|min(?:ute)?|sec(?:ond)?)s?|[wdhms]"
_ITEM = re.compile(
    rf"""
    (   "(?:[^"\\]|\\.)*+"
      | !?\[\[[^\[\]]++\]\]
      | \#[^\s,]++
      | \d{{4}}-\d\d(?:-\d\d(?:T[\d:.+Z-]++)?)?
      | (?:\d++(?:\.\d++)?\ ?(?:{_UNIT})(?![a-z])\ ?)++
      | -?\d++(?:\.\d++)?
      | [Tt]rue | [Ff]alse | null
    ) \s*+ (?:,\s*+|\Z)
    """,
    re.VERBOSE,
)
_GROUPED_DIGITS = re.compile(r"-?\d{1,3}(?:,\d{3})++(?:\.\d++)?")


class Field(NamedTuple):
    """One inline field, and where its value starts and ends in the paragraph."""

    name: str
    value: str  # as written
    start: int
    end: int


def find_fields(source: str, tokens: list[Token]) -> Iterator[Field]:
    """Yield the fields of one paragraph, heading or table cell in order, given its inline tokens."""
    offset = 0
    for line in _masked(source, tokens).split("\n"):
        if "::" in line and len(line) <= MAX_LINE:
            # As in Dataview, a task or a line with a field in brackets is no field itself.
            found = list(_in_brackets(line)) or ([] if _TASK.match(line) else _whole_line(line))
            for name, start, end in found:
                yield Field(name, source[offset + start : offset + end].strip(), offset + start, offset + end)
        offset += len(line) + 1


def field_values(fields: Iterable[Field]) -> dict[str, Any]:
    """Return the fields' values by name, typed as properties are. A name that is used again gives one list."""
    spellings: dict[str, str] = {}
    grouped: dict[str, list[object]] = {}
    for field in fields:
        name = spellings.setdefault(field.name.lower(), field.name)
        grouped.setdefault(name, []).append(_value_of(field.value))
    return {name: _merged(values) for name, values in grouped.items()}


def _masked(source: str, tokens: list[Token]) -> str:
    """Blank out code, maths and links, whose colons and brackets are no field's. Every offset stays."""
    pieces: list[str] = []
    at = 0
    for start, end in (token.map for token in tokens if token.map):
        if start >= at:  # or else it is in a link's text
            pieces += source[at:start], re.sub(".", _MASK, source[start:end])
            at = end
    return "".join(pieces) + source[at:]


def _in_brackets(line: str) -> Iterator[tuple[str, int, int]]:
    """Yield the name, and the value's start and end, of each field in brackets. Of nested ones the outer counts."""
    at = 0
    for opening, closing in sorted(_bracket_pairs(line)):
        found = _BRACKETED_NAME.match(line, opening, closing) if opening >= at else None
        if not found or not (name := _without_marks(found[1])):
            continue
        if line[opening] == "[" or not _is_name_in_code(line[opening + 1 : closing]):
            yield name, *_value_span(line, opening + 1, found.end(), closing)
            at = closing


def _bracket_pairs(line: str) -> Iterator[tuple[int, int]]:
    unclosed: dict[str, list[int]] = {"[": [], "(": []}
    for bracket in _BRACKET.finditer(line):
        if bracket[0] in unclosed:
            unclosed[bracket[0]].append(bracket.start())
        elif bracket[0] in _OPENING_OF and (openings := unclosed[_OPENING_OF[bracket[0]]]):
            yield openings.pop(), bracket.start()


def _whole_line(line: str) -> list[tuple[str, int, int]]:
    found = _LINE_NAME.match(line)
    if not found or not (name := _without_marks(found[1])) or _is_name_in_code(line):
        return []
    return [(name, *_value_span(line, 0, found.end(), len(line.rstrip())))]


def _is_name_in_code(text: str) -> bool:
    """Whether the colons are those of `std::vector` in a sentence, and not those of `status::in progress`."""
    name, _, value = text.partition("::")
    if not (name[-1:].isalnum() and value[:1].isalpha() and value[0].isascii()):
        return False
    return len(name.split()) + len(value.split()) > _MOST_UNSPACED_WORDS or not _PLAIN_WORDS.fullmatch(value)


def _without_marks(name: str) -> str:
    name = name.strip().strip("*~=")
    return " ".join((name.strip("_") if name.startswith("_") else name).split())


def _value_span(line: str, field_start: int, start: int, end: int) -> tuple[int, int]:
    """Leave out the marks that close `**name::** value` or `**name:: value**`."""
    name = line[field_start : start - len("::")].strip()
    closing = name[: len(name) - len(name.lstrip(_MARKS))][::-1]
    if not closing or name.endswith(closing):
        return start, end
    if line.startswith(closing, start):
        return start + len(closing), end
    return (start, end - len(closing)) if line.endswith(closing, start, end) else (start, end)


def _value_of(text: str) -> object:
    """Commas make a list only between links, tags, numbers, dates and quoted texts. `red, green` is one text."""
    if not text or _GROUPED_DIGITS.fullmatch(text):
        return text or None
    items = []
    at = 0
    while found := _ITEM.match(text, at):
        item = found[1].strip()
        items.append(re.sub(r'\\(["\\])', r"\1", item[1:-1]) if item.startswith('"') else scalar_of(item))
        at = found.end()
    if at < len(text):
        return text
    return items if len(items) > 1 or text.endswith(",") else items[0]


def _merged(values: list[object]) -> object:
    filled = [value for value in values if value is not None]
    if len(filled) <= 1:
        return filled[0] if filled else None
    return [item for value in filled for item in (value if isinstance(value, list) else [value])]
