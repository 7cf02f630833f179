"""The one secret filter."""

import re


def redact(text: str, contacts: bool = True) -> tuple[str, list[str]]:
    """The text without its secrets, and the kind of each thing that was removed."""
    text, dropped = re.subn(r"(?is)<private>.*?(?:</private>|\Z)", "", text)
    return text, ["private text"] * dropped
