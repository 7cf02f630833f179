"""Skill candidates: commands that are run in the same order in many sessions, and memories on how to do one thing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from graphify.autopilot.review.finding import Finding
from graphify.autopilot.review.sources import Sources, day_of, observed, quote_of
from graphify.inert import code, inert
from graphify.learnings.state import Evidence
from graphify.memory.filenames import kebab
from graphify.memory.memories import GLOBAL, Memory
from graphify.memory.prose import summary_of
from graphify.memory.reading import said_in
from graphify.observations import EDITS, Observation
from graphify.observations.commands import commands_of
from graphify.observations.episodes import has_failed

_SESSIONS = 3
_STEPS = range(3, 9)
_TOGETHER = 0.5  # of the times that its rarest step is run; less is chance
_MEMORIES = 4
_MAX_LISTED = 10
# Every agent knows to check its work and commit it.
_EVERYDAY = re.compile(r"^(?:git|gh)\b|test|lint|check|fmt|format|ruff|mypy|pyright|tsc|prettier|clippy|vet|jest|black")

Steps = tuple[str, ...]


class _Step(NamedTuple):
    name: str
    text: str
    seen: Observation  # without its output


class Procedures:
    def __init__(self) -> None:
        self._runs: dict[str, list[list[_Step]]] = defaultdict(list)  # by project
        self._uses: Counter[tuple[str, str]] = Counter()

    def see(self, session: list[Observation]) -> None:
        """An edit or a failure ends a run of commands."""
        runs: list[list[_Step]] = [[]]
        for one in session:
            commands = commands_of(one)
            if one.tool in EDITS or (commands and has_failed(one)):
                runs.append([])
                continue
            for command in commands:
                is_again = runs[-1] and runs[-1][-1].name == command.spoken
                if command.kind == "run" and not is_again:
                    runs[-1].append(_Step(command.spoken, command.text, one._replace(subject="", detail="")))
                    self._uses[one.project, command.spoken] += 1
        self._runs[session[0].project] += [run for run in runs if len(run) >= _STEPS.start]

    def findings(self) -> Iterator[Finding]:
        for project, runs in self._runs.items():
            taken: set[str] = set()
            # Of two that cover as much, the shorter comes first.
            for names, times in sorted(_repeated(runs).items(), key=lambda pair: -len(_own(pair[0])) * len(pair[1])):
                own = _own(names)
                is_habit = len(times) >= _TOGETHER * min(self._uses[project, name] for name in names)
                if len(own) >= 2 and is_habit and taken.isdisjoint(own) and (found := _procedure(project, own, times)):
                    taken.update(own)
                    yield found


def _own(names: Steps) -> list[str]:
    return [name for name in names if not _EVERYDAY.search(name)]


def _repeated(runs: list[list[_Step]]) -> dict[Steps, list[list[_Step]]]:
    """Each sequence of different steps, with the times that it was run. Only a frequent one can grow by a step."""
    found: dict[Steps, list[list[_Step]]] = {}
    starts = [(run, at) for run in runs for at in range(len(run))]
    for length in _STEPS:
        places = defaultdict(list)
        for run, at in starts:
            if len(set(names := tuple(step.name for step in run[at : at + length]))) == length:
                places[names].append((run, at))
        frequent = {names: some for names, some in places.items() if len(some) >= _SESSIONS}
        found |= {names: [run[at : at + length] for run, at in some] for names, some in frequent.items()}
        starts = [place for some in frequent.values() for place in some]
    return found


def _procedure(project: str, own: list[str], times: list[list[_Step]]) -> Finding | None:
    in_order = sorted(times, key=lambda steps: steps[0].seen.time)
    sessions = list({steps[0].seen.session: steps for steps in in_order}.values())[::-1]
    if len(sessions) < _SESSIONS or len({day_of(steps[0].seen.time) for steps in sessions}) < 2:
        return None
    names = [step.name for step in in_order[-1]]
    text = f"How to run {', '.join(map(code, names[:-1]))} and {code(names[-1])} in this project. The last run was:\n"
    text += "".join(f"\n{number}. {code(step.text, 200)}" for number, step in enumerate(in_order[-1], 1))
    evidence = [observed(steps[0].seen, "; ".join(step.text for step in steps)) for steps in sessions]
    name = kebab(f"{own[0]} to {own[-1]}")[:64].rstrip("-")
    return Finding(project, "new-skill", name, ", ".join(names), text, len(sessions), evidence, own)


def know_how(sources: Sources) -> Iterator[Finding]:
    """Of a topic that is still being learned."""
    topics: dict[tuple[str, str], list[Memory]] = defaultdict(list)
    for memory in sources.memories:
        if memory.type in ("devops", "pattern"):
            for tag in set(map(kebab, memory.tags)) - {"", memory.project, GLOBAL, "devops", "pattern"}:
                topics[memory.project, tag].append(memory)
    for (project, tag), memories in sorted(topics.items()):
        if len(memories) >= _MEMORIES and (memories[-1].created or "") >= sources.since():
            said = {one.path: summary_of(said_in(sources.reader, one)) or one.title for one in memories[-_MAX_LISTED:]}
            text = f"How {tag.replace('-', ' ')} is done here.\n" + "".join(
                f"\n- {inert(one)}" for one in said.values()
            )
            evidence = [Evidence(quote_of(one), path) for path, one in said.items()]
            yield Finding(project, "new-skill", tag, tag, text, len(memories), evidence, [one.path for one in memories])
