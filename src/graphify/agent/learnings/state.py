"""What is kept between runs, for one vault. Only the holder of the vault's lock writes it."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from graphify.agent.learnings.learning import CHANGES
from graphify.support import feedback
from graphify.support.folders import vault_folder
from graphify.support.state_files import DamagedError, read_state_file, write_state_file

STATE_VERSION = 1
_FILE = "learnings.json"
MAX_HASHES = 5_000
# What only `review` proposes. It proposes `new-skill` too.
FOR_THE_WIKI = ("faq", "team-insight")
FOR_A_TASK = ("faq-gap", "optimisation")
FROM_REVIEW = ("workflow-fix", *FOR_THE_WIKI, *FOR_A_TASK)


@dataclass(frozen=True)
class Evidence:
    """A quote that supports a proposal, and where it is from."""

    quote: str  # plain text, which must not be taken for Markdown or HTML
    path: str = ""  # of a note
    block: str = ""  # in that note
    observation: str = ""  # its id


@dataclass
class Proposal:
    """A suggested rule, skill, agent, page or task, which the user approves or rejects."""

    id: str
    change: str
    name: str  # of the skill or agent; for the others, their topic
    text: str
    time: str
    status: str = "waiting"  # or approved, or rejected
    score: float = 0.5  # from 0 to 1
    evidence: list[Evidence] = field(default_factory=list)
    # By these two, `review` knows it again in other words. One that a marker worded has no subject.
    subject: str = ""
    marks: list[str] = field(default_factory=list)  # digests of what it rests on

    def as_json(self) -> dict[str, object]:
        """Return the fields that `--json` shows."""
        said = {"id": self.id, "change": self.change, "name": self.name, "text": self.text}
        return said | {"score": self.score, "evidence": list(map(asdict, self.evidence))}


@dataclass
class ProjectLearnings:
    """One project's processed learnings and its proposals."""

    processed: list[str] = field(default_factory=list)  # oldest first
    workflows: dict[str, str] = field(default_factory=dict)  # the hash of each one's first sighting
    proposals: list[Proposal] = field(default_factory=list)
    folder: str = ""  # where the project was last seen, for approving a skill from elsewhere

    def mark(self, hashes: list[str], evict: bool) -> None:
        """Record the hashes as processed. Only with `evict` may they push out the oldest."""
        if evict or len(self.processed) + len(hashes) <= MAX_HASHES:
            self.processed = (self.processed + hashes)[-MAX_HASHES:]


@dataclass
class LearningsState:
    """Each project's progress, and the notes that are not yet committed."""

    projects: dict[str, ProjectLearnings] = field(default_factory=dict)
    uncommitted: dict[str, str] = field(default_factory=dict)  # the digest of each note as we left it
    theirs: list[str] | None = None  # during a run: the notes with others' uncommitted changes

    def of(self, project: str) -> ProjectLearnings:
        """Return a project's progress, which starts empty."""
        return self.projects.setdefault(project, ProjectLearnings())


def read_state(root: Path) -> LearningsState:
    """Return the vault's state. A damaged file gives an empty one, with a warning."""
    try:
        return read_state_file(vault_folder("state", root) / _FILE, STATE_VERSION, _state) or LearningsState()
    except DamagedError as error:
        feedback.warn(f"{error}; the journal will tell what was saved")
        return LearningsState()


def write_state(root: Path, state: LearningsState) -> None:
    """Store the vault's state. The caller holds the vault's lock."""
    write_state_file(vault_folder("state", root) / _FILE, STATE_VERSION, asdict(state))


def _state(stored: dict[str, Any]) -> LearningsState:
    projects = {}
    for name, project in stored["projects"].items():
        processed = _texts(project["processed"])
        workflows = _pairs(project["workflows"])
        proposals = list(map(_proposal, project["proposals"]))
        projects[name] = ProjectLearnings(processed, workflows, proposals, folder=str(project.get("folder", "")))
    theirs = None if stored["theirs"] is None else _texts(stored["theirs"])
    return LearningsState(projects, _pairs(stored["uncommitted"]), theirs)


def _proposal(stored: dict[str, Any]) -> Proposal:
    if stored["change"] not in (*CHANGES, *FROM_REVIEW):
        raise ValueError
    evidence = [Evidence(**_pairs(item)) for item in stored.pop("evidence", [])]
    score = float(stored.pop("score", Proposal.score))
    marks = _texts(stored.pop("marks", []))
    return Proposal(**_pairs(stored), score=score, evidence=evidence, marks=marks)


def _texts(stored: object) -> list[str]:
    if not isinstance(stored, list) or not all(isinstance(item, str) for item in stored):
        raise TypeError
    return stored


def _pairs(stored: dict[str, Any]) -> dict[str, str]:
    return dict(zip(stored, _texts(list(stored.values())), strict=True))
