"""Edit the client's JSON files in place. Loading and dumping would respell the rest of someone's file."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, TypeVar

from graphify.errors import GraphifyError
from graphify.interfaces.claude.setup.plan import Keys, Plan

Container = TypeVar("Container", dict[str, Any], list[Any])
_SPACE = re.compile(r"[ \t\r\n\ufeff]*")
_DECODER = json.JSONDecoder()


class JsonFile:
    """A JSON file in which some entries are ours. It is read and written through a plan."""

    def __init__(self, plan: Plan, path: Path) -> None:
        self.plan = plan
        self.path = path

    @property
    def text(self) -> str:
        """The text as planned; an empty object if the file is missing or blank."""
        text = self.plan.read(self.path) or ""
        return text if text.strip("\ufeff \t\r\n") else "{}\n"

    def get(self, keys: Keys, default: Container) -> Container:
        """Return the object or list at `keys`. A value of another type on the way to it is an error."""
        value = self._parsed()
        for depth, key in enumerate(keys):
            self._require(value, {} if isinstance(key, str) else [], keys[:depth])
            if isinstance(key, str) and key not in value:
                return default
            value = value[key]
        self._require(value, default, keys)
        found: Container = value
        return found

    def add(self, keys: Keys, name: str | None, value: Any) -> None:
        """Add a member to an object or, with no name, an item to a list. Missing parents are made."""
        if keys and keys[-1] not in self.get(keys[:-1], {}):
            self.add(keys[:-1], str(keys[-1]), [value] if name is None else {name: value})
            return
        if not (self.get(keys, []) if name is None else self.get(keys, {})):
            was = text_at(self.text, keys) if keys else self.plan.read(self.path)
            if was is not None:
                self.plan.receipt.note(self.path, keys, was)
        self.plan.write(self.path, appended(self.text, keys, name, value))

    def set(self, keys: Keys, value: Any) -> None:
        """Replace the value at `keys`, in the layout of the old one."""
        margin = _margin(self.text, _find(self.text, keys).start) if "\n" in text_at(self.text, keys) else None
        self.set_text(keys, _spelled(self.text, value, margin))

    def set_text(self, keys: Keys, text: str) -> None:
        """Replace the value at `keys` with this JSON text."""
        self.plan.write(self.path, replaced(self.text, keys, text))

    def remove(self, keys: Keys) -> None:
        """Remove a value, and any parent that this leaves empty, unless that was empty before `setup`."""
        text = without(self.text, keys)
        parent = keys[:-1]
        self.plan.write(self.path, text)
        if text_at(text, parent) not in ("{}", "[]"):
            return
        was = self.plan.receipt.text_of(self.path, parent)
        if parent and was:
            self.set_text(parent, was)
        elif parent:
            self.remove(parent)
        elif self.plan.receipt.exists or not self.path.is_symlink():
            self.plan.write(self.path, was)

    def _parsed(self) -> Any:
        try:
            return json.loads(self.text.removeprefix("\ufeff").encode().decode(), parse_constant=_refuse)
        except UnicodeError as error:
            raise GraphifyError(f"{self.path}: is not UTF-8 text; save it as UTF-8") from error
        except (ValueError, RecursionError) as error:
            raise GraphifyError(f"{self.path}: is not valid JSON: {error}") from error

    def _require(self, value: object, like: object, keys: Keys) -> None:
        if type(value) is not type(like):
            what = f"`{'.'.join(map(str, keys))}`" if keys else "all of it"
            raise GraphifyError(f"{self.path}: {what} must be {'a list' if like == [] else 'an object'}")


def _refuse(word: str) -> NoReturn:
    raise ValueError(f"{word} is no JSON value")


class _Span(NamedTuple):
    key: str | int
    start: int  # of the key, if there is one
    value: int
    end: int


def text_at(text: str, keys: Keys) -> str:
    """Return the value at `keys` as it is written."""
    span = _find(text, keys)
    return text[span.value : span.end]


def replaced(text: str, keys: Keys, new: str) -> str:
    """Return the JSON with `new` in place of the value at `keys`."""
    span = _find(text, keys)
    return text[: span.value] + new + text[span.end :]


def appended(text: str, keys: Keys, name: str | None, value: Any) -> str:
    """Return the JSON with one more member of an object, or item of a list, laid out like its neighbours."""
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
        outer = _margin(text, span.start)
        newline = _newline(text)
        margin = outer + _indent(text)
        inside = f"{newline}{margin}{label}{_spelled(text, value, margin)}{newline}{outer}"
    return text[: span.value + 1] + inside + text[span.end - 1 :]


def without(text: str, keys: Keys) -> str:
    """Return the JSON without a value. It undoes `appended`, but for space inside an empty object or list."""
    parent = _find(text, keys[:-1])
    gone = _find(text, keys)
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
    """Write a value in the style of `text`; on one line if there is no margin."""
    spelled = json.dumps(value, ensure_ascii=False, indent=None if margin is None else _indent(text))
    return spelled.replace("\n", _newline(text) + (margin or ""))


def _margin(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line.removesuffix(line.lstrip(" \t"))


def _indent(text: str) -> str:
    return found[1] if (found := re.search(r'\n([ \t]+)"', text)) else "  "


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
