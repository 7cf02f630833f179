"""Read a command's output: whether it passed, the line that says what went wrong, and which tests failed."""

import re
from collections.abc import Sequence

from graphify.agent.observations import Observation
from graphify.agent.observations.runs import Command, commands_in, commands_of

# A pipe such as `| tail` hides the exit code, but not the verdict.
_FAILED = re.compile(
    r"\b[1-9]\d* (?:failed|failing|failures?|errors?)\b|: command not found$|\berror TS\d+:|^make.*\*\*\*"
    r"|is not recognized as "
    r"|^(?:FAILED|FAIL\b|ERROR\b|E {3}|Traceback \(|error(?:\[E\d+\])?:|\w*Error: |npm (?:ERR!|error))",
    re.MULTILINE,
)
_PASSED = re.compile(
    r"(?im)\b[1-9]\d* (?:passed|passing)\b|^ok\b|\b0 (?:failures|errors)\b|\ball checks passed|\bbuilt in \d"
    r"|^success\b|\bsuccessfully\b|\bbuild success|^\s*Finished\b"
)
_NONE_RAN = re.compile(r"(?im)\bno tests (?:ran|found|to run)|^Ran 0 tests|^[= ]*\d+ (?:skipped|deselected)\b.* in \d")
# The line that says what went wrong, from the most telling kind to the least.
CAUSES = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"(?<!except )\b(?:[a-z_.]+\.)?[A-Z]\w*(?:Error|Exception|Violation)\b(?: \[\w+\])?: .+",
        r"^E {2,}\S.*",
        r"(?i)^.*(?:\berror(?:\[\w+\]| TS\d+)?:|\bfatal:|\bpanic(?:ked at|:)|(?:\bERR!|^npm error)(?! code\b)"
        r"|not found|no such|no module named|no rule to make|denied|refused|rejected"
        r"|is not recognized as|cannot find path).*",
        r"^\S+:\d+(?::\d+)?:? .+",
        r"(?i)^.*(?:\bfail|\berror|\bexpected\b|\bcannot\b).*",
        r"^(?!Exit code \d+$).*\w.*(?=\s*\Z)",
    )
]
_TEST = re.compile(
    r"^(?:FAILED|FAIL:?|ERROR(?= \S+\.py)|--- FAIL:|\s*[●✕×]) +(\S.{2,120}?)(?: - .*| \([\d.]+ ?m?s\))?$", re.MULTILINE
)
_COLOURS = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
# What differs between two runs that fail alike. Other numbers, such as a port or a status, tell errors apart.
VOLATILE = re.compile(
    r"(?:/private)?/(?:tmp|var/folders)/[^\s'\"]+|\b0x[0-9a-f]+|\b(?=[a-f-]*\d)[0-9a-f-]{12,}\b"
    r"|\d{4}-\d\d-\d\d[T ][\d:.,]+Z?|\b\d\d:\d\d:\d\d\b|\b\d+(?:\.\d+)? ?(?:ms|s|seconds)\b"
    r"|(?<=[a-z]):\d+(?::\d+|(?=: ))|\(\d+,\d+\)|\b(?:line|pid|process) \d+"
)
_SHELL = re.compile(r"^(?:\S*/)?(?:ba|z|da)?sh: (?:eval: )?(?:(?:line )?\d+: )?")
MAX_SIGNATURE = 200


def plain_output(detail: str) -> str:
    """Return output without colour codes, and with plain line ends."""
    return _COLOURS.sub("", detail).replace("\r", "\n")


def cause_in(output: str, kinds: Sequence[re.Pattern[str]] = CAUSES) -> str:
    """Return the line that says what went wrong, by the first of `kinds` that matches, or ""."""
    return next((found[0].removeprefix("E ").strip() for kind in kinds if (found := kind.search(output))), "")


def error_signature(output: str) -> str:
    """Return the telling line without times, addresses and line numbers, so that it is the same when it comes back."""
    cause = _SHELL.sub("", cause_in(plain_output(output)))
    return " ".join(VOLATILE.sub("…", cause).split())[:MAX_SIGNATURE]


def failing_tests(output: str) -> list[str]:
    """Return the tests that the output lists as failed."""
    return list(dict.fromkeys(_TEST.findall(plain_output(output))))


def has_failed(run: Observation) -> bool:
    """Tell whether a run failed, by its exit code or, if that was hidden, by its output."""
    is_hidden = any(command.hides_status for command in commands_of(run))
    return run.failed or (is_hidden and bool(_FAILED.search(plain_output(run.detail))))


def hides_error(line: str, output: str, *, tool: str = "Bash") -> bool:
    """Tell whether a command line's exit code is hidden, and its output has an error and no word of a pass."""
    if not any(command.hides_status for command in commands_in(line, tool)):
        return False
    output = plain_output(output)
    return bool(_FAILED.search(output) or (cause_in(output, [CAUSES[0], CAUSES[2]]) and not _PASSED.search(output)))


def has_passed(run: Observation, command: Command) -> bool:
    """Tell whether a command of this call is known to have passed. With its exit code hidden, it has to say so."""
    output = plain_output(run.detail)
    if has_failed(run) or (_NONE_RAN.search(output) and not _PASSED.search(output)):
        return False
    return not command.hides_status or bool(_PASSED.search(output))
