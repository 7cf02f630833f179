"""Whether a note is private. A slip in writing that down must not publish it, so this is lenient."""

import re
from typing import Any

_YES = ("true", "yes", "on", "1")
_SAYS_SO = rf"""(?im)(?:^|[{{,])[^\S\n]*+["']?private["']?[^\S\n]*+:[^\S\n]*+["']?(?:{"|".join(_YES)})\b"""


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
