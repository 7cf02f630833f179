"""Write many values at once as XML, HTML or JSON, which is several times as fast as one by one."""

from collections.abc import Iterable

import orjson

# UTF-8 has neither of these bytes, so no text holds one.
_SEPARATOR = b"\xff"
_FORBIDDEN = b"\xfe"
_CONTROLS = bytes(byte for byte in range(0x20) if byte not in b"\t\n\r")
_MARK_CONTROLS = bytes.maketrans(_CONTROLS, _FORBIDDEN * len(_CONTROLS))
_REPLACEMENTS = {
    b"&": b"&amp;",  # first, since the others add ampersands
    b"<": b"&lt;",
    b">": b"&gt;",
    b'"': b"&quot;",
    b"\r": b"&#13;",
    **dict.fromkeys([_FORBIDDEN, "\ufffe".encode(), "\uffff".encode()], "\ufffd".encode()),
}


def json_lines(values: Iterable[object]) -> bytes:
    """Return the values as JSON, one to a line, with commas between them."""
    lines = bytearray()
    for value in values:
        lines += orjson.dumps(value)  # each result takes up 4 KB, so a list of them would be slow
        lines += b",\n"
    del lines[-2:]
    return bytes(lines)


def escape_all(values: Iterable[object]) -> list[bytes]:
    """Return each value as the content of an element. What is not text is written as JSON.

    A character that XML cannot hold, even as an entity, becomes U+FFFD.
    """
    texts = bytearray()
    for value in values:
        texts += value.encode() if isinstance(value, str) else orjson.dumps(value)
        texts += _SEPARATOR
    joined = bytes(texts).translate(_MARK_CONTROLS)
    for character, replacement in _REPLACEMENTS.items():
        joined = joined.replace(character, replacement)
    return joined.split(_SEPARATOR)[:-1]


def escape(text: str) -> str:
    """Escape one text, as `escape_all` does."""
    return escape_all([text])[0].decode()


def escape_attributes(texts: Iterable[str]) -> list[bytes]:
    """Return each text as the value of an attribute, keeping its line ends and tabs."""
    return [text.replace(b"\n", b"&#10;").replace(b"\t", b"&#9;") for text in escape_all(texts)]


def escape_attribute(text: str) -> str:
    """Escape one text, as `escape_attributes` does."""
    return escape_attributes([text])[0].decode()


def filled(templates: Iterable[bytes], values: Iterable[object]) -> bytes:
    """Join the templates, and put the next value, escaped, in place of each `%b`."""
    return b"".join(templates) % tuple(escape_all(values))


def tenths(number: float) -> float:
    """Round to one decimal place, several times as fast as `round(number, 1)` does."""
    return round(number * 10) / 10
