"""Where a note's frontmatter starts and ends. `properties` reads it, with YAML, which is slow to import."""

import re

# Obsidian wants exactly three dashes. The line end is no part of them, so that line numbers hold.
DASHES = r"^---[ \t]*$"
_FRONTMATTER = rf"(?ms)(?P<block>{DASHES}\n(?P<yaml>.*?){DASHES})\n?"


def find_frontmatter(text: str) -> re.Match[str] | None:
    """The match takes in the last line end. Its group `block` does not, and `yaml` is what the dashes enclose."""
    return re.match(_FRONTMATTER, text)


def split_note(text: str) -> tuple[str, str]:
    """The frontmatter with its dashes, and the body."""
    found = find_frontmatter(text)
    return (found[0], text[found.end() :]) if found else ("", text)
