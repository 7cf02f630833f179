"""Edit a note's text in place: its sections and its properties. All else stays, be it comments, order or quoting.

For sections that each save writes anew, a property holds a digest of each line of ours, to tell it from the user's.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from hashlib import blake2b
from itertools import accumulate
from typing import Any, NamedTuple

import yaml

from graphify.notes.properties import REFUSED_BY_LIBYAML, read_frontmatter
from graphify.support.frontmatter import find_frontmatter, split_note

_FENCE = re.compile(r"( {0,3}(?:[-*+] )?)(`{3,}(?=[^`]*$)|~{3,}|\$\$(?=[^$]*$))")
_HEADING = re.compile(r" {0,3}(#{1,6})([ \t].*)?$")
LINE_DIGESTS = "line_digests"
_PLAIN = re.compile(r"(?!(?i:true|false|null|yes|no|on|off|[yn])$)[^\W\d_](?:[\w./ -]*\w)?|\d{4}-\d\d-\d\d")
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


class Span(NamedTuple):
    """What stands under a heading, up to the next one of its level or above."""

    start: int
    end: int


def heading_in(line: str) -> tuple[int, str]:
    """Return a heading's level (0 for any other line) and title. Closing hashes follow a space, unlike in `C#`."""
    if not (found := _HEADING.match(line)):
        return 0, ""
    title = (found[2] or "").rstrip()
    unclosed = title.rstrip("#")
    return len(found[1]), (unclosed if unclosed.endswith((" ", "\t")) else title).strip()


def find_section(text: str, *titles: str) -> Span | None:
    """Find the first section with one of these titles, in any case."""
    wanted = {title.casefold() for title in titles}
    start = None
    level = 0
    for at, line, fence in fenced_lines(text, len(split_note(text)[0])):
        depth, title = (0, "") if fence else heading_in(line)
        if start is not None and 0 < depth <= level:
            return Span(start, at)
        if start is None and depth > 1 and title.casefold() in wanted:
            start = min(at + len(line) + 1, len(text))
            level = depth
    return None if start is None else Span(start, len(text))


def section(text: str, *titles: str) -> str:
    """Return the text of the first section with one of these titles, or "" if there is none."""
    span = find_section(text, *titles)
    return text[span.start : span.end].strip("\n") if span else ""


def with_section(text: str, content: str, *titles: str) -> str:
    """Replace a section's content. A missing section is added at the end, under the first title."""
    if not (span := find_section(text, *titles)):
        return appended(text, f"## {titles[0]}\n\n{content}")
    if text[span.start : span.end].strip("\n") == content:
        return text
    above = text[: span.start].rstrip("\n") + "\n\n"
    below = text[span.end :]
    if not content:
        return above + below
    return f"{above}{content}\n\n{below}" if below else f"{above}{content}\n"


def with_item(text: str, item: str, title: str) -> str:
    """Add a list item at the end of a section."""
    span = find_section(text, title)
    if not span or not (old := text[span.start : span.end].rstrip()):
        return with_section(text, item, title)
    end = (text + "\n").index("\n", span.start + len(old))  # spaces at the end of a line may be a line break
    gap = "\n" if old.rpartition("\n")[2].startswith(("- ", "  ")) else "\n\n"
    return _with_fence_closed(text[:end]) + gap + item + (text[end:] or "\n")


def appended(text: str, more: str) -> str:
    """Add a paragraph at the end of a text."""
    above = _with_fence_closed(text.rstrip("\n"))
    return (f"{above}\n\n" if text.strip() else "") + more.rstrip() + "\n"


def list_item(text: str) -> str:
    """Format a text of any number of lines as one list item."""
    return "- " + re.sub(r"\n(?=.)", "\n  ", text)


def fence_for(code: str) -> str:
    """Return a code fence longer than any run of backticks in the code."""
    return "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])


def fit_into_section(text: str) -> str:
    """Escape outside text just enough that it can neither end its section nor swallow what follows."""
    lines: list[str] = []
    comment = None  # the line and column of a `%%` that is still open, and would hide the rest of the note
    for _, line, fence in fenced_lines(text.strip("\n").rstrip(), 0):
        if not fence:
            line = re.sub(r"^( {0,3})#{1,2}(?=[ \t]|$)", r"\1###", line)
            line = re.sub(r"^( {0,3})(<(?:!--(?!.*-->)|\?|!\[|(?i:script|pre|style|textarea)\b))", r"\1\\\2", line)
            for mark in re.finditer("`[^`]*`|(%%)", line):
                if mark[1]:
                    comment = None if comment else (len(lines), mark.start() + 1)
        lines.append(line)
    if comment:
        row, column = comment
        lines[row] = f"{lines[row][:column]}\\{lines[row][column:]}"
    return _with_fence_closed("\n".join(lines))


def _with_fence_closed(text: str) -> str:
    """Close a code or maths block that was left open."""
    *_, (_, _, fence) = fenced_lines(text + "\n", len(split_note(text)[0]))
    return f"{text}\n{fence}" if fence else text


def fenced_lines(text: str, at: int) -> Iterator[tuple[int, str, str]]:
    """Yield each line from an offset on as (offset, line, fence). The fence, with its indent, is "" outside code."""
    fence = ""
    for line in text[at:].split("\n"):
        opened = None if fence else _FENCE.match(line)
        fence = " " * len(opened[1]) + opened[2] if opened else fence
        yield at, line, fence
        if fence and not opened:
            marks = fence.lstrip()
            bare = line.strip()
            is_closed = marks in line if marks == "$$" else bare.startswith(marks) and not bare.strip(marks[0])
            fence = "" if is_closed else fence
        at += len(line) + 1


def with_generated(note: str, sections: Mapping[str, str], *, restore: bool = True) -> str:
    """Write the new text of each section, by title. Lines that were typed or changed there follow that text.

    Without `restore`, a line of ours that was deleted or changed is never written again.
    """
    ours = Counter(_recorded_digests(note))
    removed = set() if restore else removed_lines(note)
    digests = sorted(removed)
    for title, text in sections.items():
        typed = _typed_lines(title, section(note, title), ours)
        generated = [line for line in _without_repeats(text, typed) if _digest(title, line) not in removed]
        digests += [_digest(title, line) for line in generated if line.strip()]
        parts = ["\n".join(lines).strip("\n") for lines in (generated, typed)]
        note = with_section(note, "\n\n".join(filter(None, parts)), title)
    return with_properties(note, {LINE_DIGESTS: " ".join(digests) or None})


def without_generated(note: str, unwanted: Callable[[str], bool]) -> str:
    """Remove those of our own lines that are unwanted. Lines that were typed or changed stay."""
    ours = set(_recorded_digests(note))
    lines = note.split("\n")
    titles = {title for level, title in map(heading_in, lines) if level}
    kept = [line for line in lines if not (unwanted(line) and any(_digest(title, line) in ours for title in titles))]
    return "\n".join(kept)


def removed_lines(note: str) -> set[str]:
    """Return the digests of those of our own lines that are no longer there as we wrote them."""
    lines = note.split("\n")
    titles = {title for level, title in map(heading_in, lines) if level}
    return set(_recorded_digests(note)) - {_digest(title, line) for title in titles for line in lines}


def _recorded_digests(note: str) -> list[str]:
    return str(properties_of(note).get(LINE_DIGESTS) or "").split()


def _typed_lines(title: str, old: str, ours: Counter[str]) -> list[str]:
    """Return the user's lines, with the blank ones after them. Each of ours counts once, so a copy is the user's."""
    typed = []
    is_ours = True
    for line in old.split("\n"):
        if line.strip():
            digest = _digest(title, line)
            is_ours = ours[digest] > 0
            ours[digest] -= 1
        if not is_ours:
            typed.append(line)
    return typed


def _without_repeats(text: str, typed: list[str]) -> list[str]:
    """Drop the lines that the user has typed, or an agent that saves what it has loaded would double them."""
    there = {line for line in typed if any(map(str.isalnum, line))}
    return [line for _, line, fence in fenced_lines(text, 0) if fence or line not in there]


def _digest(title: str, line: str) -> str:
    """Hash a line. The leading letter keeps YAML from reading it as a number."""
    return "l" + blake2b(f"{title}\n{line.rstrip()}".encode(), digest_size=4).hexdigest()


class _PropertyPlace(NamedTuple):
    """Where a property stands, as offsets in the frontmatter."""

    line_start: int
    key_end: int
    value_end: int
    item_indent: str | None  # what stands before each item of a list with an item to a line
    last_item_end: int | None  # in a list in brackets


def properties_of(text: str) -> dict[str, Any]:
    """Return a note's properties by lower-case name. Of two that differ only in case the first counts, as in edits."""
    properties: dict[str, Any] = {}
    for name, value in _as_written(text).items():
        properties.setdefault(name.lower(), value)
    return properties


def _as_written(text: str) -> dict[str, Any]:
    front = read_frontmatter(text)
    if front.problem:
        raise ValueError(front.problem.replace(", so its properties are ignored", ""))
    return front.properties


def with_properties(text: str, changes: Mapping[str, object]) -> str:
    """Set properties, or remove those given as None. Names match in any case, and new ones go last."""
    properties = _as_written(text) if changes else {}
    for name, value in changes.items():
        text, properties = _with_property(text, properties, name, value)
    return text


def items_of(text: str, name: str) -> list[Any]:
    """Return a list property as it is written. A single value is a list of one."""
    value = properties_of(text).get(name)
    if value in (None, ""):
        return []
    return value if isinstance(value, list) else [value]


def with_items(text: str, name: str, items: Iterable[str]) -> str:
    """Add to a list property the items that it lacks."""
    old = items_of(text, name)
    new = [item for item in dict.fromkeys(items) if item not in old]
    return with_properties(text, {name: old + new}) if new else text


def yaml_text(value: object) -> str:
    """Write a value as one line of YAML, quoted only if it must be."""
    if isinstance(value, list):
        return "[" + ", ".join(map(yaml_text, value)) + "]"
    if isinstance(value, str) and _PLAIN.fullmatch(value):
        return value
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def _with_property(text: str, before: dict[str, Any], name: str, value: object) -> tuple[str, dict[str, Any]]:
    """Given a text and its properties, return both with one property set."""
    name = next((key for key in before if key.lower() == name.lower()), name)
    old = before.get(name)
    is_same = old == value and isinstance(old, bool) == isinstance(value, bool)  # in Python, 1 == True
    if is_same and (value is not None or name not in before):
        return text, before
    if not (found := find_frontmatter(text)):
        edited = f"---\n{yaml_text(name)}: {yaml_text(value)}\n---\n{text}"
        return edited, read_frontmatter(edited).properties
    source = found["yaml"]
    place = dict(_property_places(source)).get(name) if name in before else None
    if place is None:
        indent = re.search(r"(?m)^ *(?=[^\s#])", source)
        source += f"{indent[0] if indent else ''}{yaml_text(name)}: {yaml_text(value)}\n"
    else:
        source = _with_value(source, place, old, value)
    edited = text[: found.start("yaml")] + source + text[found.end("yaml") :]
    wanted = {key: item for key, item in {**before, name: value}.items() if key != name or value is not None}
    after = read_frontmatter(edited).properties
    if after != wanted:  # as with anchors, or a map all on one line
        raise ValueError(f"`{name}` cannot be set without disturbing its other properties")
    return edited, after


def _with_value(source: str, place: _PropertyPlace, old: object, value: object) -> str:
    line_end = source.index("\n", place.value_end) + 1
    if value is None:
        return source[: place.line_start] + source[line_end:]
    if isinstance(value, list) and isinstance(old, list) and value[: len(old)] == old:
        added = list(map(yaml_text, value[len(old) :]))
        if place.item_indent is not None:
            return source[:line_end] + "".join(f"{place.item_indent}{item}\n" for item in added) + source[line_end:]
        if (end := place.last_item_end) is not None:
            return source[:end] + "".join(f", {item}" for item in added) + source[end:]
    colon = source.index(":", place.key_end) + 1
    return f"{source[:colon]} {yaml_text(value)}{source[max(colon, place.value_end) :]}"


def _property_places(source: str) -> Iterator[tuple[str, _PropertyPlace]]:
    starts = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]

    def offset(mark: Any) -> int:
        return int(starts[mark.line] + mark.column)

    # The reader takes these for spaces too; libyaml would count some of them as line ends.
    readable = REFUSED_BY_LIBYAML.sub(" ", source)
    try:
        root = yaml.compose(readable, Loader=yaml.CSafeLoader)
    except yaml.YAMLError as error:
        raise ValueError("its properties cannot be edited safely") from error
    for key, node in root.value if root else []:
        last = node
        while isinstance(last, yaml.CollectionNode) and not last.flow_style:  # a block's own end is past its comments
            last = last.value[-1][1] if isinstance(last, yaml.MappingNode) else last.value[-1]
        is_list = isinstance(node, yaml.SequenceNode)
        indent = " " * node.start_mark.column + "- " if is_list and not node.flow_style else None
        end = len(source[: offset(last.end_mark)].rstrip())
        last_item_end = offset(node.value[-1].end_mark) if is_list and node.flow_style and node.value else None
        line_start = starts[key.start_mark.line]
        yield str(key.value), _PropertyPlace(line_start, offset(key.end_mark), end, indent, last_item_end)
