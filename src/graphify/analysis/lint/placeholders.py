"""What a template fills in later. It is not wrong yet, and is never edited."""

import re

_MARK = re.compile(r"\{\{[^{}]*+\}\}|<%")
_SPAN = re.compile(r"\{\{[^{}]*+\}\}|<%.*?(?:%>|\Z)", re.DOTALL)


def has_placeholder(text: str) -> bool:
    """Whether the text has a `{{...}}`, or the start of a `<% ... %>`."""
    return bool(_MARK.search(text))


def placeholder_spans(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each placeholder, and of each piece of Templater's code."""
    return [found.span() for found in _SPAN.finditer(text)]
