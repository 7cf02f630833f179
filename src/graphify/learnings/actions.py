"""`Vault.learnings`: save what agents marked as learned, and decide on proposals."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from graphify.learnings.learning import Found, Problem
from graphify.learnings.piped import read_json
from graphify.learnings.queue import decide_anywhere
from graphify.learnings.save import Item, Report
from graphify.learnings.state import Proposal
from graphify.learnings.transcripts import project_transcripts, read_transcripts
from graphify.learnings.turns import Request, Shared, decide_proposals, save_learnings, scan_learnings
from graphify.memory.prose import summary_of

Transcripts = Iterable[str | os.PathLike[str]] | None


@dataclass(frozen=True)
class Learned:
    """A learning, where it was said, and the notes that it was saved to."""

    topic: str
    kind: str
    doc_impact: str
    body: str
    file: str
    line: int | None
    paths: tuple[str, ...]

    @property
    def summary(self) -> str:
        return summary_of(self.body)


@dataclass(frozen=True, kw_only=True)
class LearningsResult:
    """What every action reports: the proposals that still wait, what went wrong, and what `push` did."""

    proposals: list[Proposal]
    problems: list[Problem]
    committed: list[str]
    pushed: bool


@dataclass(frozen=True)
class Saved(LearningsResult):
    """The new learnings, and how many had been saved before."""

    learnings: list[Learned]
    known: int


@dataclass(frozen=True)
class Decided(LearningsResult):
    """The proposals that were decided, each with the file that holds it now, if any."""

    decided: list[tuple[Proposal, str | None]]


@dataclass(frozen=True)
class Learnings:
    """Entries go to the journal of `agent`. `push` commits the notes that were changed, and pushes them."""

    root: Path
    folder: Path | None

    def scan(self, transcripts: Transcripts = None, *, json: str | None = None, project: str | None = None) -> Saved:
        """Return the learnings that `save` would save, and change nothing."""
        request = Request(self.root, project, "user", False, self.folder)
        return _saved(scan_learnings(request, self._find(transcripts, json)), Shared([], pushed=False))

    def save(
        self,
        transcripts: Transcripts = None,
        *,
        json: str | None = None,
        agent: str = "user",
        project: str | None = None,
        push: bool = False,
    ) -> Saved:
        """Save the learnings in these transcripts and in a `json` text. By default, in this project's transcripts."""
        request = Request(self.root, project, agent, push, self.folder)
        return _saved(*save_learnings(request, self._find(transcripts, json)))

    def decide(
        self,
        ids: Sequence[str] | None,
        *,
        approve: bool,
        agent: str = "user",
        project: str | None = None,
        push: bool = False,
    ) -> Decided:
        """Approve or reject the proposals with these ids, in whichever project. None means all of this project's."""
        request = Request(self.root, project, agent, push, self.folder)
        status = "approved" if approve else "rejected"
        if ids is None:
            done, shared = decide_proposals(request, None, status)
        else:
            done, shared = decide_anywhere(request, [one.lower() for one in ids], status)
        return Decided(done.decided, proposals=done.proposals, problems=done.problems, **shared._asdict())

    def _find(self, transcripts: Transcripts, json: str | None) -> Found:
        if transcripts is None and json is None:
            return read_transcripts(project_transcripts(self.root))
        found = read_transcripts([Path(os.path.expanduser(path)) for path in transcripts or ()])
        piped = Found() if json is None else read_json(json)
        return Found(found.learnings + piped.learnings, found.problems + piped.problems)


def _saved(report: Report, shared: Shared) -> Saved:
    learnings = [_learned(item) for item in report.items]
    return Saved(learnings, report.known, proposals=report.proposals, problems=report.problems, **shared._asdict())


def _learned(item: Item) -> Learned:
    one = item.learning
    return Learned(one.topic, one.kind, one.doc_impact, one.body, one.origin.file, one.origin.line, item.paths)
