"""Escape users' text for XML and HTML."""

import re

_SPECIAL = re.compile('[&<>"\0-\x08\x0b-\x1f\ufffe\uffff]')
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;"}


def escape(text: str) -> str:
    """Escape element content. A character that XML cannot hold, even as an entity, becomes U+FFFD."""
    return _SPECIAL.sub(lambda found: _ENTITIES.get(found[0], "\ufffd"), text) if _SPECIAL.search(text) else text


def escape_attribute(text: str) -> str:
    """Escape an attribute's value, keeping its line ends and tabs."""
    return escape(text).replace("\n", "&#10;").replace("\t", "&#9;")
