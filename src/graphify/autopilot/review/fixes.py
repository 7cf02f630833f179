"""Workflow fixes: the same failure in session after session, and what gets it to pass."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from graphify.autopilot.review.finding import MAX_EVIDENCE, Finding, name_from
from graphify.autopilot.review.sources import Sources, day_of, observed
from graphify.inert import code
from graphify.observations import EDITS, Observation
from graphify.observations.causes import CAUSES, cause_in, printed
from graphify.observations.episodes import episodes_in, mends

_SESSIONS = 3
_TELLING = CAUSES[:3]  # the others give lines such as `1 failed`, which any two failures share
_CHANGING = re.compile(r"\S*/(?:tmp|T)/\S+|\b(?:0x)?[0-9a-f]*\d[0-9a-f]*\b")
_MAX_CAUSE = 160
_NOTHING = "nothing"


class _Failure(NamedTuple):
    seen: Observation  # without its output
    command: str
    cause: str
    remedies: list[str]
    last_try: str  # its id


class Failures:
    def __init__(self) -> None:
        self._by_cause: dict[tuple[str, str], dict[str, _Failure]] = defaultdict(dict)  # and then by session

    def see(self, session: list[Observation]) -> None:
        for episode in episodes_in([session]):
            if cause := cause_in(printed(episode.failure.detail), _TELLING)[:_MAX_CAUSE]:
                done = [f"run {code(command.text, 120)}" for one in episode.changes for command in mends(one, episode)]
                done += [f"look at {code(one.subject, 120)}" for one in episode.changes if one.tool in EDITS]
                remedies = list(dict.fromkeys(done or [_NOTHING])) if episode.passed else []
                seen = episode.failure._replace(detail="")
                failure = _Failure(seen, episode.command.spoken, cause, remedies, episode.tries[-1].id)
                self._by_cause[seen.project, " ".join(_CHANGING.sub("N", cause).split())][seen.session] = failure

    def findings(self, sources: Sources) -> Iterator[Finding]:
        for (project, subject), by_session in self._by_cause.items():
            failures = sorted(by_session.values(), key=lambda one: -one.seen.time)
            if len(failures) < _SESSIONS or len({day_of(one.seen.time) for one in failures}) < 2:
                continue
            if not (advice := _advice(failures)):
                continue
            change, text = advice
            evidence = [note for one in failures for note in sources.note_on(one.last_try)][:2]
            evidence += [observed(one.seen, f"{one.seen.subject[:60]}: {one.cause}") for one in failures[:MAX_EVIDENCE]]
            name = name_from(f"{failures[0].command} {_CHANGING.sub('', failures[0].cause)}")
            yield Finding(project, change, name, subject, text, len(failures), evidence, [subject])


def _advice(failures: list[_Failure]) -> tuple[str, str] | None:
    """The kind of change and its text. None if they are different faults with one message."""
    command, cause = code(failures[0].command, 60), code(failures[0].cause)
    remedies = Counter(remedy for one in failures for remedy in one.remedies)

    def is_usual(remedy: str) -> bool:
        if remedy.startswith("look"):  # files are edited for all sorts of reasons
            return remedies[remedy] == len(failures)
        return remedies[remedy] > len(failures) / 2

    usual = [remedy for remedy, _ in remedies.most_common(2) if is_usual(remedy)]
    if usual == [_NOTHING]:
        return "optimisation", f"Find out why {command} fails with {cause} and passes on another try"
    if usual:
        return "workflow-fix", f"When {command} fails with {cause}, {' and '.join(usual)}."
    if len(remedies) > 1 and all(one.remedies for one in failures):  # mended in another way each time
        return None
    return "optimisation", f"Find a lasting fix for {command} failing with {cause}"
