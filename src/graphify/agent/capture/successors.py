"""Choose the words that take a reversed rule's place: one of the prompt's captures, or else words of its own."""

from collections.abc import Iterator, Sequence

from graphify.agent.capture.classifier import Reading
from graphify.agent.capture.parts import Part
from graphify.agent.capture.passages import is_chore
from graphify.agent.capture.prompts import Capture
from graphify.agent.capture.sentences import sentences_of
from graphify.memory.reversals import learned
from graphify.memory.reversals.claims import Stance
from graphify.memory.reversals.statements import read_statement

# A sentence is an aside if it belongs to the thought by less than these log odds.
_OF_A_CHORE = 0.5
_OF_ANY = -1.0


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


def _without_asides(passage: str, rule: str) -> str:
    """Cut tasks, chatter and earlier lines off the ends, for as long as the rest still reverses the rule."""
    reading = Reading(passage.replace("\n", " "))

    def is_aside(start: int, end: int) -> bool:
        scores = [reading.belonging[at] for at in reading.between(start, end)]
        least = _OF_A_CHORE if is_chore(Part(passage, start, end)) else _OF_ANY
        return max(scores, default=0) < least

    def is_enough(spans: list[tuple[int, int]]) -> bool:
        return bool(spans) and learned.may_reverse(passage[spans[0][0] : spans[-1][1]], rule)

    spans = list(_sentences_in(passage))
    while is_aside(*spans[-1]) and is_enough(spans[:-1]):
        del spans[-1]
    while (is_aside(*spans[0]) or passage.startswith("\n", spans[0][1])) and is_enough(spans[1:]):
        del spans[0]
    return passage[spans[0][0] : spans[-1][1]]


def _sentences_in(passage: str) -> Iterator[tuple[int, int]]:
    end = 0
    for line in passage.split("\n"):
        for sentence in filter(None, sentences_of(line)):
            start = passage.index(sentence, end)
            end = start + len(sentence)
            yield start, end
