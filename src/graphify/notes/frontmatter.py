"""Part a note's frontmatter from its body. Reading a memory needs no more, and YAML is slow to import."""

import re

FRONT = re.compile(r"\A---[ \t]*\n(.*?)^---[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)


def split_note(text: str) -> tuple[str, str]:
    """The frontmatter with its dashes, and the body."""
    found = FRONT.match(text)
    return (found[0], text[found.end() :]) if found else ("", text)
