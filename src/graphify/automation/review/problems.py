"""Find what wastes time: recurring failures, needless reruns, rules that do not help and neglected tasks."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from graphify.agent.learnings.state import Evidence
from graphify.agent.observations import EDIT_TOOLS, Observation
from graphify.agent.observations.episodes import episodes_in
from graphify.agent.observations.outputs import CAUSES, cause_in
from graphify.agent.observations.runs import commands_of
from graphify.automation.review.sources import MAX_EVIDENCE, ReviewFinding, Sources, day_of, observed, quote_of, slug_of
from graphify.memory.lifecycle import keeps_failing
from graphify.memory.memories import GLOBAL, count_in
from graphify.memory.reading import memory_text, read_or_warn
from graphify.memory.task_lines import Task
from graphify.memory.tasks import all_tasks
from graphify.notes.dates import day_in
from graphify.support.escaping import inline_code
from graphify.support.paths import long_path
from graphify.support.sql import read_meta, write_meta

_MIN_SESSIONS = 3
_SPECIFIC_CAUSES = CAUSES[:3]  # the others give lines such as `1 failed`, which any two failures share
_VOLATILE = re.compile(r"\S*/(?:tmp|T)/\S+|\b(?:0x)?[0-9a-f]*\d[0-9a-f]*\b")
_MAX_CAUSE = 160
_NOTHING = "nothing"
_MIN_RERUNS = 4  # in one session, with nothing changed in between
_BLOCKED_DAYS = 14
_STALE_DAYS = 30
_STALE_TASKS = 3
_KIND = "optimisation"
_TASKS_SEEN = "tasks seen"  # a key in the buffer's `meta`


class _Failure(NamedTuple):
    seen: Observation  # without its output
    command: str
    cause: str
    remedies: list[str]
    last_try: str  # its id


class Failures:
    """Finds the same failure in session after session, and what gets it to pass."""

    def __init__(self) -> None:
        self._by_cause: dict[tuple[str, str], dict[str, _Failure]] = defaultdict(dict)  # and then by session

    def see(self, session: list[Observation]) -> None:
        """Record a session's failures by their cause."""
        for episode in episodes_in(session):
            if cause := cause_in(episode.output, _SPECIFIC_CAUSES)[:_MAX_CAUSE]:
                commands = [episode.passing.command.in_full] if episode.passing and episode.ways else []
                done = [f"run {inline_code(command, 120)}" for command in [*episode.steps, *commands]]
                done += [f"look at {inline_code(file, 120)}" for file in episode.files]
                remedies = (done or [_NOTHING]) if episode.passing else []
                seen = episode.failure._replace(detail="")
                failure = _Failure(seen, episode.command.spoken, cause, remedies, episode.calls[-1].id)
                self._by_cause[seen.project, " ".join(_VOLATILE.sub("N", cause).split())][seen.session] = failure

    def findings(self, sources: Sources) -> Iterator[ReviewFinding]:
        """Yield advice for each failure that came up in several sessions, on more than one day."""
        for (project, subject), by_session in self._by_cause.items():
            failures = sorted(by_session.values(), key=lambda failure: -failure.seen.time)
            if len(failures) < _MIN_SESSIONS or len({day_of(failure.seen.time) for failure in failures}) < 2:
                continue
            if not (advice := _advice(failures)):
                continue
            change, text = advice
            evidence = [note for failure in failures for note in sources.note_on(failure.last_try)][:2]
            for seen, _, cause, *_ in failures[:MAX_EVIDENCE]:
                evidence.append(observed(seen, f"{seen.subject[:60]}: {cause}"))
            name = slug_of(f"{failures[0].command} {_VOLATILE.sub('', failures[0].cause)}")
            yield ReviewFinding(project, change, name, subject, text, len(failures), evidence, rests_on=[subject])


def _advice(failures: list[_Failure]) -> tuple[str, str] | None:
    """Return the kind of change and its text, or None if these are different faults with one message."""
    command, cause = inline_code(failures[0].command, 60), inline_code(failures[0].cause)
    remedies = Counter(remedy for failure in failures for remedy in failure.remedies)

    def is_usual(remedy: str) -> bool:
        if remedy.startswith("look"):  # files are edited for all sorts of reasons
            return remedies[remedy] == len(failures)
        return remedies[remedy] > len(failures) / 2

    usual = [remedy for remedy, _ in remedies.most_common(2) if is_usual(remedy)]
    if usual == [_NOTHING]:
        return "optimisation", f"Find out why {command} fails with {cause} and passes on another try"
    if usual:
        return "workflow-fix", f"When {command} fails with {cause}, {' and '.join(usual)}."
    if len(remedies) > 1 and all(failure.remedies for failure in failures):  # mended in another way each time
        return None
    return "optimisation", f"Find a lasting fix for {command} failing with {cause}"


class Reruns:
    """Finds commands that are run again and again with nothing changed in between."""

    def __init__(self) -> None:
        self._found: dict[str, dict[str, tuple[Observation, int]]] = defaultdict(dict)  # by command and session

    def see(self, session: list[Observation]) -> None:
        """Record a session's reruns."""
        runs: Counter[str] = Counter()
        for call in session:
            commands = commands_of(call)
            if call.tool in EDIT_TOOLS or any(command.kind != "run" for command in commands):
                runs.clear()
            elif len(commands) == 1 and not call.failed:
                text = commands[0].text
                runs[text] += 1
                if runs[text] >= _MIN_RERUNS:
                    self._found[text][call.session] = (call._replace(detail=""), runs[text])

    def findings(self) -> Iterator[ReviewFinding]:
        """Yield a finding for each command that was rerun in several sessions."""
        for command, by_session in self._found.items():
            if len(by_session) >= _MIN_SESSIONS:
                latest = sorted(by_session.values(), key=lambda pair: -pair[0].time)
                evidence = [observed(call, f"{times} times: {command}") for call, times in latest]
                text = f"Stop running {inline_code(command, 200)} over and over: wait for it once, or keep its output"
                name = slug_of(f"reruns {command}")
                projects = {call.project for call, _ in latest}
                project = projects.pop() if len(projects) == 1 else GLOBAL
                subject = f"reruns of {command}"
                yield ReviewFinding(project, _KIND, name, subject, text, len(latest), evidence, rests_on=[command])


def failing_rules(sources: Sources) -> Iterator[ReviewFinding]:
    """Yield a finding for each rule that does not stop tool calls from failing."""
    for rule in filter(keeps_failing, sources.memories):
        failed, succeeded = (count_in(rule.properties.get(name)) for name in ("failed", "succeeded"))
        text = f"Reword or forget the rule {inline_code(rule.title)}: "
        text += f"{failed} of the {failed + succeeded} tool calls that it was shown with failed"
        evidence = [Evidence(quote_of(memory_text(sources.reader, rule)), rule.path)]
        subject = f"rule {rule.id}"
        name = slug_of(f"rule {rule.title}")
        yield ReviewFinding(rule.project, _KIND, name, subject, text, failed, evidence, rests_on=[subject])


def old_tasks(sources: Sources, ours: set[str], recording: bool) -> Iterator[ReviewFinding]:
    """Yield findings for blocked and stale tasks. `ours` holds the origin blocks of the review's own tasks."""
    fetched = {path.removesuffix(".md") for path in sources.fetched}

    def counts(task: Task) -> bool:
        note, _, block = task.origin.partition("#^")
        is_trusted = task.path in sources.trusted and note.partition("#")[0] not in fetched
        return task.status == "open" and is_trusted and block not in ours

    tasks = list(filter(counts, all_tasks(sources.reader)))
    since = _first_seen(sources, tasks, recording)
    stale = defaultdict(list)
    for task in sorted(tasks, key=lambda task: since[task.id]):
        if task.blocked and (day := since[task.id]) <= sources.since(_BLOCKED_DAYS):
            text = f"Unblock or cancel the task from {day}: {quote_of(task.text)}"
            subject = f"blocked {task.id}"
            weeks = min(4, (sources.reader.now.date() - date.fromisoformat(day)).days // 7)
            name = slug_of(f"blocked {task.text}")
            yield ReviewFinding(task.project, _KIND, name, subject, text, weeks, [_evidence(sources, task)], [subject])
        elif since[task.id] <= sources.since(_STALE_DAYS):
            stale[task.project].append(task)
    for project, old in stale.items():
        if len(old) >= _STALE_TASKS:
            text = f"Do or cancel the {len(old)} tasks that have been open for over {_STALE_DAYS} days"
            evidence = [_evidence(sources, task) for task in old[:MAX_EVIDENCE]]
            ids = [task.id for task in old]
            yield ReviewFinding(project, _KIND, "stale-tasks", f"stale {ids[0]}", text, min(4, len(old)), evidence, ids)


def _first_seen(sources: Sources, tasks: list[Task], recording: bool) -> dict[str, str]:
    """Date each task, as a checkbox has no date: by its origin, its note's last change or the first review of it."""
    reader = sources.reader
    seen = {}
    earlier = json.loads(read_meta(sources.buffer, _TASKS_SEEN) or "{}")
    for task in tasks:
        days = [earlier.get(task.id, reader.today)]
        if task.origin.startswith(f"{reader.settings.journal_folder}/"):
            days.append(day_in(task.origin.rpartition("/")[2][:10]) or reader.today)
        with suppress(OSError):
            days.append(day_of(long_path(reader.files.locate(reader.on_disk(task.path))).stat().st_mtime))
        seen[task.id] = min(days)
    if recording:
        write_meta(sources.buffer, _TASKS_SEEN, json.dumps(seen))
    return seen


def _evidence(sources: Sources, task: Task) -> Evidence:
    has_block = f" ^{task.id}" in read_or_warn(sources.reader, task.path)  # one written by hand has none
    return Evidence(quote_of(task.text), task.path, task.id if has_block else "")
