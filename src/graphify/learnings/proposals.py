"""Which structural changes a learning calls for. None is made here: they wait for `approve`."""

import re

from graphify import feedback
from graphify.learnings.learning import Learning, digest
from graphify.learnings.owners import GENERATED, Owners
from graphify.learnings.record import Record
from graphify.learnings.state import MAX_HASHES, Progress, Proposal
from graphify.learnings.wording import is_rule
from graphify.memory.duplicates import same, subject_words
from graphify.memory.filenames import kebab
from graphify.memory.neighbours import surroundings

_FORBIDS = re.compile(r"(?i)\b(?:never|not|don['’]t)\b")


def proposal_id(change: str, *identity: str) -> str:
    return digest(change, *identity)[:6]


def decision_key(proposal: Proposal) -> str:
    return f"proposal {proposal.id}"


def waiting(record: Record, progress: Progress) -> list[Proposal]:
    """The best first. The journal has the last word: a run may have been killed, or a teammate may have decided."""
    ranked = sorted(progress.proposals, key=lambda one: -one.score)
    return [one for one in ranked if one.status == "waiting" and not record.has(decision_key(one))]


def propose(record: Record, progress: Progress, owners: Owners, learning: Learning, hashes: list[str]) -> None:
    """`hashes` has one for each time that it was said."""
    change, topic = learning.change, kebab(learning.topic)

    def proposal(change: str, name: str, *identity: str) -> Proposal:
        return Proposal(proposal_id(change, *identity), change, name, learning.body, learning.origin.stamp)

    if is_rule(learning):
        _add_rule(record, progress, proposal("new-rule", topic, learning.body))
    elif change == "new-rule":
        feedback.warn(f"{topic}: is hedged, so it is not proposed as a rule")

    agent = learning.agent or (topic if change == "new-agent" else "")
    if agent and ("agent", agent) not in owners:
        _add(progress, proposal("new-agent", agent, agent))
    elif change == "agent-identity":
        _add(progress, proposal(change, agent, agent, learning.body))

    is_workflow = change == "new-skill" or (learning.kind == "pattern" and not learning.agent and not change)
    skill = learning.skill or (topic if is_workflow else "")
    if skill and ("skill", skill) not in owners:
        sightings = {progress.workflows.setdefault(skill, hashes[0]), *hashes}
        if len(sightings) > 1 and not skill.startswith(GENERATED):
            _add(progress, proposal("new-skill", skill, skill))
        progress.workflows = dict(list(progress.workflows.items())[-MAX_HASHES:])
    elif change == "skill-core":
        _add(progress, proposal(change, skill, skill, learning.body))


def _add(progress: Progress, new: Proposal) -> None:
    old = next((one for one in progress.proposals if one.id == new.id), None)
    if old is None:
        progress.proposals.append(new)
    elif old.status == "waiting" and (old.time <= new.time or old.subject):  # someone's words, over the review's
        old.text, old.time, old.subject = new.text, new.time, ""


def _add_rule(record: Record, progress: Progress, new: Proposal) -> None:
    """Not one that was proposed before, or is a memory already, or was reversed since."""
    writer, reversed_ones = record.writer, []
    for old in progress.proposals:
        if old.change == "new-rule":
            is_reversal = old.name == new.name and _is_reversal(old.text, new.text)
            if same(old.text, new.text) or (is_reversal and old.time > new.time):
                return
            if is_reversal and old.status == "waiting":
                reversed_ones.append(old)
    progress.proposals = [one for one in progress.proposals if one not in reversed_ones]
    if not surroundings(writer, new.text, writer.project).duplicate:
        _add(progress, new)


def _is_reversal(old: str, new: str) -> bool:
    """The same matter, which only one of the two forbids. In any other case both wait for the user's decision."""
    return subject_words(old) == subject_words(new) and bool(_FORBIDS.search(old)) != bool(_FORBIDS.search(new))
