"""Follow each failure in a conversation to the run that passes, if there is one, and find its cause."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from graphify.observations import EDITS, Observation
from graphify.observations.commands import Command, commands_of

_PREPARING = {"install", "ci", "sync", "up", "migrate", "upgrade", "clean", "generate", "tidy", "restart"}
_MAX_OPEN = 5  # failures that are followed at once
_MAX_GAP = 60  # observations after the last try, beyond which a pass says nothing of what was done in between
# A pipe such as `| tail` hides the exit code, but not the verdict.
_VERDICT = re.compile(
    r"\b[1-9]\d* (?:failed|errors?)\b|^(?:FAILED|FAIL\b|Traceback \(|error(?:\[E\d+\])?:)", re.MULTILINE
)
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


@dataclass
class Episode:
    """A failed command, its later tries, and what was changed in between."""

    command: Command
    failure: Observation
    chunk: int  # of its last observation
    place: int  # of its last try, among the observations
    tries: list[Observation]
    changes: list[Observation] = field(default_factory=list)  # edits, and commands that change things
    passed: bool = False


def episodes_in(chunks: list[list[Observation]]) -> list[Episode]:
    """Return the failures in a conversation's chunks of observations, in order."""
    episodes: list[Episode] = []
    unsolved: list[Episode] = []
    for place, (number, call) in enumerate((number, call) for number, chunk in enumerate(chunks) for call in chunk):
        commands = commands_of(call)
        runs = [command for command in commands if command.kind in ("run", "install")]
        failed = has_failed(call) if runs else call.failed
        unsolved = [episode for episode in unsolved if not episode.passed and place - episode.place <= _MAX_GAP][
            -_MAX_OPEN:
        ]
        again = [episode for episode in unsolved if any(run.covers(episode.command) for run in runs)]
        for episode in unsolved:
            if not failed and (call.tool in EDITS or mends(call, episode)):
                episode.changes.append(call)
        for episode in again:
            episode.tries.append(call)
            episode.chunk = number
            episode.place = place
            episode.passed = not failed
        if failed and runs and not again:
            episodes.append(Episode(runs[-1], failure=call, chunk=number, place=place, tries=[call]))
            unsolved.append(episodes[-1])
    return episodes


def has_failed(run: Observation) -> bool:
    """Tell whether a run failed, by its exit code or, if it was piped, by its output."""
    return run.failed or bool("|" in run.subject and _VERDICT.search(run.detail))


def mends(call: Observation, episode: Episode) -> list[Command]:
    """Return the commands of a call that may have changed how the failed one goes."""
    return [
        command
        for command in commands_of(call)
        if not command.covers(episode.command)
        and (command.kind in ("repair", "install") or command.name.rpartition(" ")[2] in _PREPARING)
    ]


def printed(detail: str) -> str:
    """Return output without colour codes, and with plain line ends."""
    return _COLOURS.sub("", detail).replace("\r", "\n")


def cause_in(output: str, kinds: Sequence[re.Pattern[str]] = CAUSES) -> str:
    """Return the line that says what went wrong, by the first of `kinds` that matches, or ""."""
    return next((found[0].removeprefix("E ").strip() for kind in kinds if (found := kind.search(output))), "")
