"""Secrets in Dataview's inline fields. As in a property, the whole value of one such as `password` is the secret."""

import re
from collections.abc import Iterator

from graphify.support.named_secrets import SecretSpan, may_name_a_secret, names_a_secret

# With no space after the colons, only one word counts as a value. Anything else is code, as in `secret::Key::new()`.
_NAME = r"(?P<name>\w[\w */-]{0,99}+)(?<! )::(?:\*\*)?(?:[ \t]++|(?=(?![A-Z])\w++(?:[\])]|$)))"
# A value leaves alone a comment's marks and the id of its block.
_NO_MARK = r"(?!%%|<!--|-->| \^[\w-]++[ \t]*+$)"
_FIELDS = (
    rf"\[\*{{0,2}}{_NAME}(?P<value>(?:{_NO_MARK}[^\[\]]|\[[^\[\]]*+\])++)(?=\])",
    rf"\(\*{{0,2}}{_NAME}(?P<value>(?:{_NO_MARK}[^()]|\([^()]*+\))++)(?=\))",
    rf"\| *+\*{{0,2}}{_NAME}(?P<value>(?:{_NO_MARK}[^|])++)",
    rf"^(?:\d{{1,9}}[.)] |[^\w`\[(|])*+{_NAME}(?P<value>(?:{_NO_MARK}.)++)",
)
_LINK = r"\[\[|\]\("


def secrets_in_fields(text: str) -> Iterator[SecretSpan]:
    """Yield the value of each inline field whose name says that it is a secret, in order."""
    if "::" not in text:
        return
    line_start = 0
    for line in text.split("\n"):
        if "::" in line and may_name_a_secret(line):
            at = 0
            for start, end, kind in sorted(_in_line(line)):
                if start >= at:  # or else it is part of another field's value
                    yield SecretSpan(line_start + start, line_start + end, kind)
                    at = end
        line_start += len(line) + 1


def _in_line(line: str) -> Iterator[SecretSpan]:
    for pattern in _FIELDS:
        for field in re.finditer(pattern, line):
            name, value = field["name"].strip("*"), field["value"].rstrip()
            # A link says where the secret is kept, and has to stay a link.
            if value and not re.search(_LINK, value) and _is_secret(name, value):
                start = field.start("value")
                yield SecretSpan(start, start + len(value), "password" if "pass" in name.lower() else "secret")


def _is_secret(name: str, value: str) -> bool:
    """A list is a secret as a whole if one of its items is. A comma in a sentence makes no list."""
    items = [item.strip().strip('"') for item in value.split(",")]
    is_list = not any(" " in item for item in items)
    return any(names_a_secret(name, item) for item in (items if is_list else [value]) if item)
