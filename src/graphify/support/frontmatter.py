"""Find a note's frontmatter and tell whether it says `private`, without importing YAML, which is slow."""

import re
from typing import Any

# Obsidian wants exactly three dashes. The line end is no part of them, so that line numbers hold.
DASHES = r"^---[ \t]*$"
_YES = ("true", "yes", "on", "1")
_PRIVATE_PROPERTY = rf"""(?im)(?:^|[{{,])[^\S\n]*+["']?private["']?[^\S\n]*+:[^\S\n]*+["']?(?:{"|".join(_YES)})\b"""


def find_frontmatter(text: str) -> re.Match[str] | None:
    """Match the frontmatter and its last line end. Group `block` omits that, and `yaml` is inside the dashes."""
    return re.match(rf"(?ms)(?P<block>{DASHES}\n(?P<yaml>.*?){DASHES})\n?", text)


def split_note(text: str) -> tuple[str, str]:
    """Return the frontmatter with its dashes, and the body."""
    found = find_frontmatter(text)
    return (found[0], text[found.end() :]) if found else ("", text)


def is_private(properties: dict[str, Any]) -> bool:
    """Whether the properties mark a note private. This is lenient, since a slip must not publish the note."""
    for name, value in properties.items():
        if name.lower() == "private":
            items = value if isinstance(value, list) else [value]
            if any(str(item).strip().lower() in _YES for item in items):
                return True
    return False


def salvaged_properties(source: str) -> dict[str, Any]:
    """Return all that is kept of unreadable frontmatter: `private`, if it seems to be set."""
    return {"private": True} if re.search(_PRIVATE_PROPERTY, source) else {}
