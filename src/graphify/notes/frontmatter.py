"""Find a note's frontmatter and tell whether it says `private`, without importing YAML, which is slow."""

import re
from typing import Any

# Obsidian wants exactly three dashes. The line end is no part of them, so that line numbers hold.
DASHES = r"^---[ \t]*$"
_FRONTMATTER = rf"(?ms)(?P<block>{DASHES}\n(?P<yaml>.*?){DASHES})\n?"
_YES = ("true", "yes", "on", "1")
_SAYS_SO = rf"""(?im)(?:^|[{{,])[^\S\n]*+["']?private["']?[^\S\n]*+:[^\S\n]*+["']?(?:{"|".join(_YES)})\b"""


def find_frontmatter(text: str) -> re.Match[str] | None:
    """The match takes in the last line end. Its group `block` does not, and `yaml` is what the dashes enclose."""
    return re.match(_FRONTMATTER, text)


def split_note(text: str) -> tuple[str, str]:
    """The frontmatter with its dashes, and the body."""
    found = find_frontmatter(text)
    return (found[0], text[found.end() :]) if found else ("", text)


def is_private(properties: dict[str, Any]) -> bool:
    for name, value in properties.items():
        if name.lower() == "private":
            items = value if isinstance(value, list) else [value]
            if any(str(item).strip().lower() in _YES for item in items):
                return True
    return False


def salvaged_properties(source: str) -> dict[str, Any]:
    """All that is kept of properties that cannot be read."""
    return {"private": True} if re.search(_SAYS_SO, source) else {}
