"""Choose the words that take a reversed rule's place: one of the prompt's captures, or else words of its own."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean

from graphify.agent.capture.classifier import Reading
from graphify.agent.capture.parts import Part, parts_in_line
from graphify.agent.capture.passages import is_chore
from graphify.agent.capture.prompts import Capture
from graphify.agent.capture.sentences import sentences_of
from graphify.agent.capture.typed import Line
from graphify.memory.reversals import learned
from graphify.memory.reversals.claims import Stance
from graphify.memory.reversals.statements import read_statement

# A sentence is an aside if it belongs to the thought by less than these log odds, on average over its clauses.
_OF_A_CHORE = 0.5
_OF_ANY = -1.0
_VALUE = re.compile(r"(?<![\w./#-])\d+(?:\.\d+)*")  # a number that is no part of a name


def successor_in(passage: str, captures: Sequence[Capture], rule: str) -> Capture:
    """Return the capture that tells of the change, or a tentative one if they are all on other matters."""
    rest = " ".join(passage.split())
    inside = [capture for capture in captures if capture.trigger in rest or rest in capture.trigger]
    if not inside:
        return capture_of(passage, rule)
    for capture in inside:
        rest = rest.replace(capture.trigger, "").strip(" ,;")
    stated = [capture for capture in inside if capture.label != "retract"] or inside
    best = max(stated, key=lambda capture: learned.scores_of(capture.trigger, rule).fit)
    shares_terms = not read_statement(best.text).mentioned.isdisjoint(read_statement(f"{rule} {rest}").mentioned)
    if not rest or shares_terms or learned.may_reverse(best.trigger, rule) or not learned.may_reverse(rest, rule):
        return best
    return capture_of(rest, rule)


def capture_of(passage: str, rule: str) -> Capture:
    """Return a tentative capture of what a passage says against a rule. It may only withdraw that."""
    text = _without_asides(passage, rule)
    stances = {claim.stance for claim in read_statement(text).claims}
    label = "retract" if stances == {Stance.RETRACTED} else "correction"
    return Capture(label, text, " ".join(text.split()), everywhere=False, is_tentative=True)


def with_subject(capture: Capture, rule: str) -> Capture:
    """Put the rule's subject before a new value that has none, as in `max line length: 88 is too cramped, try 120`."""
    value = _VALUE.search(rule)
    if not value or not _VALUE.search(capture.text) or capture.label == "retract":
        return capture
    if any(claim.stance is Stance.BANNED for claim in read_statement(rule).claims):
        return capture  # its `never` would be read as the successor's
    line = rule[: value.start()].rpartition("\n")[2]
    subject = sentences_of(line)[-1].strip(" :=").removesuffix(" is").removesuffix(" are")
    terms = read_statement(subject).mentioned
    if not terms or not terms.isdisjoint(read_statement(capture.text).mentioned):
        return capture
    text = f"{subject}: {capture.text}"
    return Capture(capture.label, text, capture.trigger, capture.everywhere, capture.is_tentative)


def _without_asides(passage: str, rule: str) -> str:
    """Cut tasks, chatter and earlier lines off the ends, unless the change is told in them."""
    reading = Reading(passage.replace("\n", " "))

    def is_aside(start: int, end: int) -> bool:
        scores = [reading.belonging[at] for at in reading.between(start, end)]
        part = Part(passage, start, end)
        is_lead_in = part.said.length and not part.body.length  # the `Also` of a capture that was taken out
        return bool(is_lead_in) or fmean(scores or [0]) < (_OF_A_CHORE if is_chore(part) else _OF_ANY)

    def can_go(aside: tuple[int, int], others: list[tuple[int, int]]) -> bool:
        if not others:
            return False
        rest, cut = passage[others[0][0] : others[-1][1]], passage[aside[0] : aside[1]]
        if aside > others[-1] and _has_new_value(cut, rule) and not _has_new_value(rest, rule):
            return False  # `20 is too few, try 50`
        # Any cut may take a score under the bar. That is a reason to keep only a part that fits the rule better.
        return learned.may_reverse(rest, rule) or learned.scores_of(rest, rule).fit > learned.scores_of(cut, rule).fit

    spans = list(_sentences_in(passage))
    while is_aside(*spans[-1]) and can_go(spans[-1], spans[:-1]):
        del spans[-1]
    while (is_aside(*spans[0]) or passage.startswith("\n", spans[0][1])) and can_go(spans[0], spans[1:]):
        del spans[0]
    start, end = spans[-1]
    parts = parts_in_line(passage, Line("prose", start, end, follows_gap=False))
    for before, part in reversed(list(pairwise(parts))):  # `..., and update the settings page`
        task = (part.start, end)
        if not (is_chore(part) and is_aside(*task) and can_go(task, [(spans[0][0], before.end)])):
            break
        end = before.end
    return passage[spans[0][0] : end]


def _has_new_value(text: str, rule: str) -> bool:
    old = set(_VALUE.findall(rule))
    return bool(old) and not old.issuperset(_VALUE.findall(text))


def _sentences_in(passage: str) -> Iterator[tuple[int, int]]:
    end = 0
    for line in passage.split("\n"):
        for sentence in filter(None, sentences_of(line)):
            start = passage.index(sentence, end)
            end = start + len(sentence)
            yield start, end
