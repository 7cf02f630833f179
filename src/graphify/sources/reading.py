"""What a reader yields, and how it says that it cannot."""

from typing import Any, NamedTuple

from graphify.notes.note import Block

MAX_PARAGRAPHS = 200_000  # each costs as much as a long one, so the size of a file does not bound the work
NO_CAPTION = "has no caption"  # how a problem starts that the next build tries to mend


class Reading(NamedTuple):
    """Plain values, so they cross between processes and into the index."""

    blocks: list[Block]  # a block's "line" is its page in a PDF and its second in a recording, and it is then one line
    title: str = ""  # what other texts would call it
    properties: dict[str, Any] = {}  # noqa: RUF012 - shown on its node
    facts: Any = None  # JSON for a linker, which makes edges of it
    problem: str = ""  # why a part of it was not read


class BadFile(Exception):
    """The message completes a sentence that starts with the file's path, as `is encrypted` does."""


class TakesLong(Exception):
    """It needs an engine that only `build` waits for."""


def check_count(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise BadFile(f"is over the limit of {limit:,} {things}")
