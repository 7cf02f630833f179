"""Apply the classifier's scores: find a rule that no phrase marks, and correct what the phrases found."""

from itertools import pairwise

from graphify.agent.capture import change_phrases as changes
from graphify.agent.capture import edge_phrases as edges
from graphify.agent.capture import phrases
from graphify.agent.capture.anchors import Anchor, is_for_now
from graphify.agent.capture.classifier import Reading, best_run
from graphify.agent.capture.clauses import Clause
from graphify.agent.capture.grammar import is_question
from graphify.agent.capture.parts import Part
from graphify.agent.capture.typed import COLONS, lines_in

_UNLIKELY = 0.0  # below this score, a word of change or a rebuke only steers the work in hand
_UNLIKELY_OF_A_SETTING = -2.5  # the weights take most new values for tasks
_DESPITE_A_HEDGE = 4.0  # `says` or `which` may be part of a rule's reason
# How sure the classifier must be to overrule the phrases on a thought's edge.
_TO_CUT = 1.0
_TO_ADD = 3.0


def statement_in(prompt: str, parts: list[Part], reading: Reading) -> Part | None:
    """Return what the classifier is sure of, unless the prompt shows that it is not the user's lasting word."""
    run = reading.statement
    if not run:
        return None
    last = run[-1]
    while last + 1 < len(reading.clauses) and _is_condition(prompt, reading.clauses[last + 1]):
        last += 1
    stated = Part(prompt, reading.clauses[run.start].start, reading.clauses[last].end)
    if stated.said.text.endswith(COLONS) or not _is_prose(prompt, stated.start, stated.end):
        return None
    within = [part for part in parts if part.start < stated.end and part.end > stated.start]
    later = [part for part in parts if part.start >= stated.end]
    if any(part.anchor is Anchor.ORDER and not part.refers_back for part in within):
        return None  # its `always` was turned down, as a feature's requirement is
    if is_for_now(stated.said) or stated.said.text.endswith("?"):
        return None
    is_hedged = is_question(stated.said) or stated.said.has(edges.NOT_MEANT)
    if is_hedged and reading.lasting(run) < _DESPITE_A_HEDGE:
        return None
    if any(part.said.has(changes.TAKES_BACK + edges.DOUBTS + edges.BUILDS_THAT) for part in later):
        return None
    stated.anchor = Anchor.CHANGE if stated.said.has(phrases.OF_CHANGE) else Anchor.STANDING
    stated.rebuked = any(part.rebuked for part in within)
    return stated


def is_doubted(thought: list[Part], anchor: Part, reading: Reading) -> bool:
    """Tell whether the classifier takes what a phrase found for a passing remark."""
    run = reading.between(thought[0].start, thought[-1].end)
    if not run or anchor.anchor not in (Anchor.CHANGE, Anchor.HINT) or thought[-1].brings_more:
        return False
    if anchor.said.has(phrases.HABIT):  # the user has had to say it before, which the weights know little of
        return False
    names_setting = anchor.said.has(changes.SETTING) or anchor.said.has(changes.UNITS)
    return reading.lasting(run) < (_UNLIKELY_OF_A_SETTING if names_setting else _UNLIKELY)


def with_fitted_edges(prompt: str, parts: list[Part], gathered: range, reading: Reading) -> list[Part]:
    """Return the gathered parts without the asides at their edges, and with the neighbours that surely belong."""
    thought = parts[gathered.start : gathered.stop]
    start, end = thought[0].start, thought[-1].end
    inside = reading.between(start, end)
    if not inside or not _is_prose(prompt, start, end):
        return thought
    scores = [score + (_TO_CUT if at in inside else -_TO_ADD) for at, score in enumerate(reading.belonging)]
    others = [part for part in parts if part.anchor and part not in thought]
    is_alone = not others
    window = range(len(scores)) if is_alone else inside
    run = best_run(scores[window.start : window.stop])
    first, last = window[run.start], window[run[-1]]
    last = max([last, *(at for at in inside if _is_condition(prompt, reading.clauses[at]))])
    new_start = start if first == inside.start else reading.clauses[first].start
    new_end = end if last == inside[-1] else reading.clauses[last].end
    if not _is_prose(prompt, new_start, new_end):
        return thought
    fitted = [
        _within(prompt, part, new_start, new_end) for part in parts if part.start < new_end and part.end > new_start
    ]
    is_whole = any(part.anchor for part in fitted) and (not fitted[0].refers_back or thought[0].refers_back)
    return fitted if is_whole else thought


def _is_condition(prompt: str, clause: Clause) -> bool:
    """Tell whether a clause limits what went before. To lose it would make a rule wider than it was meant."""
    part = Part(prompt, clause.start, clause.end)
    sets_task = part.is_task or any(pair in (("FIX", "THE"), ("FIX", "A")) for pair in pairwise(clause.outline))
    return part.said.has(edges.QUALIFIES) and not (sets_task or part.said.has("@ so") or is_for_now(part.said))


def _within(prompt: str, part: Part, start: int, end: int) -> Part:
    if start <= part.start and part.end <= end:
        return part
    return Part(prompt, max(start, part.start), min(end, part.end))


def _is_prose(prompt: str, start: int, end: int) -> bool:
    return all(line.kind == "prose" for line in lines_in(prompt) if line.start < end and line.end > start)
