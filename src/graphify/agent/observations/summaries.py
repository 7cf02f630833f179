"""Put a failure and its fix into words. All that comes from a command or its output stands in code spans."""

import os
import re
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple

from graphify.agent.observations import EDIT_TOOLS, Observation
from graphify.agent.observations.episodes import Episode
from graphify.agent.observations.outputs import CAUSES, failing_tests
from graphify.agent.observations.retries import is_narrower
from graphify.agent.observations.runs import commands_of
from graphify.memory.filenames import kebab
from graphify.support.escaping import inline_code

# The importance of each kind of failure.
_FIXED_AFTER_RETRIES = 0.8
_FIXED = 0.7
_UNSOLVED = 0.4
_ORDINARY = 0.3
LISTED = 5
_PLAIN_NAMES = {"index", "main", "init", "mod", "lib", "app", "utils", "src", "test", "tests", "readme"}


class Summary(NamedTuple):
    """What some work was about, and how much that matters."""

    title: str
    text: str
    facts: Sequence[str]
    tags: Sequence[str]
    importance: float
    type: str = "fact"
    earlier: Sequence[str] = ()  # the ids of observations that it draws on, besides its own
    error: str = ""  # of a repair: its `error_signature`
    repair: str = ""  # of a repair: a digest of the error and the fix, which is the same when both come back

    @property
    def body(self) -> str:
        """The text and the facts, as a note has them."""
        return "\n\n".join(filter(None, [self.text, "\n".join(f"- {fact}" for fact in self.facts)]))


def summary_of(episode: Episode) -> Summary:
    """Say what failed, with which error, and what made the difference if anything is known to have."""
    checks = [run.text for run in commands_of(episode.failure) if run.is_check and run != episode.command]
    failed = episode.command.joiner.join([*episode.command.setup, *checks, episode.command.text])
    text = f"{inline_code(failed, 160)} failed"
    text += f" with {inline_code(episode.cause, 200)}." if episode.cause else "."
    tests = failing_tests(episode.output)
    summary = Summary(
        title="",
        text=f"{text} {_outcome(episode)}",
        facts=[f"Failing: {listed(tests)}"] if tests else [],
        tags=[kebab(episode.command.name.partition(" ")[0].removesuffix(".py")), *tags_for(episode.files)],
        importance=_ORDINARY if episode.passing else _UNSOLVED,
        type="failure",
    )
    if not episode.is_repair:
        return summary
    fix = [episode.signature, *sorted([*episode.ways, *episode.files, *episode.steps])]
    return summary._replace(
        title=_title(episode),
        facts=[*summary.facts, *_details(episode)],
        tags=list(dict.fromkeys(filter(None, summary.tags)))[:LISTED],
        importance=_FIXED_AFTER_RETRIES if len(episode.tries) > 1 else _FIXED,
        error=episode.signature,
        repair="r" + blake2b("\0".join(fix).encode(errors="replace"), digest_size=6).hexdigest(),
    )


def _outcome(episode: Episode) -> str:
    if not episode.passing:
        return "It was not seen to pass."
    passing = episode.passing.command
    ways = " and ".join(map(_in_code, episode.ways))
    changes = (("changing", episode.files), ("running", episode.steps))
    done = " and ".join(f"{doing} {listed(names)}" for doing, names in changes if names)
    if not ways and not done:
        return "It passed on another try."
    subject = "It passed"
    if episode.gave_way:
        subject = "That error went away"
    elif is_narrower(episode.tries[-1].command, passing) and not ways:
        subject = f"{inline_code(passing.in_full, 160)} passed"
    sentence = " ".join(filter(None, [subject, ways and f"when run {ways}", done and f"after {done}"]))
    is_said = not ways or f"`{passing.in_full}`" in ways
    return f"{sentence}." if is_said else f"{sentence}: {inline_code(passing.in_full, 240)}."


def _in_code(way: str) -> str:
    """Make the code span in a way safe: it holds a part of the command."""
    words, _, code = way.partition("`")
    return words + inline_code(code[:-1], 120) if code else words


def _title(episode: Episode) -> str:
    fault = re.split(r"[:(]", episode.cause)[0] if CAUSES[0].match(episode.cause) else "failure"
    if episode.ways:
        way = re.sub(r"(?<=[A-Z])=.*", "", episode.ways[0].replace("`", ""))  # a value makes a poor file name
        remedy = f"by running it {way}"
    else:
        remedy = f"by {episode.steps[-1]}" if episode.steps else f"in {os.path.basename(episode.files[-1])}"
    return f"{episode.command.name} {fault.rpartition('.')[2]} fixed {remedy}"


def _details(episode: Episode) -> list[str]:
    last_edits = {change.file: change.call for change in episode.remedies if change.call.tool in EDIT_TOOLS}
    facts = list(filter(None, map(_edit, [*last_edits.values()][-LISTED:])))
    tried = [change.command.in_full if change.command else change.file for change in episode.in_vain]
    if in_vain := [name for name in tried if name not in (*episode.files, *episode.steps)]:
        facts.append(f"Tried before, and not enough: {listed(in_vain)}")
    return facts


def _edit(call: Observation) -> str:
    """Describe an edit by the first lines that its diff removes and adds."""
    removed = [line[2:].strip() for line in call.detail.split("\n") if line.startswith("- ")]
    added = [line[2:].strip() for line in call.detail.split("\n") if line.startswith("+ ")]
    if call.tool == "Write" or not (removed or added):
        return ""
    if removed and added:
        change = f"{_opening(removed)} became {_opening(added)}"
    else:
        change = f"added {_opening(added)}" if added else f"removed {_opening(removed)}"
    return f"In {inline_code(call.subject, 120)}, {change}"


def _opening(lines: list[str]) -> str:
    return inline_code(" ".join([*lines[:3], "…"] if len(lines) > 3 else lines), 160)


def tags_for(files: list[str]) -> list[str]:
    """Return a tag for each file: its name, or its folder's if that says more."""
    tags = []
    for file in files:
        names = [kebab(re.sub(r"^test_|_test$", "", part.partition(".")[0])) for part in re.split(r"[/\\]", file)]
        tags += [name for name in names[-2:] if name and name not in _PLAIN_NAMES][-1:]
    return tags


def listed(names: Iterable[str]) -> str:
    """Join the first few names, each as code."""
    *first, last = [inline_code(name, 120) for name in dict.fromkeys(names)]
    if len(first) >= LISTED:
        first, last = first[:LISTED], f"{len(first) + 1 - LISTED} more"
    return f"{', '.join(first)} and {last}" if first else last
