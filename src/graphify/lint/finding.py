"""One thing to mend."""

import re
from typing import NamedTuple

PLACEHOLDER = re.compile(r"\{\{[^{}]*+\}\}|<%")  # what a template fills in later is not wrong yet


class Finding(NamedTuple):
    path: str
    line: int
    kind: str
    message: str
    suggestion: str | None = None
