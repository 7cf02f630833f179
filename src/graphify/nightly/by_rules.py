"""Sum chunks up without a model: what broke and what mended it, and else what was changed."""

import os
import re
from collections.abc import Iterable

from graphify.inert import code, inert
from graphify.memory.filenames import kebab
from graphify.nightly.store import Chunk, Stretch, Summary
from graphify.observations import EDITS, Observation
from graphify.observations.causes import CAUSES, cause_in, printed
from graphify.observations.commands import commands_of
from graphify.observations.episodes import Episode, episodes_in, mends

_MENDED, _MENDED_AT_LAST, _UNSOLVED, _NEWS, _EDITED, _FLAKY = 0.7, 0.8, 0.4, 0.4, 0.3, 0.3
_LISTED = 5
_TEST = re.compile(r"^(?:FAILED|FAIL:?|--- FAIL:|\s*[●✕×]) +(\S.{2,120}?)(?: - .*| \([\d.]+ ?m?s\))?$", re.MULTILINE)
_PLAIN_NAMES = {"index", "main", "init", "mod", "lib", "app", "utils", "src", "test", "tests", "readme"}


def summarise(stretch: Stretch) -> list[Summary | None] | None:
    """One for each chunk. A repair belongs to the chunk in which it passes. None if one may still be under way."""
    episodes = episodes_in(stretch.chunks)
    if stretch.growing and not all(episode.passed for episode in episodes):
        return None
    told = {one.id for episode in episodes if episode.passed for one in episode.changes}
    return [
        _summary([one for one in chunk if one.id not in told], [one for one in episodes if one.chunk == number], chunk)
        for number, chunk in enumerate(stretch.chunks)
    ]


def _summary(rest: list[Observation], episodes: list[Episode], chunk: Chunk) -> Summary | None:
    parts = [*map(_of_episode, episodes), *_of_other_work(rest)]
    if not parts:
        return None
    first, *others = sorted(parts, key=lambda part: -part.importance)
    own = {one.id for one in chunk}
    return first._replace(
        text=" ".join(part.text for part in (first, *others[:_LISTED])),
        facts=list(dict.fromkeys(fact for part in (first, *others) for fact in part.facts))[: 2 * _LISTED],
        tags=list(dict.fromkeys(tag for part in (first, *others) for tag in part.tags))[:_LISTED],
        earlier=list(dict.fromkeys(one for part in parts for one in part.earlier if one not in own)),
    )


def _of_episode(episode: Episode) -> Summary:
    output = printed(episode.failure.detail)
    cause, tests = cause_in(output), _TEST.findall(output)
    name, broke = episode.command.name, f"{code(episode.command.text, 120)} failed"
    broke += f" with {code(cause, 200)}." if cause else "."
    facts = [f"Failing: {_listed(tests)}"] if tests else []
    files = _files(episode.changes)
    ran = [command.text for one in episode.changes for command in mends(one, episode)]
    tags = [kebab(name.partition(" ")[0].removesuffix(".py")), *_tags(files)]
    drawn_on = [one.id for one in sorted([*episode.tries, *episode.changes], key=lambda one: one.time)]
    if not episode.passed:
        return Summary("", f"{broke} It was not seen to pass.", facts, tags, _UNSOLVED, "failure", drawn_on)
    if not files and not ran:
        return Summary("", f"{broke} It passed on another try.", facts, tags, _FLAKY, "failure", drawn_on)
    done = [f"{doing} {_listed(names)}" for doing, names in (("changing", files), ("running", ran)) if names]
    last_edits = {one.subject: one for one in episode.changes if one.tool in EDITS}
    facts += filter(None, map(_edit, [*last_edits.values()][-_LISTED:]))
    fault = re.split(r"[:(]", cause)[0] if CAUSES[0].match(cause) else "failure"
    remedy = f"in {os.path.basename(files[-1])}" if files else f"by {ran[-1]}"
    title = f"{name} {fault.rpartition('.')[2]} fixed {remedy}"
    importance = _MENDED_AT_LAST if len(episode.tries) > 2 else _MENDED
    return Summary(
        title, f"{broke} It passed after {' and '.join(done)}.", facts, tags, importance, "failure", drawn_on
    )


def _of_other_work(observations: list[Observation]) -> list[Summary]:
    parts = []
    for one in observations:
        for command in () if one.failed else commands_of(one):
            if command.kind == "commit":
                parts.append(Summary("", f'Committed "{inert(command.text[:200])}".', [], [], _NEWS))
            elif command.kind == "install":
                parts.append(Summary("", f"Installed {_listed(command.targets)}.", [], ["dependencies"], _NEWS))
    if files := _files(observations):
        parts.append(Summary("", f"Changed {_listed(files)}.", [], _tags(files), _EDITED))
    return parts


def _edit(one: Observation) -> str:
    """An edit's first lines out and in. The detail is a diff."""
    removed, added = (
        [line[2:].strip() for line in one.detail.split("\n") if line.startswith(sign)] for sign in ("- ", "+ ")
    )
    if one.tool == "Write" or not (removed or added):
        return ""
    if removed and added:
        change = f"{_opening(removed)} became {_opening(added)}"
    else:
        change = f"added {_opening(added)}" if added else f"removed {_opening(removed)}"
    return f"In {code(one.subject, 120)}, {change}"


def _opening(lines: list[str]) -> str:
    return code(" ".join([*lines[:3], "…"] if len(lines) > 3 else lines), 160)


def _files(observations: list[Observation]) -> list[str]:
    return list(dict.fromkeys(one.subject for one in observations if one.tool in EDITS and not one.failed))


def _tags(files: list[str]) -> list[str]:
    """A file is known by its name, or by its folder's if that says more."""
    tags = []
    for file in files:
        names = [kebab(re.sub(r"^test_|_test$", "", part.partition(".")[0])) for part in re.split(r"[/\\]", file)]
        tags += [name for name in names[-2:] if name and name not in _PLAIN_NAMES][-1:]
    return tags


def _listed(names: Iterable[str]) -> str:
    *first, last = [code(name, 120) for name in dict.fromkeys(names)]
    if len(first) >= _LISTED:
        first, last = first[:_LISTED], f"{len(first) + 1 - _LISTED} more"
    return f"{', '.join(first)} and {last}" if first else last
