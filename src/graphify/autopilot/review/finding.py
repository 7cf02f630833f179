"""What a finder gives."""

from collections.abc import Sequence
from typing import NamedTuple

from graphify.learnings.learning import digest
from graphify.learnings.proposals import proposal_id
from graphify.learnings.state import Evidence, Proposal
from graphify.memory.filenames import kebab
from graphify.words import STOP_WORDS

MAX_EVIDENCE = 6

_MAX_MARKS = 50
# What each is worth at best. A failure costs time at every turn, and untidiness costs little.
_WORTH = {"workflow-fix": 1.0, "faq-gap": 0.9, "new-skill": 0.8, "team-insight": 0.8, "faq": 0.7, "optimisation": 0.6}


class Finding(NamedTuple):
    project: str
    change: str
    name: str
    subject: str  # what it is about, with no count or date, so that it stays the same as the evidence grows
    text: str
    times: int  # that it came up
    evidence: Sequence[Evidence]
    rests_on: Sequence[str]  # two that rest on the same are one; the most lasting first

    def proposal(self, time: str) -> Proposal:
        # A skill has the id that a marker would give it. A gap and its answer, or a failure and its fix, share theirs.
        identity = (self.change, self.name) if self.change == "new-skill" else (self.project, self.subject)
        score = round(_WORTH[self.change] * self.times / (self.times + 2), 2)
        marks = [digest(one)[:8] for one in dict.fromkeys(self.rests_on)][:_MAX_MARKS]
        evidence = list(dict.fromkeys(self.evidence))[:MAX_EVIDENCE]
        said = (proposal_id(*identity), self.change, self.name, self.text, time)
        return Proposal(*said, score=score, evidence=evidence, subject=self.subject, marks=marks)


def name_from(text: str) -> str:
    """Its first few words that say something."""
    return kebab(" ".join([word for word in kebab(text).split("-") if word not in STOP_WORDS][:6]))
