"""The commands that a conversation ran: what each does, which failed and why, and what repaired it."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from graphify.agent.observations import EDIT_TOOLS, Observation

CommandKind = Literal["routine", "run", "repair", "install", "commit"]

_ROUTINE_WORDS = """cd ls ll cat bat echo printf head tail grep egrep rg ag find fd sed awk wc sort uniq cut tr pwd
which type tree stat file du df ps top date whoami env printenv export source . set sleep true false test [ diff jq
less man clear xargs tee touch mkdir cp mv open graphify for do done if then else fi while"""
_ROUTINE = frozenset(_ROUTINE_WORDS.split())
_READ_ONLY_VERBS = {"status", "diff", "log", "show", "list", "ls", "ps", "logs", "branch", "view", "get", "version"}
_WITH_SUBCOMMANDS = re.compile(
    r"git|gh|npm|pnpm|yarn|bun|cargo|go|make|just|docker(-compose)?|kubectl|helm|terraform|pip3?|uv|poetry|mvn|gradlew?"
    r"|dotnet|bundle|rake|rails|composer|alembic|manage\.py|apt(-get)?|brew|gem|conda|deno|mix|swift|flutter"
)
# What only starts the program that matters.
_STARTERS = re.compile(
    r"(?:\w+=\S* +|(?:sudo|time|env|npx|bunx|uvx|exec|nohup) +|timeout \S+ +|(?:uv|poetry|pipenv|pdm) run +"
    r"|(?:bundle|pnpm) exec +|(?:\S*/)?(?:python[\d.]*(?: -[a-ln-z])*(?: -m)?|node|bash|sh|ruby) +(?!-))*"
)
_MESSAGE = re.compile(r"""\s-\w*m\s*(?:"\$\(cat <<\W*\w+\W*\n\s*([^\n]+)|"([^"\n]+)|'([^'\n]+))""")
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


class Command(NamedTuple):
    """One program that a command line runs."""

    kind: CommandKind
    name: str  # the program with its subcommand
    targets: tuple[str, ...]  # its other arguments, without the options
    text: str  # as typed, without what stood before and after; for a commit, its message

    @property
    def spoken(self) -> str:
        """Its name as it is typed: `npm run build`, and not `npm build`."""
        found = re.search(r"(?: \S+)? ".join(map(re.escape, self.name.split())), self.text)
        return found[0] if found else self.name

    def covers(self, other: "Command") -> bool:
        """If this passes, so would the other: `pytest tests` covers `pytest tests/test_auth.py`."""
        if self.name != other.name:
            return False
        if not self.targets or not other.targets:
            return True  # after a whole run that failed, the one failing test is what is run again
        return any(ours.startswith(its) or its.startswith(ours) for ours in self.targets for its in other.targets)


def commands_of(observation: Observation) -> tuple[Command, ...]:
    """Return the commands of a Bash call that are not routine."""
    return _parse(observation.subject) if observation.tool == "Bash" else ()


@lru_cache(maxsize=4096)
def _parse(line: str) -> tuple[Command, ...]:
    bare = re.sub(r""""[^"]*"|'[^']*'""", lambda quoted: "_" * len(quoted[0]), line).partition("<<")[0]
    found = []
    for part in re.finditer(r"(?:[^;&|\n()]|(?<=>)&)+", bare):
        text = re.sub(r"\s*\d?>+\s*\S+", "", line[part.start() : part.end()]).strip()
        if (command := _command(text, line)).kind != "routine":
            found.append(command)
    return tuple(found)


def _command(text: str, line: str) -> Command:
    started = _STARTERS.match(text)
    program, *arguments = text[started.end() if started else 0 :].split() or ["true"]
    name = os.path.basename(program)
    plain = [word for word in arguments if not word.startswith("-")]
    verb = ""
    if _WITH_SUBCOMMANDS.fullmatch(name) and plain:
        if plain[0] in ("run", "compose", "pip") and len(plain) > 1 and name != "go":
            plain = plain[1:]
        verb, *plain = plain
    kind = _kind(name, verb, plain, arguments)
    if kind == "run" and (name, verb) == ("git", "commit") and (message := _MESSAGE.search(line)):
        kind = "commit"
        text = message[message.lastindex or 0]
    return Command(kind, f"{name} {verb}".strip(), tuple(plain), text)


def _kind(name: str, verb: str, targets: list[str], arguments: list[str]) -> CommandKind:
    if name in ("cp", "mv", "mkdir", "export") or (name == "sed" and "-i" in arguments):
        return "repair"
    if name in _ROUTINE or "=" in name or verb in _READ_ONLY_VERBS or {"--version", "--help"}.intersection(arguments):
        return "routine"
    if (name, verb) == ("git", "add"):
        return "routine"
    if name in ("rm", "chmod", "ln", "kill") or (name == "git" and verb in ("checkout", "stash", "fetch", "pull")):
        return "repair"
    names_packages = targets and not {"-r", "-e", "."}.intersection(arguments)
    if verb in ("add", "install", "i", "require") and names_packages and name not in ("make", "mvn", "helm"):
        return "install"
    return "run"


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
        unsolved = [episode for episode in unsolved if not episode.passed and place - episode.place <= _MAX_GAP]
        unsolved = unsolved[-_MAX_OPEN:]
        again = [episode for episode in unsolved if any(run.covers(episode.command) for run in runs)]
        for episode in unsolved:
            if not failed and (call.tool in EDIT_TOOLS or repairs_in(call, episode)):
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


def repairs_in(call: Observation, episode: Episode) -> list[Command]:
    """Return the commands of a call that may have changed how the failed one goes."""
    others = [command for command in commands_of(call) if not command.covers(episode.command)]
    return [run for run in others if run.kind in ("repair", "install") or run.name.rpartition(" ")[2] in _PREPARING]


def plain_output(detail: str) -> str:
    """Return output without colour codes, and with plain line ends."""
    return _COLOURS.sub("", detail).replace("\r", "\n")


def cause_in(output: str, kinds: Sequence[re.Pattern[str]] = CAUSES) -> str:
    """Return the line that says what went wrong, by the first of `kinds` that matches, or ""."""
    return next((found[0].removeprefix("E ").strip() for kind in kinds if (found := kind.search(output))), "")
