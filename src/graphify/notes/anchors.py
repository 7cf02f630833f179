"""Compare the heading or block that a link names with those that a note has, as Obsidian does."""

import re

# Obsidian reads these as spaces when it compares headings.
_IGNORED = re.compile(r"""[!"#$%&()*+,.:;<=>?@^`{|}~/\[\]\\\s]+""")


def anchor_key(anchor: str) -> str:
    """Return what all spellings of a heading, or of a `^block` id, have in common."""
    key = _IGNORED.sub(" ", anchor).strip().lower()
    return f"^{key}" if anchor.startswith("^") else key
