"""Change JSON where it stands. Loading and dumping would respell the rest of someone's file."""

import json
import re
from typing import Any, NamedTuple

Keys = tuple[str | int, ...]

_SPACE = re.compile(r"[ \t\r\n\ufeff]*")
_DECODER = json.JSONDecoder()


class _Span(NamedTuple):
    key: str | int
    start: int  # of the key, if there is one
    value: int
    end: int


def text_at(text: str, keys: Keys) -> str:
    span = _find(text, keys)
    return text[span.value : span.end]


def replaced(text: str, keys: Keys, new: str) -> str:
    span = _find(text, keys)
    return text[: span.value] + new + text[span.end :]


def spelled_for(text: str, keys: Keys, value: Any) -> str:
    """The value as it should be written in the place of that one."""
    return _spelled(text, value, _margin(text, _find(text, keys).start) if "\n" in text_at(text, keys) else None)


def appended(text: str, keys: Keys, name: str | None, value: Any) -> str:
    """With one more member of an object, or item of a list, laid out like its neighbours."""
    span = _find(text, keys)
    label = "" if name is None else f"{_spelled(text, name, None)}: "
    if members := _members(text, span):
        last = members[-1]
        gap = text[len(text[: last.start].rstrip()) : last.start]
        margin = _margin(text, last.start) if "\n" in gap else None
        return f"{text[: last.end]},{gap or ' '}{label}{_spelled(text, value, margin)}{text[last.end :]}"
    if keys and "\n" not in text.strip():
        inside = label + _spelled(text, value, None)
    else:
        outer, newline = _margin(text, span.start), _newline(text)
        margin = outer + _indent(text)
        inside = f"{newline}{margin}{label}{_spelled(text, value, margin)}{newline}{outer}"
    return text[: span.value + 1] + inside + text[span.end - 1 :]


def without(text: str, keys: Keys) -> str:
    """It undoes `appended`, but for the space that was inside an empty object or list."""
    parent, gone = _find(text, keys[:-1]), _find(text, keys)
    members = _members(text, parent)
    if at := members.index(gone):
        return text[: members[at - 1].end] + text[gone.end :]
    if len(members) > 1:
        return text[: gone.start] + text[members[1].start :]
    return text[: parent.value + 1] + text[parent.end - 1 :]


def _find(text: str, keys: Keys) -> _Span:
    start = _skip(text, 0)
    span = _Span("", start, start, len(text.rstrip()))
    for key in keys:
        span = [member for member in _members(text, span) if member.key == key][-1]  # of two, the client takes the last
    return span


def _members(text: str, span: _Span) -> list[_Span]:
    members: list[_Span] = []
    start = _skip(text, span.value + 1)
    while start < span.end - 1:
        key, value = len(members), start
        if text[span.value] == "{":
            key, end = _DECODER.raw_decode(text, start)
            value = _skip(text, _skip(text, end) + 1)
        end = _DECODER.raw_decode(text, value)[1]
        members.append(_Span(key, start, value, end))
        start = _skip(text, _skip(text, end) + 1)
    return members


def _skip(text: str, at: int) -> int:
    return found.end() if (found := _SPACE.match(text, at)) else at


def _spelled(text: str, value: Any, margin: str | None) -> str:
    """On one line if there is no margin."""
    spelled = json.dumps(value, ensure_ascii=False, indent=None if margin is None else _indent(text))
    return spelled.replace("\n", _newline(text) + (margin or ""))


def _margin(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line.removesuffix(line.lstrip(" \t"))


def _indent(text: str) -> str:
    return found[1] if (found := re.search(r'\n([ \t]+)"', text)) else "  "


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
