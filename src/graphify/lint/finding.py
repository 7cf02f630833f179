"""One thing to mend."""

from typing import NamedTuple


class Finding(NamedTuple):
    path: str
    line: int
    kind: str
    message: str
    suggestion: str | None = None
