"""Bring findings into the queue: each thing once, nothing that was decided, and only the best few a day."""

from dataclasses import replace
from functools import cache, partial

from graphify.autopilot.ask.questions import question_key
from graphify.autopilot.review.finding import Finding
from graphify.learnings.proposals import decision_key
from graphify.learnings.record import journal_blocks
from graphify.learnings.state import Proposal, State
from graphify.memory.duplicates import comparison_key, stems
from graphify.memory.journal import block_id
from graphify.memory.memories import GLOBAL
from graphify.memory.reader import Reader

MAX_A_DAY = 5
MAX_WAITING = 15

_MAX_FINDINGS = 500  # since each is compared with the whole queue
_SHARED = 0.6  # of what the smaller of two rests on


def merge(reader: Reader, state: State, findings: list[Finding]) -> tuple[list[Proposal], int]:
    """Returns the new proposals, and how many are held back. One that is no longer found is withdrawn."""
    now = reader.now.isoformat(timespec="seconds")
    ranked = sorted(((one.project, one.proposal(now)) for one in findings), key=lambda pair: -pair[1].score)
    decided = cache(partial(journal_blocks, reader))
    known = [(project, one) for project, progress in state.projects.items() for one in progress.proposals]
    fresh: list[tuple[str, Proposal]] = []
    standing: set[tuple[str, str]] = set()

    def is_open(project: str, one: Proposal) -> bool:
        return one.status == "waiting" and block_id(decision_key(one)) not in decided(project)

    for project, new in ranked[:_MAX_FINDINGS]:
        near = (pair for pair in (*known, *fresh) if GLOBAL in (project, pair[0]) or pair[0] == project)
        same = [(home, old) for home, old in near if _is_same(old, new, by_words=home in (project, GLOBAL))]
        if closed := [old for home, old in same if not is_open(home, old)]:
            closed[0].marks = new.marks  # they follow the evidence, which grows at one end and expires at the other
        elif not is_open(project, new):
            settled = replace(new, text="", time="", evidence=[])  # by a teammate, or before the state was lost
            known.append((project, settled))
            state.of(project).proposals.append(settled)
        elif not same:
            fresh.append((project, new))
            standing.add((project, new.id))
        elif (key := (same[0][0], same[0][1].id)) not in standing:  # or else a better finding has spoken for it
            standing.add(key)
            _update(same[0][1], new)

    for project, progress in state.projects.items():
        progress.proposals = [
            one
            for one in progress.proposals
            if not one.subject or not is_open(project, one) or (project, one.id) in standing
        ]
    ours = [(name, one) for name, progress in state.projects.items() for one in progress.proposals if one.subject]
    today = sum(one.time.startswith(reader.today) for _, one in ours)
    room = max(0, min(MAX_A_DAY - today, MAX_WAITING - sum(is_open(*pair) for pair in ours)))
    for project, new in fresh[:room]:
        state.of(project).proposals.append(new)
    return [new for _, new in fresh[:room]], len(fresh[room:])


def _is_same(old: Proposal, new: Proposal, *, by_words: bool) -> bool:
    """Not `by_words` where a project's proposal would stand in for a global one."""
    shared = len(set(old.marks) & set(new.marks))
    if old.id == new.id or (shared and shared >= _SHARED * min(len(old.marks), len(new.marks))):
        return True
    if not by_words:
        return False
    if old.change == new.change == "new-skill" and not old.subject:  # a marker's, which names all of its commands
        return len(steps := stems(new.subject)) > 2 and steps <= stems(old.text)
    said = old.subject or old.text
    key = question_key if new.change in ("faq", "faq-gap") else comparison_key
    return bool(said) and key(said) == key(new.subject)


def _update(old: Proposal, new: Proposal) -> None:
    """It keeps its id. What a marker said keeps its words too."""
    old.evidence, old.marks = new.evidence, new.marks
    if old.subject:
        old.change, old.name, old.text, old.subject, old.score = new.change, new.name, new.text, new.subject, new.score
    else:
        old.score = max(old.score, new.score)
