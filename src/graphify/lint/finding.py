"""One thing to mend."""

import re
from dataclasses import dataclass

PLACEHOLDER = re.compile(r"\{\{[^{}]*+\}\}|<%")  # what a template fills in later is not wrong yet


@dataclass(frozen=True)
class Finding:
    """Something in a note that does not work as its writer meant."""

    path: str
    line: int
    kind: str
    message: str
    suggestion: str | None = None
