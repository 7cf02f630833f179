"""Learnings given as JSON, by an agent that left no markers."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime

from graphify.learnings.learning import Found, Origin, Problem, field_name, from_fields

_NAME = "standard input"
_MAX_FAULTS = 100
_NEXT_VALUE = re.compile(r"\S")
_NEXT_LINE = re.compile(r"(?m)^\{")  # of some JSON lines, after one that is bad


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
    """Each with its line."""
    line, at, faults = 1, 0, 0
    found = _NEXT_VALUE.search(text)
    while found:
        line, at = line + text.count("\n", at, found.start()), found.start()
        try:
            value, end = json.JSONDecoder(strict=False).raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            cause = f": {error.msg} (line {error.lineno})" if isinstance(error, json.JSONDecodeError) else ""
            problems.append(Problem(_NAME, line, f"is not JSON{cause}", fatal=True))
            faults += 1
            if faults == _MAX_FAULTS:
                problems.append(Problem(_NAME, line, f"the rest is not read, after {faults} faults", fatal=True))
                return
            found = _NEXT_LINE.search(text, at + 1)
        else:
            yield line, value
            found = _NEXT_VALUE.search(text, end)


def _fields(item: object) -> dict[str, str]:
    if not isinstance(item, dict):
        raise ValueError("it is not an object")
    fields = {name: value for key, value in item.items() if (name := field_name(key)) and value is not None}
    for name, value in fields.items():
        if not isinstance(value, str):
            raise ValueError(f"its {name} must be a string")
    return fields
