"""The forms in which the names and values of properties and inline fields are compared, so spelling does not matter."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from graphify.notes.paths import title_of
from graphify.support.words import fold

_MAX_KEY = 200  # characters; longer values are compared by their start
_LINK = re.compile(r"!?\[\[([^\[\]|#]++)[^\[\]]*+\]\]")
# What a link shows: a wiki-link's alias, or a Markdown link's text.
_SHOWN = re.compile(r"\[\[[^\[\]|]*+\|([^\[\]]++)\]\]|\[([^\[\]]++)\]\([^()\[\]]*+\)")
_TAGS = re.compile(r"#\S++(?: ++#\S++)++")


@lru_cache(maxsize=2048)  # most names and values recur in many notes
def name_key(name: str) -> str:
    """Return the key of a name. As in Dataview, `Release date` is also `release-date`."""
    return "-".join(fold(name).split())


@lru_cache(maxsize=2048)
def value_key(text: str) -> str:
    """Return the key of a value. That of a link is its note's name, and that of a tag has no `#`."""
    text = text.strip()
    if link := _LINK.fullmatch(text):
        text = title_of(link[1].rstrip("\\ "))
    return " ".join(fold(text[:_MAX_KEY]).removeprefix("#").split())


def number_key(text: str) -> str | None:
    """Return the key that a decimal has as a property, if the text is one: YAML reads `9.50` as 9.5."""
    return str(float(text)).removesuffix(".0") if re.fullmatch(r"\s*[-+]?\d*\.\d+\s*", text) else None


def filter_keys(values: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Yield a name's key and a value's key for each value, item, link, alias and tag. In a map it is `outer.inner`."""
    for name, value in values.items():
        yield from _keys_of(prefix + name_key(name), value)


def _keys_of(name: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield name, value_key(value)
        if "[[" in value:
            yield from ((name, value_key(link[0])) for link in _LINK.finditer(value))
        if "]" in value:
            yield from ((name, value_key(link[1] or link[2])) for link in _SHOWN.finditer(value))
        if _TAGS.fullmatch(value):
            yield from ((name, value_key(tag)) for tag in value.split())
    elif isinstance(value, list):
        for item in value or [None]:
            yield from _keys_of(name, item)
    elif isinstance(value, dict):
        yield from filter_keys(value, prefix=f"{name[:_MAX_KEY]}.")
    else:
        yield name, "" if value is None else str(value).lower().removesuffix(".0")
