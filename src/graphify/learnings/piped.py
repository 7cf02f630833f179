"""Learnings given as JSON, by an agent that left no markers."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime

from graphify.learnings.learning import Found, Origin, Problem, field_name, from_fields

_NAME = "standard input"


def read_json(text: str) -> Found:
    """One object, a list, `{"learnings": [...]}`, or any number of those in a row."""
    found, now = Found(), datetime.now(UTC)
    for line, value in _values(text, found.problems):
        value = value.get("learnings", value) if isinstance(value, dict) else value
        for number, item in enumerate(value if isinstance(value, list) else [value], 1):
            try:
                found.learnings.append(from_fields(_fields(item), Origin(_NAME, line, now, dated=False)))
            except ValueError as error:
                which = f"item {number}" if isinstance(value, list) else "a learning"
                found.problems.append(Problem(_NAME, line, f"{which} is skipped: {error}"))
    return found


def _values(text: str, problems: list[Problem]) -> Iterator[tuple[int, object]]:
    at, start = 0, re.compile(r"\S")
    while first := start.search(text, at):
        line = text.count("\n", 0, first.start()) + 1
        try:
            value, at = json.JSONDecoder(strict=False).raw_decode(text, first.start())
        except (ValueError, RecursionError) as error:
            cause = f": {error.msg} (line {error.lineno})" if isinstance(error, json.JSONDecodeError) else ""
            problems.append(Problem(_NAME, line, f"is not JSON{cause}", fatal=True))
            at, start = first.end(), re.compile(r"(?m)^\{")  # the next of some JSON lines
        else:
            start = re.compile(r"\S")
            yield line, value


def _fields(item: object) -> dict[str, str]:
    if not isinstance(item, dict):
        raise ValueError("it is not an object")
    fields = {name: value for key, value in item.items() if (name := field_name(key)) and value is not None}
    for name, value in fields.items():
        if not isinstance(value, str):
            raise ValueError(f"its {name} must be a string")
    return fields
