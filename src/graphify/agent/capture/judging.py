"""Decide what a capture means for the memories. The hook and the worker both ask here, so that they agree."""

from datetime import date

from graphify.agent.capture.prompts import Capture
from graphify.memory.expiry import until_in
from graphify.memory.memories import GLOBAL, Memory
from graphify.memory.reader import Reader
from graphify.memory.reversals import Verdict, weigh
from graphify.memory.reversals.judging import Judgement


def handle_of(memory: Memory) -> str:
    """Return a memory's id. A note written by hand has none and goes by its name, since retiring changes its path."""
    return memory.title if memory.id == memory.path else memory.id


def until_of(capture: Capture, said_on: date) -> date | None:
    """Return the day on which a capture ends, if it says so."""
    return until_in(capture.text, said_on=said_on) or until_in(capture.trigger, said_on=said_on)


def judge(reader: Reader, capture: Capture, said_on: date, by_model: Judgement | None = None) -> Verdict:
    """Weigh a capture. A retraction that fits several rules retires none, and a rule for a while no lasting one."""
    is_retraction = capture.label == "retract"
    project = GLOBAL if capture.everywhere else None
    verdict = weigh(
        reader,
        capture.text,
        said=capture.trigger,
        is_retraction=is_retraction,
        by_model=by_model,
        is_tentative=capture.is_tentative,
        project=project,
    )
    if is_retraction and len(verdict.retires) > 1:
        return verdict._replace(retires=[], unsure=verdict.retires + verdict.unsure)
    if until_of(capture, said_on):
        return verdict._replace(retires=[memory for memory in verdict.retires if memory.until])
    return verdict
