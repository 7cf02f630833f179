"""Tell from a note's text whether its author marked it private, by a property or by an inline field."""

import re

from graphify.notes.spans import CODE_MARK, end_of_code
from graphify.support.frontmatter import is_private, salvaged_properties

# `on` and `1` may start other values, such as `on the beach` or `1.5`.
_YES = r"""(?:true|yes)(?![^\W_])|(?:on|1)(?![ \t]*+[^\W_]|[.,:/-]\d)"""
_FIELD = rf"""(?i)private[*_~=]{{0,4}}+[ \t]*+::[ \t*_~="']*+(?:{_YES})"""
# A field starts its line, brackets, table cell or comment, after nothing but marks, a list's number or a check box.
_BEFORE_FIELD = r"(?i)(?:^|[\[(|]|%%|<!--|<private>|<br ?/?>|\[![\w-]+\])(?:\[\w\]|\d+[.)]|[\W_])*+\Z"
_MAY_BE_PROPERTY = r"""(?i)private["']?\s*+:"""
_LONGEST_START = 200  # characters before a field's name


def is_private_note(text: str) -> bool:
    """Return whether a note is marked private. This is lenient, since a slip must not publish the note."""
    if has_private_field(text):
        return True
    if not re.search(_MAY_BE_PROPERTY, text):  # most notes are settled without loading YAML
        return False
    from graphify.notes.properties import misplaced_frontmatter, read_frontmatter

    return is_private(read_frontmatter(text).properties or salvaged_properties(misplaced_frontmatter(text)))


def has_private_field(text: str) -> bool:
    """Return whether `private:: true` stands outside code.

    Unlike other fields it counts in a comment, where people put the fields that they do not want to see. So it is found
    without the parser, which also lets a hook ask.
    """
    if "::" not in text or not re.search(_FIELD, text):
        return False
    marks = re.compile(f"(?P<field>(?i:private))|{CODE_MARK}")
    at = 0
    while mark := marks.search(text, at):
        if mark["field"] and _is_field_at(text, mark.start()):
            return True
        # Indented text is not stepped over: whether it is code is too uncertain to publish a note on.
        at = mark.end() if mark["field"] or mark[0].startswith("\n") else end_of_code(mark)
    return False


def _is_field_at(text: str, start: int) -> bool:
    if not re.compile(_FIELD).match(text, start):
        return False
    before = text[max(0, start - _LONGEST_START) : start].rpartition("\n")[2]
    return re.search(_BEFORE_FIELD, before) is not None
