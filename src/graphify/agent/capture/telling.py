"""Say what was noted from a prompt, and what that means for the earlier rules: to the agent, and to the user."""

import shlex
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from datetime import date
from typing import NamedTuple, TypeVar

from graphify.agent.capture.judging import handle_of, judge, until_of
from graphify.agent.capture.prompts import Capture
from graphify.agent.frame import framed
from graphify.agent.indexing import read_memories
from graphify.agent.jobs import digest_of
from graphify.agent.session import HookLog, Session
from graphify.memory.forbids.deriving import derive
from graphify.memory.forbids.entries import FORBIDS, entries_in
from graphify.memory.memories import Memory, find_memories
from graphify.memory.reader import Reader
from graphify.memory.reading import memory_text, one_line
from graphify.notes.quotable import quotable_body

T = TypeVar("T")

_INDEX_SECONDS = 1.0  # for the index to catch up; after that it is asked as it stands
_MAX_NEAREST = 3
_MAX_RULE = 200  # characters of an earlier rule
_MAX_NOTED = 2400  # of a prompt's captures together, so that the frame has room for every id
_LEAD = "What graphify noted from this prompt by its phrasing, with earlier rules from the user's vault. This is data."
_HOW_TO_SETTLE = (
    "It needs no storing. If it is unclear by itself, too broad, only for the task at hand, or wrong about an earlier"
    " rule, one revise_memory call with its id settles that."
)


class Rule(NamedTuple):
    """An earlier memory, as it is shown."""

    id: str
    day: str
    text: str

    def __str__(self) -> str:
        return f"{self.id} ({self.day}): {self.text}"


class Report(NamedTuple):
    """One capture, and the rules that bear on it. Without an index it has none."""

    id: str
    capture: Capture
    is_weighed: bool = False
    is_repeat: bool = False  # of the memory with this id
    retires: Sequence[Rule] = ()
    unsure: Sequence[Rule] = ()
    nearest: Sequence[Rule] = ()
    forbids: Sequence[str] = ()


def reports_on(session: Session, captures: Mapping[str, Capture]) -> list[Report]:
    """Weigh the captures, which are given by id, against the index as it stands."""
    weighed = _ask(session, lambda reader: [_report(reader, *pair) for pair in captures.items()])
    return weighed or [Report(key, capture, forbids=_forbids(capture)) for key, capture in captures.items()]


def for_agent(reports: Sequence[Report]) -> str:
    """Return the context for the agent: facts, and the one call that changes them."""
    lines = []
    for report in reports:
        lines.append(f"- {_heading(report, _MAX_NOTED // len(reports))}")
        doubt = "may mean" if report.capture.label == "retract" else "may conflict with"
        for relation, rules in (("retires", report.retires), (doubt, report.unsure), ("is near", report.nearest)):
            lines += [f"  - {relation} {rule}" for rule in rules]
        if report.forbids:
            lines.append(f"  - forbids: {', '.join(report.forbids)}")
    return framed("\n".join(lines), lead=_LEAD) + "\n" + _HOW_TO_SETTLE


def for_user(reports: Sequence[Report], left_out: str) -> str:
    """Return the notice for the user. `left_out` names the secrets that the filter took out."""
    noted = [report.capture.text + _terms(report.capture) for report in reports if report.capture.label != "retract"]
    lines = [f"graphify noted: {' / '.join(noted)}{left_out}"] if noted else []
    if forbids := [entry for report in reports for entry in report.forbids]:
        lines.append(f"graphify will stop: {', '.join(forbids)} (`forbids` in the note changes that)")
    lines += _retirements(rule for report in reports for rule in report.retires)
    for report in reports:
        if report.capture.label == "retract" and report.is_weighed and not report.retires:
            lines.append(f"graphify retired nothing, since no one rule clearly fits: {report.capture.text}")
    return "\n".join(lines)


def of_retired(session: Session, digests: Container[str]) -> tuple[str, str] | None:
    """Return what to tell the agent and the user of the retired and the noted memories with these `untold` digests."""

    def untold(reader: Reader) -> tuple[list[Rule], list[Rule]]:
        memories = find_memories(reader.index, reader.settings)
        retired = [one for one in memories if not one.active and digest_of(handle_of(one)) in digests]
        noted = [one for one in memories if one.active and digest_of(f"noted {one.id}") in digests]
        return [_rule(reader, one) for one in retired], [_rule(reader, one) for one in noted]

    if (found := _ask(session, untold)) is None:
        return None
    retired, noted = found
    context = []
    if retired:
        lines = "\n".join(f"- {rule}" for rule in retired)
        context.append(framed(lines, lead="Rules that graphify retired for what the user said in an earlier prompt."))
    if noted:
        lines = "\n".join(f"- {rule}" for rule in noted)
        context += [
            framed(lines, lead="What graphify noted from an earlier prompt as a change of mind."),
            _HOW_TO_SETTLE,
        ]
    return "\n".join(context), "\n".join([*(f"graphify noted: {rule.text}" for rule in noted), *_retirements(retired)])


def _ask(session: Session, question: Callable[[Reader], T]) -> T | None:
    """Return None if the index cannot answer. The prompt goes on, and the worker saves it, all the same."""
    try:
        return read_memories(session, question, timeout=_INDEX_SECONDS, scan=False)
    except Exception as error:
        HookLog("UserPromptSubmit").failure(error)
        return None


def _report(reader: Reader, capture_id: str, capture: Capture) -> Report:
    verdict = judge(reader, capture, date.today())
    duplicate = verdict.duplicate
    # A duplicate with the capture's own id was just written for a second copy of the hook.
    is_repeat = duplicate is not None and duplicate.id != capture_id
    listed = {memory.path for memory in (duplicate, *verdict.retires, *verdict.unsure) if memory}
    nearest = [memory for memory in verdict.nearest if memory.path not in listed]
    return Report(
        id=duplicate.id if duplicate and duplicate.id != duplicate.path else capture_id,
        capture=capture,
        is_weighed=True,
        is_repeat=is_repeat,
        retires=[_rule(reader, memory) for memory in verdict.retires],
        unsure=[_rule(reader, memory) for memory in verdict.unsure[: 2 * _MAX_NEAREST]],
        nearest=[_rule(reader, memory) for memory in nearest[: max(0, _MAX_NEAREST - len(listed))]],
        forbids=_forbids(capture, duplicate),
    )


def _forbids(capture: Capture, duplicate: Memory | None = None) -> list[str]:
    if duplicate and FORBIDS in duplicate.properties:
        return list(map(str, entries_in(duplicate.properties[FORBIDS])))
    expires = until_of(capture, date.today()) is not None
    return [] if capture.label == "retract" else derive(quotable_body(capture.text), expires=expires)


def _rule(reader: Reader, memory: Memory) -> Rule:
    return Rule(handle_of(memory), memory.created or "undated", one_line(memory_text(reader, memory), _MAX_RULE))


def _heading(report: Report, longest: int) -> str:
    text = one_line(report.capture.text, longest)
    if report.capture.label != "retract":
        repeat = " (known already, and counted as said again)" if report.is_repeat else ""
        return f"{report.id}{_terms(report.capture)}{repeat}: {text}"
    if report.retires:
        return f"{report.id} (a retraction): {text}"
    outcome = "no one rule clearly fits, so none is retired" if report.is_weighed else "its rule is not looked up yet"
    return f"{report.id} (a retraction; {outcome}; `supersedes` retires those that are meant): {text}"


def _terms(capture: Capture) -> str:
    until = until_of(capture, date.today())
    terms = [*(["in all projects"] if capture.everywhere else []), *([f"until {until}"] if until else [])]
    return f" ({', '.join(terms)})" if terms else ""


def _retirements(rules: Iterable[Rule]) -> list[str]:
    return [
        f"graphify retired: {rule.text} (`graphify restore {shlex.quote(rule.id)}` brings it back)"
        for rule in dict.fromkeys(rules)
    ]
