"""A shortcut past the YAML parser for frontmatter of plain words and lists of them, as most is."""

import re

_LONGEST = 10_000  # characters; so little is within every limit of the parser
_WORDS = r"\w[\w ./()'&+,!?-]*+"  # none of these marks means anything inside an unquoted text
_LINE = re.compile(rf"(?:(?P<name>[A-Za-z][\w-]{{0,99}}+):|(?P<dash> *+-))(?: ++(?P<text>{_WORDS})?)?")

Scalar = tuple[str, int]  # as written, and its line


def simple_properties(source: str) -> dict[str, Scalar | list[Scalar]] | None:
    """Return each property's value or items, or None if anything in the YAML is less than simple."""
    if len(source) > _LONGEST:
        return None
    properties: dict[str, Scalar | list[Scalar]] = {}
    name = ""  # of the property that may have items next
    items: list[Scalar] = []
    first_dash = ""
    for number, line in enumerate(source.split("\n"), 1):
        if not line:
            continue
        if not (found := _LINE.fullmatch(line)):
            return None
        new_name, dash, text = found.groups("")
        scalar = text.rstrip(), number
        if new_name and new_name not in properties:
            properties[new_name] = scalar
            name = "" if text else new_name
            items = []
        elif dash and name and (not items or dash == first_dash):
            first_dash = dash
            items.append(scalar)
            properties[name] = items
        else:
            return None
    return properties
