"""What went wrong, by a failed command's output."""

import re
from collections.abc import Sequence

# The line that says what went wrong, from the most telling kind to the least.
CAUSES = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"\b(?:[a-z_.]+\.)?[A-Z]\w*(?:Error|Exception|Violation)\b(?: \[\w+\])?: .+",
        r"^E {2,}\S.*",
        r"(?i)^.*(?:\berror(?:\[\w+\]| TS\d+)?:|\bfatal:|\bpanic(?:ked at|:)|\bERR!"
        r"|not found|denied|refused|rejected).*",
        r"^\S+:\d+(?::\d+)?:? .+",
        r"(?i)^.*(?:\bfail|\berror|\bexpected\b|\bcannot\b).*",
        r"^(?!Exit code \d+$).*\w.*(?=\s*\Z)",
    )
]
_COLOURS = re.compile(r"\x1b\[[\d;]*[A-Za-z]")


def printed(detail: str) -> str:
    return _COLOURS.sub("", detail).replace("\r", "\n")


def cause_in(output: str, kinds: Sequence[re.Pattern[str]] = CAUSES) -> str:
    return next((found[0].removeprefix("E ").strip() for one in kinds if (found := one.search(output))), "")
