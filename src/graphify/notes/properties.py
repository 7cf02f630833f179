"""Frontmatter, read as Obsidian reads it: YAML 1.2, where `no` and `2024-13-45` are plain text."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml
from frontmatter.default_handlers import YAMLHandler
from yaml._yaml import CParser

from graphify.notes.simple_properties import Scalar, simple_properties
from graphify.support.frontmatter import DASHES, salvaged_properties

MAX_DEPTH = 32
MAX_VALUES = 50_000  # with aliases written out, which is what defuses an alias bomb
MAX_CHARACTERS = 10_000_000
MAX_NAME = 1_024  # YAML's own limit, but for names written after `?`

_HANDLER = YAMLHandler(fm_boundary=re.compile(DASHES, re.MULTILINE))
_CONSTANTS: dict[str, object] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
# Longer digit strings are ids, not amounts, and fit no export's numbers.
_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]{1,99}|[0-9]{1,99}\.[0-9]{0,99}|[0-9]{1,18}(?=[eE]))(?:[eE][-+]?[0-9]{1,2})?")
# libyaml refuses these or takes them for line ends, and refuses the pairs of escapes in which JSON spells an emoji.
REFUSED_BY_LIBYAML = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_SURROGATES = re.compile(r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")
# Properties under a blank line, or with no closing dashes.
_MISPLACED = re.compile(r"\s*+---++[ \t]*+\n++([\w -]{1,40}:(?:[ \t][^\n]*+)?(?:\n(?!---)[^\n]++)*+)(?:\n|\Z)")


class PropertyText(NamedTuple):
    """A piece of text among the properties, and where it stands."""

    property: str
    text: str
    line: int


class Frontmatter(NamedTuple):
    """A note split into its properties and its body."""

    properties: dict[str, Any]
    texts: list[PropertyText]
    body: str
    body_line: int
    problem: str = ""


class _YamlError(Exception):
    def __init__(self, cause: str, line: int) -> None:
        super().__init__(f"invalid YAML at line {line}, so its properties are ignored: {cause}")


def read_frontmatter(text: str) -> Frontmatter:
    """Return a note's properties and its body. Invalid YAML gives a `problem`, and is no error."""
    if not _HANDLER.detect(text):
        return Frontmatter(properties={}, texts=[], body=text, body_line=1)
    try:
        source, body = _HANDLER.split(text)
    except ValueError:  # never closed, so the dashes are a ruled line
        return Frontmatter(properties={}, texts=[], body=text, body_line=1)
    body_line = source.count("\n") + 1
    if (simple := simple_properties(source)) is not None:
        return Frontmatter(*_typed(simple), body, body_line)
    yaml_text = _SURROGATES.sub(lambda pair: json.loads(f'"{pair[0]}"'), REFUSED_BY_LIBYAML.sub(" ", source))
    try:
        loader = _Loader(yaml_text)
        return Frontmatter(loader.load(), loader.texts, body, body_line)
    except _YamlError as error:
        return Frontmatter(salvaged_properties(source), [], body, body_line, str(error))


def _typed(written: dict[str, Scalar | list[Scalar]]) -> tuple[dict[str, Any], list[PropertyText]]:
    """Return the values that simple properties spell, and the texts among them."""
    properties: dict[str, Any] = {}
    texts = []
    for name, scalars in written.items():
        values = []
        for text, line in scalars if isinstance(scalars, list) else [scalars]:
            values.append(value := scalar_of(text))
            if isinstance(value, str):
                texts.append(PropertyText(name, value, line))
        properties[name] = values if isinstance(scalars, list) else values[0]
    return properties, texts


def misplaced_frontmatter(body: str) -> str:
    """Return the lines at a body's start that were meant as properties, but that Obsidian shows as text."""
    return found[1] if (found := _MISPLACED.match(body)) else ""


class _Loader:
    """Builds values from libyaml's events. Its own builder recurses without limit, and follows YAML 1.1."""

    def __init__(self, source: str) -> None:
        self.texts: list[PropertyText] = []
        self._events: Iterator[Any] = iter(CParser(source).get_event, None)
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._values = self._characters = 0

    def load(self) -> dict[str, Any]:
        try:
            roots = [self._value(event, "", 0) for event in self._events if isinstance(event, yaml.NodeEvent)]
        except yaml.MarkedYAMLError as error:
            raise _YamlError(str(error.problem), error.problem_mark.line + 1 if error.problem_mark else 1) from error
        except yaml.YAMLError as error:
            raise _YamlError(str(error).splitlines()[0], 1) from error
        if roots in ([], [None]):
            return {}
        if len(roots) > 1 or not isinstance(roots[0], dict):
            raise _YamlError("expected `name: value` lines", 2)
        return roots[0]

    def _value(self, event: Any, name: str, depth: int) -> Any:
        line = event.start_mark.line + 1
        if depth > MAX_DEPTH:
            raise _YamlError(f"nested more than {MAX_DEPTH} deep", line)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), name, depth, line)
        values, characters = self._values, self._characters
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = scalar_of(event.value) if event.implicit[0] else event.value
            self._characters += len(event.value)
            if name and isinstance(value, str):
                self.texts.append(PropertyText(name, value, line))
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, name, depth + 1) for item in self._until(yaml.SequenceEndEvent)]
        else:
            value = self._mapping(name, depth)
        self._count(1, 0, line)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._values - values, self._characters - characters)
        return value

    def _alias(self, anchor: str, name: str, depth: int, line: int) -> Any:
        if anchor not in self._anchors:
            raise _YamlError(f"`*{anchor}` refers to nothing", line)
        value, values, characters = self._anchors[anchor]
        self._count(values, characters, line)
        if depth + _depth_of(value) > MAX_DEPTH:
            raise _YamlError(f"nested more than {MAX_DEPTH} deep", line)
        self.texts += [PropertyText(name, text, line) for text in texts_in(value) if name]
        return value

    def _mapping(self, name: str, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for event in self._until(yaml.MappingEndEvent):
            parsed = self._value(event, "", depth + 1)
            # A template's `{{title}}` is a map used as a key. Obsidian accepts it and makes it text.
            key = event.value if isinstance(event, yaml.ScalarEvent) else _flow_text(parsed)
            if len(key) > MAX_NAME:
                raise _YamlError(f"a name is longer than {MAX_NAME:,} characters", event.start_mark.line + 1)
            if key in mapping:
                raise _YamlError(f"`{key[:40]}` is given twice", event.start_mark.line + 1)
            mapping[key] = self._value(next(self._events), name if depth else key, depth + 1)
        return mapping

    def _until(self, end: type) -> Iterator[Any]:
        while not isinstance(event := next(self._events), end):
            yield event

    def _count(self, values: int, characters: int, line: int) -> None:
        self._values += values
        self._characters += characters
        if self._values > MAX_VALUES or self._characters > MAX_CHARACTERS:
            raise _YamlError(f"more than {MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters", line)


def scalar_of(text: str) -> object:
    """Return the number, truth value or null that an unquoted text spells, or else the text."""
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if text[0].isalpha():
        return text
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _FLOAT.fullmatch(text) else text


def _children(value: object) -> list[object]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []


def _depth_of(value: object) -> int:
    return max((1 + _depth_of(child) for child in _children(value)), default=0)


def texts_in(value: object) -> list[str]:
    """Return every text in a value, at any depth."""
    return [value] if isinstance(value, str) else [text for child in _children(value) for text in texts_in(child)]


def _flow_text(key: object) -> str:
    return "{" + ", ".join(key) + "}" if isinstance(key, dict) else "[" + ", ".join(texts_in(key)) + "]"
